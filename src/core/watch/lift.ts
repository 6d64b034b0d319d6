// A lab made of a program's conversations: what they share becomes a variant, and what each asks becomes a case.
import { stringify } from "yaml";
import { wireMessage, type Message } from "../base/chat";
import { asList, asObject, asText, canonical, isObject, jsonText, own, type Json, type JsonObject } from "../base/json";
import { LIMITS } from "../base/limits";
import { cappedResult, TOOL_TEXT } from "../base/model-text";
import { freeName, slug } from "../base/text";
import { groupsOf } from "../cases/copies";
import { checkSizes } from "../files/files";
import type { LabFiles } from "../lab/lab-files";
import { DEFAULT_SETTINGS, LAB_VERSION } from "../lab/manifest";
import { eventsOf } from "../run/events";
import { argumentsOf } from "../run/findings/calls";
import { replyOf } from "./call";
import { faultsByCall, type Conversation } from "./conversations";
import { listFaults, MOST_STEPS } from "./faults";
import { logLine } from "./log";
import { askedIn, type Asked } from "./logged-runs";
import { mapPaced, type Pause } from "./paced";
import type { Sent } from "./sent";
import { keyOf } from "./sequels";
import { PART_KEYS, SETTING_NAMES, settingsOf } from "./setup";

/** These say how the reply travels, and change nothing in it. */
const TRANSPORT_KEYS = ["stream", "stream_options", "keep_alive"];

const pretty = (value: Json): string => `${jsonText(value, 2)}\n`;

const sentBy = ({ conversation }: Asked): Sent => conversation.calls[0]!.sent;

const isSound = ({ conversation: { calls } }: Asked): boolean =>
  replyOf(calls.at(-1)!) !== undefined && faultsByCall(calls, true).flat().length === 0;

/** Of several tries, the latest that went well is the one to keep. */
const soundLast = (all: readonly Asked[]): Asked[] => [...all.filter((each) => !isSound(each)), ...all.filter(isSound)];

/** A program with tools asks for its format only at the end. */
const formatOf = ({ conversation }: Asked): Sent => conversation.calls.at(-1)!.sent;

/** The messages that every case starts with, up to a reply. One case alone cannot tell them from its history. */
function sharedExamples([first, ...others]: readonly Asked[]): Message[] {
  if (first!.input === undefined) return first!.before;
  const differs = (message: Message, at: number) =>
    others.some(({ before }) => !before[at] || keyOf(before[at]) !== keyOf(message));
  const end = others.length === 0 ? 0 : first!.before.findIndex(differs);
  const shared = first!.before.slice(0, end === -1 ? undefined : end);
  return shared.slice(0, shared.findLastIndex((each) => each.role === "assistant" && each.calls.length === 0) + 1);
}

const scriptOf = (results: readonly [Json, string][]): string => `\
// The results that the program's tool gave, with their arguments. Write the real tool here, to answer any others too.
const SEEN = [
${results.map((pair) => `  ${jsonText(pair)},`).join("\n")}
];

const sorted = (args) => JSON.stringify(Object.entries(args).sort());

export default function (args) {
  const seen = SEEN.find(([given]) => sorted(given) === sorted(args));
  if (!seen) throw ${jsonText(TOOL_TEXT.manual)};
  return seen[1];
}
`;

/** Each with a script that gives the results that were seen, if any were. */
function liftedTools({ tools }: Sent, all: readonly Asked[], files: Map<string, string>): Json[] {
  const returned = soundLast(all).flatMap(({ run }) => eventsOf(run.events, "tool-returned"));
  return tools.map((tool) => {
    const results = returned.flatMap(({ call, result }): [string, [Json, string]][] => {
      const args = argumentsOf(call);
      return call.name === tool.name && isObject(args) ? [[canonical(args), [args, cappedResult(result.text)]]] : [];
    });
    if (results.length === 0) return { ...tool };
    const run = `tools/${freeName(slug(tool.name) || "tool", (name) => files.has(`tools/${name}.js`))}.js`;
    files.set(run, scriptOf([...new Map(results).values()]));
    return { ...tool, run };
  });
}

function unusedKeys(sent: Sent): string[] {
  const settings = settingsOf(sent);
  const isLifted = (name: string) => {
    const key = SETTING_NAMES.get(name);
    return key ? key in settings : ["messages", ...TRANSPORT_KEYS, ...PART_KEYS].includes(name);
  };
  return Object.keys({ ...sent.body, ...asObject(sent.body.options) }).filter((name) => !isLifted(name));
}

/** The kinds of content that are no text, of which a case keeps only the name. */
const otherParts = ({ body }: Sent): string[] =>
  asList(body.messages).flatMap((message) => [
    ...asList(own(message, "content")).flatMap((part) =>
      isObject(part) && !("text" in part) ? asText(part.type) : [],
    ),
    ...(asList(own(message, "images")).length > 0 ? ["images"] : []),
  ]);

/** Each request repeats those before it, so a log may be far longer than what it was read from. */
async function logOf(conversations: readonly Conversation[], pause?: Pause): Promise<string[]> {
  let bytes = 0;
  function linesOf({ calls }: Conversation): string {
    const lines = bytes > LIMITS.fileBytes ? "" : calls.map((call) => logLine(call)).join("");
    return (bytes += new TextEncoder().encode(lines).length) > LIMITS.fileBytes ? "" : lines;
  }
  return (await mapPaced(conversations, linesOf, pause)).filter(Boolean);
}

export interface Lifted {
  lab: LabFiles;
  cases: number;
  /** The keys of the request, and the kinds of content, that the lab has no place for. */
  leftOut: string[];
  /** How many conversations had another prompt, schema or tools than the variant, and how many make no case. */
  unlike: number;
  skipped: number;
  /** How many of its cases have a reply in its log, and how many had one that did not fit there. */
  logged: number;
  unlogged: number;
}

/** `stem` names the files, and `name` the variant. Of several set-ups, that is the commonest, or the latest of those. */
export async function liftLab(
  conversations: readonly Conversation[],
  { title, name, stem }: Record<"title" | "name" | "stem", string>,
  pause?: Pause,
): Promise<Lifted> {
  const all = await mapPaced(conversations, askedIn, pause);
  const usable = all.filter(({ input, before }) => input !== undefined && listFaults(before).length === 0);
  const asked = groupsOf(usable, ({ input, before, turns }) => canonical([input, before.map(keyOf), turns])).map(
    (copies) => soundLast(copies).at(-1)!,
  );
  await pause?.();
  const alike = groupsOf((usable.length > 0 ? usable : all).toReversed(), (each) =>
    canonical([each.prompt, sentBy(each).tools, formatOf(each).schema]),
  ).reduce((most, group) => (group.length > most.length ? group : most));
  const model = alike[0]!;
  const files = new Map<string, string>();
  const variant: JsonObject = { name };
  function addFile(key: string, path: string, text: string): void {
    files.set(path, text);
    variant[key] = path;
  }

  const [{ schema, body }, examples] = [formatOf(model), sharedExamples(asked.length > 0 ? asked : [model])];
  addFile("prompt", `prompts/${stem}.txt`, model.prompt);
  if (examples.length > 0) addFile("examples", "prompts/examples.json", pretty(examples.map(wireMessage)));
  if (schema) addFile("schema", `schemas/${stem}.json`, pretty(schema));
  if (schema) variant.constrain = true;
  else if (asText(body.grammar)) addFile("grammar", `schemas/${stem}.gbnf`, asText(body.grammar));
  if (sentBy(model).tools.length > 0)
    addFile("tools", `tools/${stem}.json`, pretty(liftedTools(sentBy(model), all, files)));
  const steps = alike.reduce((most, { conversation }) => Math.max(most, conversation.calls.at(-1)!.step), 0);
  if (steps > DEFAULT_SETTINGS.maxSteps) variant.maxSteps = Math.min(steps, MOST_STEPS);

  const rows = asked.map(({ input, before, turns }) => ({
    input,
    ...(before.length > examples.length && { history: before.slice(examples.length).map(wireMessage) }),
    ...(turns.length > 0 && { turns: turns.map((text) => ({ input: text })) }),
  }));
  files.set("cases.jsonl", rows.map((row) => `${jsonText(row)}\n`).join(""));
  const answered = asked.map(({ conversation }) => conversation).filter(({ calls }) => calls.some(replyOf));
  const logged = await logOf(answered, pause);
  if (logged.length > 0) files.set("log.jsonl", logged.join(""));
  const manifest = `${stem}.lab.yaml`;
  const log = logged.length > 0 && { log: "log.jsonl" };
  const variants = [{ ...variant, ...settingsOf(sentBy(model)) }];
  files.set(manifest, stringify({ version: LAB_VERSION, title, cases: "cases.jsonl", ...log, variants }));
  checkSizes(files);
  return {
    lab: { manifest, files },
    cases: asked.length,
    leftOut: [...unusedKeys(sentBy(model)), ...new Set(asked.map(sentBy).flatMap(otherParts))],
    unlike: Math.max(0, usable.length - alike.length),
    skipped: all.length - usable.length,
    logged: logged.length,
    unlogged: answered.length - logged.length,
  };
}
