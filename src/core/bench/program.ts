// The user's own code in the place of a variant: what it did for a case, as a run that is scored like any other.
import type { Message } from "../base/chat";
import { jsonText, plain, type Json, type JsonObject } from "../base/json";
import type { Problem } from "../base/problem";
import { hasNoCheck, type Case } from "../cases/task";
import { emptyReply, type ChatReply } from "../engines/engine";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { type Ending, type Happening, type Run, type RunEvent } from "../run/events";
import type { Finding } from "../run/findings/finding";
import { replyFindings } from "../run/findings/reply";
import type { Validator } from "../schema/validator";
import { replyOf, type Call } from "../watch/call";
import { openConversations } from "../watch/conversations";
import { asTools, joinedRuns, runsOf } from "../watch/events";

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

const BEYOND_THE_PROGRAM: readonly Problem["code"][] = [
  "unreachable",
  "connection-broken",
  "timeout",
  "loading",
  "wrong-key",
  "stream-cut",
  "stream-error",
  "stream-garbled",
];
/** llama-server answers 500 to some lists that it cannot read, or that its chat template refuses. */
const ABOUT_THE_REQUEST = /pars|template|jinja|missing|invalid|expected|json|role|must|unsupported/i;

/** Why the engine failed the program's last call. A request that it refused is the program's own fault. */
export function engineFailure(calls: readonly Call[]): Problem | undefined {
  const { answer } = calls.at(-1) ?? {};
  if (answer?.kind !== "failure") return undefined;
  const { problem } = answer;
  if (problem.code !== "http-error") return BEYOND_THE_PROGRAM.includes(problem.code) ? problem : undefined;
  const { status, detail } = problem;
  return status === 429 || status > 500 || (status === 500 && !ABOUT_THE_REQUEST.test(detail)) ? problem : undefined;
}

interface Scoring {
  /** The lab's, which know what its cases call a tool, and the schema of its replies. */
  variants: readonly Variant[];
  validator: Validator;
  contextSize: number | null;
}

async function relayedEvents(relayed: readonly Call[], isOver: boolean, { variants, validator, contextSize }: Scoring) {
  const conversations = openConversations(validator, () => contextSize);
  await conversations.addAll(relayed);
  const { events } = joinedRuns(conversations.all.flatMap(({ calls }) => runsOf(calls, isOver)));
  const known = variants.flatMap(({ tools }) => tools);
  const tools = asTools([
    ...new Map(relayed.flatMap(({ sent }) => sent.tools).map((tool) => [tool.name, tool])).values(),
  ]).map((tool): Tool => ({ ...tool, original: known.find(({ name }) => name === tool.name)?.original }));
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

/** A case that checks nothing is scored by the lab's schema, where its variants agree on one. */
function schemaFor(each: Case, variants: readonly Variant[]): JsonObject | null {
  const [first, ...others] = variants.map(({ schema }) => schema);
  return hasNoCheck(each) && others.every((schema) => jsonText(schema) === jsonText(first)) ? (first ?? null) : null;
}

/** It costs no token. If no call was seen, though, nothing is known of the cost. */
function printed(content: string, before: readonly Happening[]): ChatReply {
  const isCounted = before.some(({ type }) => type === "replied");
  return { ...emptyReply(), content, ...(isCounted && { usage: { prompt: 0, completion: 0, cached: 0 } }) };
}

/** What the program gives is its reply. Where that is what the model wrote last, the model's faults in it count. */
async function withReply(happenings: Happening[], text: string, each: Case, scoring: Scoring) {
  const last = happenings.findLast((happening) => happening.type === "replied");
  const isModels = last !== undefined && last.reply.calls.length === 0 && last.reply.content.trim() === text.trim();
  // A program that goes on to print one field of the JSON is not bound by its schema.
  const schema = isModels || /^\s*[[{]/.test(text) ? schemaFor(each, scoring.variants) : null;
  const reply = isModels ? last.reply : printed(text, happenings);
  const context = { tools: [], toolNames: [], system: "", schema, earlierCalls: new Set<string>() };
  const findings = isModels && !schema ? last.findings : await replyFindings(reply, { ...context, ...scoring });
  const step = last?.step ?? 0;
  return {
    hasSchema: schema !== null,
    happenings: isModels
      ? happenings.map((happening) => (happening === last ? { ...last, findings, setAside: false } : happening))
      : [...happenings, ...replied(last?.reply.calls.length === 0 ? step : step + 1, reply, findings)],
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
  const events = all.map((happening): RunEvent => ({ time: Date.now(), ...happening, at: ms }));
  const isReported = turns.some(({ calls }) => calls !== undefined);
  return { events, exchanges: [], hasSchema, ...(!isSeen && !isReported && { hasUnseenCalls: true }) };
}
