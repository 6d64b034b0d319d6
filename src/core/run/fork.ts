import type { Message } from "../base/chat";
import type { JsonObject } from "../base/json";
import { eventsOf, type RunEvent, type ServedCall } from "./events";

/**
 * The messages to rerun from when one is edited. What the model wrote after it goes, since it answered something else.
 * The first `given` messages were not the model's, examples included, so they stay.
 */
export function forkMessages(messages: readonly Message[], given: number, index: number, edited: Message): Message[] {
  const all = messages.with(index, edited);
  // Its results answered other calls. The loop runs the new ones.
  const hadCalls = [messages[index], edited].some(
    (message) => message?.role === "assistant" && message.calls.length > 0,
  );
  if (hadCalls) return all.slice(0, index + 1);
  const nextReply = all.findIndex(({ role }, at) => role === "assistant" && at > index && at >= given);
  return nextReply === -1 ? all : all.slice(0, nextReply);
}

/** An engine would continue a last reply instead of answering it, so such a list needs a further message first. */
export function needsUserMessage(messages: readonly Message[]): boolean {
  const last = messages.at(-1);
  return last?.role === "assistant" && last.calls.length === 0;
}

/** How many messages a conversation goes on from. Engines refuse last calls that lack a result, as after Stop. */
export function keptCount(messages: readonly Message[]): number {
  const at = messages.findLastIndex(({ role }) => role !== "tool");
  const asker = messages[at];
  const results = messages.length - at - 1;
  return asker?.role === "assistant" && results < asker.calls.length ? at : messages.length;
}

export const continued = (messages: readonly Message[], content: string): Message[] => [
  ...messages.slice(0, keptCount(messages)),
  { role: "user", content },
];

/** The scripts' state after each tool result that a fork keeps of this run. */
export function statesFor(events: readonly RunEvent[], kept: readonly Message[]): JsonObject[] {
  const resultsIn = (messages: readonly Message[]) => messages.filter(({ role }) => role === "tool");
  const [started] = eventsOf(events, "started");
  const states = [...(started?.states ?? resultsIn(started?.messages ?? []).map(() => ({})))];
  for (const { result } of eventsOf(events, "tool-returned")) states.push(result.state ?? states.at(-1) ?? {});
  return states.slice(0, resultsIn(kept).length);
}

/** The calls that reached a server in this run or before it, among those whose result a fork keeps. */
export function madeFor(events: readonly RunEvent[], kept: readonly Message[]): ServedCall[] {
  const own = eventsOf(events, "tool-returned").flatMap(({ call: { id }, result: { served } }) =>
    served ? { id, ...served } : [],
  );
  return [...(eventsOf(events, "started")[0]?.made ?? []), ...own].filter(({ id }) =>
    kept.some((message) => message.role === "tool" && message.callId === id),
  );
}
