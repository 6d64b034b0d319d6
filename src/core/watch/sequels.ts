// Whether a call goes on from an earlier one. Only the messages tell, since a program may hold several conversations.
import type { Message } from "../base/chat";
import { memo } from "../base/memo";
import { hash } from "../base/text";
import { callSignature } from "../run/findings/calls";
import { asMessage, replyOf, type Call } from "./call";
import { isConstrained, systemOf, type Sent } from "./sent";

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

const toolsOf = (message: Message | undefined): string =>
  message?.role === "assistant" ? message.calls.map(({ name }) => name).join() : "";

function idsIn(message: Message): string[] {
  if (message.role === "tool") return [message.callId];
  return message.role === "assistant" ? message.calls.map(({ id }) => id) : [];
}

function kindOfSameList(earlier: Call, { sent, connection }: Call): "again" | "same" | null {
  const reply = replyOf(earlier);
  if (earlier.answer.kind === "unknown") return null;
  // Otherwise it is the same program, started again.
  const isSameProcess = connection !== undefined && connection === earlier.connection;
  if (!reply) return isSameProcess ? "again" : null;
  if (reply.calls.length > 0) return isSameProcess ? "same" : null;
  const hasSwapped = earlier.sent.tools.length > 0 && sent.tools.length === 0 && isConstrained(sent);
  return hasSwapped && systemOf(sent) === systemOf(earlier.sent) ? "again" : null;
}

/** Where the earlier call's reply, or a result for it, is in a list that does not start as the earlier one did. */
function placeInAltered(earlier: Call, sent: Sent): number {
  const [before, now, reply] = [spokenIn(earlier.sent), spokenIn(sent), replyOf(earlier)];
  const lastReply = now.findLastIndex(({ role }) => role === "assistant");
  const isQuoted = reply !== undefined && lastReply !== -1 && keyOf(now[lastReply]!) === keyOf(asMessage(reply));
  if (reply?.calls.length === 0) {
    const follows =
      lastReply === 0 || (isQuoted && before.length > 0 && keyOf(now[lastReply - 1]!) === keyOf(before.at(-1)!));
    // An example that both lists start with may have the same answer.
    return isQuoted && follows && startsOf(sent)[lastReply] !== startsOf(earlier.sent)[lastReply] ? lastReply : -1;
  }
  const [asked, askedBefore] = [now, before].map((list) => list.findLast(({ role }) => role === "user"));
  if (asked && askedBefore && keyOf(asked) !== keyOf(askedBefore)) return -1;
  if (now.at(-1)?.role !== "tool") return -1;
  const results = now.findLastIndex(({ role }) => role !== "tool") + 1;
  const isAnswer = now.slice(results).some((result) => reply?.calls.some(({ id }) => idsIn(result).includes(id)));
  if (isQuoted || (!asked && !reply && lastReply !== -1)) return lastReply;
  return isAnswer || (!asked && lastReply === -1) ? results : -1;
}

function placeOf(earlier: Call, call: Call): Omit<Sequel, "likelihood"> | null {
  const [before, now] = [startsOf(earlier.sent), startsOf(call.sent)];
  const kept = before.length;
  if (kept === 0 || now[kept - 1] !== before.at(-1)) {
    const place =
      earlier.answer.kind === "reply" || earlier.answer.kind === "unknown" ? placeInAltered(earlier, call.sent) : -1;
    return place === -1 ? null : { kind: "altered", kept: place };
  }
  if (now.length === kept) {
    const kind = kindOfSameList(earlier, call);
    return kind && { kind, kept };
  }
  const [next, reply] = [spokenIn(call.sent)[kept], replyOf(earlier)];
  const isOtherReply = reply && toolsOf(next) !== "" && toolsOf(next) !== toolsOf(asMessage(reply));
  return isOtherReply ? null : { kind: "longer", kept };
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
