// Whether a call goes on from an earlier one. Only the messages tell, since a program may hold several conversations.
import type { Message } from "../base/chat";
import { memo } from "../base/memo";
import { hash, wordsOf } from "../base/text";
import { callSignature } from "../run/findings/calls";
import { asMessage, replyOf, type Call } from "./call";
import { forcesTool, isConstrained, systemOf, type Sent } from "./sent";

/** Without ids, which a program may make up anew. */
export const keyOf = memo((message: Message): string =>
  hash(
    [
      message.role,
      message.content.trim(),
      ...(message.role === "assistant" ? message.calls.map(callSignature) : []),
    ].join("\n"),
  ),
);

/** The list without its system message, which may change from one call to the next. */
export const spokenIn = memo(({ messages }: Sent): Message[] => messages.filter(({ role }) => role !== "system"));

/** A hash of each start of that list, the shortest first. */
export const startsOf = memo((sent: Sent): string[] => {
  let soFar = "";
  return spokenIn(sent).map((message) => (soFar = hash(soFar + keyOf(message))));
});

export interface Sequel {
  /** `again`: the same list, after a failure or to have its format enforced. `same`: the same list, for no reason. */
  kind: "longer" | "again" | "same" | "altered";
  /** How many of its messages come before the earlier call's reply, or before where that should be. */
  kept: number;
  /** Among several earlier calls, the highest is the one. */
  likelihood: number;
}

const toolsOf = (message: Message): string =>
  message.role === "assistant" ? message.calls.map(({ name }) => name).join() : "";

function idsIn(message: Message): string[] {
  if (message.role === "tool") return [message.callId];
  return message.role === "assistant" ? message.calls.map(({ id }) => id) : [];
}

/** No program starts as soon as this, and one that opens a connection for each call goes on sooner. */
const AT_ONCE_MS = 250;

function isSameProcess(earlier: Call, { connection, time }: Call): boolean {
  if (connection !== undefined && connection === earlier.connection) return true;
  const gap = time === null || earlier.time === null ? -1 : time - earlier.time - (earlier.ms ?? Infinity);
  return gap >= 0 && gap < AT_ONCE_MS;
}

function kindOfSameList(earlier: Call, call: Call): "again" | "same" | null {
  const [reply, { sent }] = [replyOf(earlier), call];
  if (earlier.answer.kind === "unknown") return null;
  if (reply?.calls.length === 0) {
    const hasSwapped = earlier.sent.tools.length > 0 && sent.tools.length === 0 && isConstrained(sent);
    return hasSwapped && systemOf(sent) === systemOf(earlier.sent) ? "again" : null;
  }
  if (!isSameProcess(earlier, call) || forcesTool(earlier.sent)) return null;
  return reply ? "same" : "again";
}

const lastReplyIn = (list: readonly Message[]): number => list.findLastIndex(({ role }) => role === "assistant");

/** In a chat that keeps only its last messages: the place of the earlier reply, after the end of the earlier list. */
function placeInChat(earlier: Sent, reply: Message, sent: Sent): number {
  const [before, now] = [spokenIn(earlier), spokenIn(sent)];
  const at = lastReplyIn(now);
  const end = [...before, reply].slice(-at - 1);
  const isEnd = at !== -1 && at < before.length && end.every((message, index) => keyOf(message) === keyOf(now[index]!));
  // An example that both lists start with may have the same answer.
  return isEnd && startsOf(sent)[at] !== startsOf(earlier)[at] ? at : -1;
}

/** In a loop that has lost some messages: the place of the earlier reply, or else of the results that answer it. */
function placeInLoop(earlier: Sent, reply: Message | undefined, sent: Sent): number {
  const now = spokenIn(sent);
  const [asked, askedBefore] = [now, spokenIn(earlier)].map((list) => list.findLast(({ role }) => role === "user"));
  if (now.at(-1)?.role !== "tool" || (asked && askedBefore && keyOf(asked) !== keyOf(askedBefore))) return -1;
  const [at, results] = [lastReplyIn(now), now.findLastIndex(({ role }) => role !== "tool") + 1];
  if (at !== -1 && (reply ? keyOf(now[at]!) === keyOf(reply) : !asked)) return at;
  const isAnswer =
    reply &&
    now
      .slice(results)
      .flatMap(idsIn)
      .some((id) => idsIn(reply).includes(id));
  return isAnswer || (!asked && at === -1) ? results : -1;
}

/** A program may trim a reply, or send its text back without its calls. */
function isOtherReply(reply: Message, next: Message): boolean {
  if (next.role !== "assistant") return false;
  if (next.calls.length > 0) return toolsOf(next) !== toolsOf(reply);
  const [given, back] = [reply, next].map(({ content }) => wordsOf(content).join(" "));
  return toolsOf(reply) === "" && !given!.includes(back!) && !back!.includes(given!);
}

const wordsInPrompt = memo((sent: Sent) => new Set(wordsOf(systemOf(sent))));

/** It is then another job with the same messages, such as giving a chat its title. */
function hasOtherPrompt(earlier: Sent, sent: Sent): boolean {
  if (systemOf(earlier) === systemOf(sent)) return false;
  const [before, now] = [wordsInPrompt(earlier), wordsInPrompt(sent)];
  return 2 * [...now].filter((word) => before.has(word)).length < Math.min(before.size, now.size);
}

function placeOf(earlier: Call, call: Call): Omit<Sequel, "likelihood"> | null {
  const [before, now] = [startsOf(earlier.sent), startsOf(call.sent)];
  const [kept, answer] = [before.length, replyOf(earlier)];
  const reply = answer && asMessage(answer);
  if (kept === 0 || now[kept - 1] !== before.at(-1)) {
    if (!reply && earlier.answer.kind !== "unknown") return null;
    const place =
      answer?.calls.length === 0
        ? placeInChat(earlier.sent, reply!, call.sent)
        : placeInLoop(earlier.sent, reply, call.sent);
    return place === -1 ? null : { kind: "altered", kept: place };
  }
  if (spokenIn(call.sent).at(-1)!.role !== "tool" && hasOtherPrompt(earlier.sent, call.sent)) return null;
  if (now.length > kept)
    return reply && isOtherReply(reply, spokenIn(call.sent)[kept]!) ? null : { kind: "longer", kept };
  const kind = kindOfSameList(earlier, call);
  return kind && { kind, kept };
}

export function sequelOf(earlier: Call, call: Call): Sequel | null {
  const place = earlier.answer.kind === "awaited" ? null : placeOf(earlier, call);
  if (!place) return null;
  const [added, reply] = [spokenIn(call.sent).slice(place.kept), replyOf(earlier)];
  const signs = [
    place.kind !== "altered",
    reply !== undefined && added.flatMap(idsIn).some((id) => reply.calls.some((each) => each.id === id)),
    reply !== undefined && added[0] !== undefined && keyOf(added[0]) === keyOf(asMessage(reply)),
    systemOf(call.sent) === systemOf(earlier.sent),
    call.connection === earlier.connection,
  ];
  return { ...place, likelihood: signs.reduce((total, sign) => 2 * total + Number(sign), 0) };
}
