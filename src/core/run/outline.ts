// A run in one line, and the place at which it parts from another.
import { canonical, jsonText, parseJson } from "../base/json";
import { oneLine, shorten } from "../base/text";
import type { ChatReply } from "../engines/engine";
import type { RunEvent } from "./events";

export interface Leg {
  kind: "call" | "result" | "failed" | "sent-back" | "reply";
  text: string;
}

/** Spacing and the order of keys make no other call. */
function argumentsText(text: string): string {
  const value = parseJson(text);
  return value === undefined ? oneLine(text) : canonical(value).replace(/^\{|\}$/g, "");
}

function replyText(text: string): string {
  const value = parseJson(text);
  return value === undefined ? oneLine(text) : jsonText(value);
}

const resultLeg = (text: string): Leg => ({ kind: "result", text: shorten(oneLine(text), 200) });

const replyLegs = ({ calls, content }: Pick<ChatReply, "calls" | "content">): Leg[] =>
  calls.length === 0
    ? [{ kind: "reply", text: replyText(content) }]
    : calls.map((call) => ({ kind: "call", text: `${call.name}(${argumentsText(call.arguments)})` }));

export function runOutline(events: readonly RunEvent[]): Leg[] {
  return events.flatMap((event): Leg[] => {
    // A fork starts with the calls and results that it kept.
    if (event.type === "started")
      return event.messages
        .slice(event.messages.findLastIndex(({ role }) => role === "user") + 1)
        .flatMap((message) => (message.role === "assistant" ? replyLegs(message) : resultLeg(message.content)));
    if (event.type === "sent-back") return [{ kind: "sent-back", text: "" }];
    if (event.type === "tool-returned")
      return [event.result.ok ? resultLeg(event.result.text) : { kind: "failed", text: "" }];
    return event.type === "replied" && !event.setAside ? replyLegs(event.reply) : [];
  });
}

/** The first leg that `other` does not have, and the start of the word in which it differs. Null if there is none. */
export function partingOf(own: readonly Leg[], other: readonly Leg[]): { leg: number; at: number } | null {
  const leg = own.findIndex(({ kind, text }, index) => other[index]?.kind !== kind || other[index].text !== text);
  if (leg === -1) return null;
  const [ours, theirs] = [own[leg]!.text, other[leg]?.text ?? ""];
  let at = 0;
  while (at < ours.length && ours[at] === theirs[at]) at++;
  while (at > 0 && !/[\s(,:]/.test(ours[at - 1]!)) at--;
  return { leg, at };
}
