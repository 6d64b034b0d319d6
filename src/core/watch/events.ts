// A program's conversation as the events of runs, so that it is shown and scored as ours are.
import type { Message } from "../base/chat";
import { ERROR_OPENINGS } from "../base/model-text";
import { messagesOf } from "../run/conversation";
import { eventsOf, type Ending, type Happening, type Run } from "../run/events";
import { replyOf, type Call } from "./call";
import { faultsByCall, type JoinedCall } from "./conversations";
import { keyOf, spokenIn } from "./sequels";
import { asTools } from "./setup";

/** A program tells a model that a tool failed in words of its own. These are the usual ones. */
const saysItFailed = (result: string): boolean =>
  ERROR_OPENINGS.some((opening) => result.toLowerCase().startsWith(opening)) || /^\{\s*"error"\s*:\s*["{]/.test(result);

/** Each result goes with the call of its id, or else with the first that has none. Null if one is left over. */
function resultsOf(asker: Message | undefined, added: readonly Message[]): Happening[] | null {
  const open = asker?.role === "assistant" ? [...asker.calls] : [];
  const happenings: Happening[] = [];
  for (const message of added) {
    if (message.role === "user") {
      happenings.push({ type: "user-said", text: message.content });
      continue;
    }
    if (message.role !== "tool" || open.length === 0) return null;
    const [call] = open.splice(
      Math.max(
        0,
        open.findIndex(({ id }) => id === message.callId),
      ),
      1,
    );
    const result = { ok: !saysItFailed(message.content), text: message.content };
    happenings.push(
      { type: "tool-called", call: call! },
      { type: "tool-returned", call: call!, result, by: "tool", ms: null },
    );
  }
  return happenings;
}

/** The events that make `list` into `sent`. Null if nothing that a right loop does would. */
function additions(list: readonly Message[], sent: readonly Message[]): Happening[] | null {
  const isKept = list.every((message, at) => sent[at] && keyOf(message) === keyOf(sent[at]));
  return isKept ? resultsOf(list.at(-1), sent.slice(list.length)) : null;
}

function endingOf({ answer }: Call, isOver: boolean): Ending | null {
  if (answer.kind === "awaited") return null;
  if (answer.kind === "reply")
    return answer.reply.calls.length === 0 ? { reason: "answered" } : isOver ? { reason: "left" } : null;
  if (answer.kind !== "failure") return { reason: answer.kind === "aborted" ? "aborted" : "unanswered" };
  const { problem } = answer;
  return problem.code === "context-overflow"
    ? { reason: "context-overflow", finding: { code: "context-overflow", detail: problem.detail } }
    : { reason: "error", problem };
}

/** An engine gives no id on some routes, and the views know a call by it. */
const withIds = (call: JoinedCall, turn: number) =>
  replyOf(call)!.calls.map((each, index) => ({ ...each, id: each.id || `call${turn}n${index}` }));

/**
 * One run, and another from each call whose list is not the one before with its reply and its results. So the messages
 * of a run are always those that were sent. With `isOver`, no further call will come.
 */
export function runsOf(calls: readonly JoinedCall[], isOver: boolean): Run[] {
  const runs: Run[] = [];
  const faults = faultsByCall(calls, isOver);
  const began = calls[0]!.time ?? 0;
  let [list, time, turn, tools]: [Message[], number, number, string] = [[], began, 0, ""];
  function emit(...happenings: Happening[]): void {
    for (const happening of happenings) {
      runs.at(-1)!.events.push({ ...happening, at: time - began, time });
      list.push(...messagesOf(happening));
    }
  }
  const notice = (index: number) => emit(...faults[index]!.map((finding) => ({ type: "noticed" as const, finding })));

  for (const [index, call] of calls.entries()) {
    const { sent, answer, step, findings, exchange } = call;
    const [previous, next] = [calls[index - 1], calls[index + 1]];
    time = call.time ?? time;
    const added = previous && additions(list, sent.messages);
    if (added) emit(...added);
    else {
      // The tools ran all the same.
      const results = spokenIn(sent)
        .slice(call.sequel?.kept ?? Infinity)
        .filter(({ role }) => role === "tool");
      emit(...(resultsOf(list.at(-1), results) ?? []));
      runs.push({ events: [], exchanges: [] });
      [list, turn] = [[], 0];
      emit({ type: "started", messages: [...sent.messages], ...(previous && { isAltered: true }) });
    }
    const offered = sent.tools.map(({ name }) => name).join();
    if (previous && offered !== tools) emit({ type: "tools-changed", tools: asTools(sent.tools) });
    tools = offered;
    for (const problem of [call.unread, call.unchecked]) if (problem) emit({ type: "warned", problem });
    notice(index);
    if (answer.kind === "unknown" && !next && !exchange) continue;
    if (exchange) runs.at(-1)!.exchanges.push({ ...exchange, turn });
    const isConstraining = call.sequel?.kind === "again" && previous?.answer.kind === "reply";
    emit({ type: "asked", step, purpose: isConstraining ? "constrain" : "step" });
    turn++;
    time += call.ms ?? 0;
    if (answer.kind === "failure" && next && next.answer.kind !== "failure")
      emit({ type: "warned", problem: answer.problem });
    if (answer.kind !== "reply") continue;
    const reply = { ...answer.reply, calls: withIds(call, index), ...(!exchange && { recorded: { ms: call.ms } }) };
    const setAside = next?.sequel?.kind === "again";
    emit({ type: "replied", step, reply, findings: [...findings], setAside, ms: call.ms ?? 0 });
  }
  notice(calls.length);
  const { answer } = calls.at(-1)!;
  const ending = endingOf(calls.at(-1)!, isOver);
  if (ending) emit({ type: "ended", ...ending, ...("unfinished" in answer && { unfinished: answer.unfinished }) });
  return runs;
}

/** As one run, for its score. What follows a call or a faulty reply in the user's name is the program's, and no new turn. */
export function joinedRuns(runs: readonly Run[]): Run {
  const joined: Run = { events: [], exchanges: [] };
  let isAnswered = false;
  for (const { events, exchanges } of runs) {
    const before = eventsOf(joined.events, "asked").length;
    joined.exchanges.push(...exchanges.map((exchange) => ({ ...exchange, turn: before + exchange.turn })));
    for (const event of events) {
      const { type, at, time } = event;
      const isAltered = type === "started" && joined.events.length > 0;
      const last = isAltered ? event.messages.at(-1) : undefined;
      const text = type === "user-said" ? event.text : last?.role === "user" ? last.content : undefined;
      if (text !== undefined) joined.events.push({ type: isAnswered ? "user-said" : "sent-back", text, at, time });
      else if (!isAltered) joined.events.push(event);
      if (type === "replied") isAnswered = event.reply.calls.length + event.findings.length === 0;
      if (text !== undefined) isAnswered = false;
    }
  }
  return joined;
}
