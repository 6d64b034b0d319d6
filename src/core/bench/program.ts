// The user's own code in the place of a variant: what it did for a case, as a run that is scored like any other.
import type { Message } from "../base/chat";
import { asObject, jsonText, leavesOf, parseJson, plain, type Json, type JsonObject } from "../base/json";
import { hasNoCheck, turnsOf, type Case } from "../cases/task";
import { emptyReply, type ChatReply } from "../engines/engine";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { type Ending, type Happening, type Run, type RunEvent } from "../run/events";
import { argumentsOf } from "../run/findings/calls";
import type { Finding } from "../run/findings/finding";
import { findJson } from "../run/findings/json-reply";
import { replyFindings } from "../run/findings/reply";
import type { Services } from "../run/loop";
import { dispatcher } from "../tools/dispatch";
import { replyOf, type Call } from "../watch/call";
import { openConversations } from "../watch/conversations";
import { joinedRuns, runsOf } from "../watch/events";
import { asTools } from "../watch/setup";

/** A call of a tool, as a function says that it made it. */
export interface ProgramCall {
  tool: string;
  args?: JsonObject;
  /** What the tool gave. */
  result?: Json;
  /** False if the call failed. */
  ok?: boolean;
}

/** What a program did with one message of the user. `calls` is missing where it does not say. */
export interface ProgramTurn {
  reply: string;
  calls?: readonly ProgramCall[];
}

export interface ProgramEnd {
  turns: ProgramTurn[];
  /** Its calls to the model, if they went through a relay. */
  relayed?: readonly Call[];
  ending: Ending;
  ms: number;
}

export interface Program {
  name: string;
  /** A command gets one input, and its calls are seen by the relay. A function says what it called. */
  kind: "command" | "function";
  contextSize: number | null;
  run(each: Case, signal: AbortSignal): Promise<ProgramEnd>;
  /** What was seen to answer its runs so far, if anything was. */
  answeredBy(): { engine: string; model: string } | null;
  close?(): void;
}

export const crashed = (finding: Finding): Ending => ({ reason: "crashed", finding });

interface Scoring extends Pick<Services, "validator" | "sandbox"> {
  /** The lab's, which know what its cases call a tool, the state that it keeps, and the schema of its replies. */
  variants: readonly Variant[];
  contextSize: number | null;
  signal: AbortSignal;
}

const labTool = (name: string, { variants }: Scoring): Tool | undefined =>
  variants.flatMap(({ tools }) => tools).find((tool) => tool.name === name || tool.original === name);

async function relayedEvents(relayed: readonly Call[], isOver: boolean, scoring: Scoring): Promise<Happening[]> {
  const conversations = openConversations(scoring.validator, () => scoring.contextSize);
  await conversations.addAll(relayed);
  const { events } = joinedRuns(conversations.all.flatMap(({ calls }) => runsOf(calls, isOver)));
  const offers = new Map(relayed.flatMap(({ sent }) => sent.tools).map((tool) => [tool.name, tool]));
  const tools = asTools([...offers.values()]).map((tool) => ({
    ...tool,
    original: labTool(tool.name, scoring)?.original,
  }));
  return events.flatMap((event): Happening[] => {
    if (event.type === "started") return [event, { type: "tools-changed", tools }];
    if (event.type === "user-said") return [{ type: "sent-back", text: event.text }];
    if (event.type === "ended") return "finding" in event ? [{ type: "noticed", finding: event.finding }] : [];
    return event.type === "tools-changed" ? [] : [event];
  });
}

const replied = (step: number, reply: ChatReply, findings: Finding[] = []): Happening[] => [
  { type: "asked", step, purpose: "step" },
  { type: "replied", step, reply, findings, setAside: false, ms: 0 },
];

const reportedEvents = (calls: readonly ProgramCall[]): Happening[] =>
  calls.flatMap(({ tool, args = {}, result = "", ok = true }, index): Happening[] => {
    const call = { id: `call${index}`, name: tool, arguments: jsonText(args) };
    return [
      ...replied(index + 1, { ...emptyReply(), calls: [call] }),
      { type: "tool-returned", call, result: { ok, text: plain(result) }, by: "tool", ms: null },
    ];
  });

/**
 * A check's script may read the `state` of the lab's own scripts, so the calls that succeeded are made again on those, in
 * the sandbox. Null if the program called a tool that the lab does not have, whose effect nothing tells.
 */
async function withState(happenings: readonly Happening[], scoring: Scoring): Promise<Happening[] | null> {
  const dispatch = dispatcher({}, scoring.sandbox);
  const all: Happening[] = [];
  for (const happening of happenings) {
    all.push(happening);
    if (happening.type !== "tool-returned" || !happening.result.ok) continue;
    const tool = labTool(happening.call.name, scoring);
    if (!tool) return null;
    const { state } =
      tool.runner.kind === "script" ? await dispatch(tool, asObject(argumentsOf(happening.call)), scoring) : {};
    all.splice(-1, 1, { ...happening, result: { ...happening.result, state } });
  }
  return all;
}

/** It costs no token. If no call was seen, though, nothing is known of the cost. */
function printed(content: string, before: readonly Happening[]): ChatReply {
  const isCounted = before.some(({ type }) => type === "replied");
  return { ...emptyReply(), content, ...(isCounted && { usage: { prompt: 0, completion: 0, cached: 0 } }) };
}

/** Against the lab's schema that it fits best. Null if it is held to none, as plain text is where a variant has none too. */
async function schemaFindings(reply: ChatReply, { variants, validator }: Scoring): Promise<Finding[] | null> {
  const schemas = variants.flatMap(({ schema }) => (schema ? [schema] : []));
  if (schemas.length === 0 || (schemas.length < variants.length && !findJson(reply.content).json)) return null;
  const all = await Promise.all(schemas.map((schema) => replyFindings(reply, { ...NO_TOOLS, schema, validator })));
  return all.find(({ length }) => length === 0) ?? all[0]!;
}

const asProgramsOwn = (finding: Finding): Finding =>
  finding.code === "empty-reply" ? { ...finding, ofProgram: true } : finding;

const NO_TOOLS = { tools: [], toolNames: [], system: "", earlierCalls: new Set<string>() };

/** What the program gives is its reply. Where that is what the model wrote last, the model's faults in it count. */
async function withReply(happenings: Happening[], text: string, each: Case, scoring: Scoring) {
  const last = happenings.findLast((happening) => happening.type === "replied");
  const answer = last?.reply.calls.length === 0 ? last : undefined;
  const isModels = answer?.reply.content.trim() === text.trim();
  const reply = isModels ? answer.reply : printed(text, happenings);
  // Only a case that checks nothing else needs the schema. A program may print one value of the JSON that has to fit it.
  const isValue = !isModels && leavesOf(parseJson(answer?.reply.content ?? "")).includes(text.trim());
  const bySchema = hasNoCheck(each) ? await schemaFindings(isValue ? answer!.reply : reply, scoring) : null;
  const findings =
    bySchema ?? (isModels ? answer.findings : await replyFindings(reply, { ...NO_TOOLS, ...scoring, schema: null }));
  return {
    hasSchema: bySchema !== null,
    happenings: isModels
      ? happenings.map((happening) => (happening === answer ? { ...answer, findings, setAside: false } : happening))
      : [...happenings, ...replied(answer?.step ?? (last?.step ?? 0) + 1, reply, findings.map(asProgramsOwn))],
  };
}

export async function programRun(
  each: Case,
  { turns, relayed = [], ending, ms }: ProgramEnd,
  scoring: Scoring,
): Promise<Run> {
  const isSeen = relayed.length > 0;
  // Another model may have sorted the input first.
  const first = ending.reason === "first-reply" && relayed.find((call) => call.sent.tools.length > 0 && replyOf(call));
  const opening: Message[] = [...each.history, { role: "user", content: each.input }];
  const all: Happening[] = isSeen ? [] : [{ type: "started", messages: opening }];
  let hasSchema = false;
  for (const [index, { reply, calls = [] }] of turns.entries()) {
    if (index > 0) all.push({ type: "user-said", text: each.turns![index - 1]!.input });
    const own = isSeen
      ? await relayedEvents(first ? [first] : relayed, ending.reason === "answered", scoring)
      : reportedEvents(calls);
    const hasReplied = ending.reason === "answered" || index < turns.length - 1;
    const withOwn = hasReplied && !first ? await withReply(own, reply, each, scoring) : undefined;
    all.push(...(withOwn?.happenings ?? own));
    // What it printed before it failed, in place of the model's last words.
    if (!hasReplied && ending.reason === "crashed")
      all.push({ type: "replied", step: 0, reply: printed(reply, own), findings: [], setAside: false, ms: 0 });
    hasSchema = withOwn?.hasSchema ?? false;
  }
  all.push({ type: "ended", ...ending });
  const areCallsSeen = isSeen || turns.some(({ calls }) => calls !== undefined);
  const stated =
    areCallsSeen && turnsOf(each).some(({ expect }) => expect.script) ? await withState(all, scoring) : null;
  const events = (stated ?? all).map((happening): RunEvent => ({ time: Date.now(), ...happening, at: ms }));
  return { events, exchanges: [], hasSchema, ...(!stated && { unseen: areCallsSeen ? "state" : "calls" }) };
}
