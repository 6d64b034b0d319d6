// What a program does wrong with its list of messages, decided by code alone.
import type { Message, ToolCall } from "../base/chat";
import { asList, asNumber, own, type Json } from "../base/json";
import { shorten } from "../base/text";
import type { Finding } from "../run/findings/finding";
import { estimate } from "../run/tokens";
import { replyOf, type Call } from "./call";
import { isConstrained, systemOf, type Sent } from "./sent";
import { spokenIn, type Sequel } from "./sequels";

export const MOST_STEPS = 20;
/** Ollama's whole context by default. It stands in where the real size is not known. */
const SMALL_CONTEXT = 4096;

export const unanswered = (calls: readonly ToolCall[]): Finding[] =>
  calls.slice(0, 1).map(({ name }) => ({ code: "call-unanswered", tool: name }));

/** Each call needs one result with its id, straight after the message that has the call. */
export function listFaults(messages: readonly Message[]): Finding[] {
  const faults: Finding[] = [];
  let open: ToolCall[] = [];
  let hasCalled = false;
  for (const message of messages) {
    if (message.role !== "tool") {
      faults.push(...unanswered(open));
      open = message.role === "assistant" ? [...message.calls] : [];
      hasCalled = open.length > 0;
      continue;
    }
    const at = open.findIndex(({ id }) => id === message.callId);
    // A result with a wrong id was meant for the first call that still waits.
    const [meant] = open.splice(Math.max(at, 0), 1);
    if (at !== -1) continue;
    faults.push(
      meant && hasCalled
        ? { code: "wrong-call-id", id: shorten(message.callId, 80), expected: shorten(meant.id, 80) }
        : { code: "reply-not-sent-back" },
    );
  }
  faults.push(...unanswered(open));
  const [made, results] = [
    messages.flatMap((each) => (each.role === "assistant" ? each.calls : [])),
    messages.filter((each) => each.role === "tool"),
  ];
  const [asked, answered] = [new Set(made.map(({ id }) => id)), new Set(results.map(({ callId }) => callId))];
  const isAllThere = asked.size === answered.size && [...asked].every((id) => answered.has(id));
  const isMisplaced =
    isAllThere &&
    faults.some(({ code }) => code === "call-unanswered") &&
    (asked.size > 1 || made.length === results.length);
  const isHeadless = messages.some(({ role }) => role === "tool") && messages.every(({ role }) => role !== "user");
  return [
    ...(isHeadless ? [{ code: "history-dropped" as const }] : []),
    ...(isMisplaced ? [{ code: "result-misplaced" as const }] : faults),
  ];
}

/** A dict that was not turned into JSON, or the `None` of a function that returns nothing. */
export function untextedResult({ body }: Sent): Finding[] {
  const contents = asList(body.messages).flatMap((each) =>
    own(each, "role") === "tool" ? [own(each, "content") ?? null] : [],
  );
  const isText = (content: Json) =>
    typeof content === "string" || (Array.isArray(content) && content.every((part) => own(part, "type")));
  return contents
    .filter((content) => !isText(content))
    .slice(0, 1)
    .map((content) => ({ code: "result-not-text", isEmpty: content === null }));
}

/** One that takes half of the context, or half of a request that the engine refused for its size. */
export function longResult({ sent, answer }: Call, ofEngine: number | null): Finding[] {
  const results = sent.messages.filter((message) => message.role === "tool");
  const longest = results.reduce((a, b) => (b.content.length > a.content.length ? b : a), results[0]!);
  if (!longest) return [];
  const contextSize = asNumber(own(sent.body.options, "num_ctx")) ?? ofEngine;
  const most = contextSize === null ? SMALL_CONTEXT : contextSize / 2;
  const isRefused = answer.kind === "failure" && answer.problem.code === "context-overflow";
  if (!isRefused && longest.content.length < most) return [];
  const { tokens } = estimate(longest.content);
  const isMostOfIt = 2 * longest.content.length > sent.messages.reduce((sum, { content }) => sum + content.length, 0);
  return tokens >= most || (isRefused && isMostOfIt)
    ? [{ code: "result-too-long", tool: longest.name, tokens, contextSize }]
    : [];
}

function promptChange(before: string, now: string): Finding[] {
  if (before === now) return [];
  let at = 0;
  while (before[at] === now[at]) at++;
  const from = before.lastIndexOf(" ", Math.max(0, at - 12)) + 1;
  const [was, is] = [before, now].map((text) => shorten(text.slice(Math.max(from, at - 40)), 60));
  return [{ code: "prompt-changed", before: was!, now: is! }];
}

/** A time of day, a count of seconds since 1970, or a random id. */
const VOLATILE = /\d{1,2}:\d\d(:\d\d([.,]\d+)?)?|\d{10,}(\.\d+)?|[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}/gi;

/** Between two conversations, any other change may be the user's own edit. */
export function openingFaults(previous: Sent | undefined, sent: Sent): Finding[] {
  const [before, now] = [previous ? systemOf(previous) : "", systemOf(sent)];
  return before !== now && before.replace(VOLATILE, "") === now.replace(VOLATILE, "") ? promptChange(before, now) : [];
}

export function sequelFaults(earlier: Call, sent: Sent, { kind, kept }: Sequel): Finding[] {
  const reply = replyOf(earlier);
  const [before, now] = [systemOf(earlier.sent), systemOf(sent)];
  const next = spokenIn(sent)
    .slice(kept)
    .find(({ role }) => role !== "tool");
  const hasCalls = reply ? reply.calls.length > 0 : spokenIn(sent).at(-1)?.role === "tool";
  const isSentBack = next?.role === "assistant" && (!hasCalls || next.calls.length > 0);
  const hasSaidAnything = reply !== undefined && (hasCalls || reply.content.trim() !== "");
  const faults: (Finding | false)[] = [
    (kept < spokenIn(earlier.sent).length || (before !== "" && now === "")) && { code: "history-dropped" },
    kind !== "again" && hasSaidAnything && !isSentBack && { code: "reply-not-sent-back" },
    // A constraint keeps a model from calling, so a program leaves the tools out on purpose then.
    hasCalls &&
      earlier.sent.tools.length > 0 &&
      sent.tools.length === 0 &&
      !isConstrained(sent) && { code: "tools-dropped" },
  ];
  return [
    ...faults.filter((fault) => fault !== false),
    ...(kind === "same" ? unanswered(reply!.calls) : []),
    ...(now === "" ? [] : promptChange(before, now)),
  ];
}
