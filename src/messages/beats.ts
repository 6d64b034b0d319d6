// The one sentence that says what is happening on the stage.
import type { Variant } from "../core/lab/variant";
import type { Beat } from "../core/run/beats";
import { messagesOf } from "../core/run/conversation";
import type { EventOf, RunEvent } from "../core/run/events";
import { invalidates } from "../core/run/findings/finding";
import type { Words } from "./languages";

/** Its point, and what follows from that. */
export type Sentence = readonly [lead: string, rest: string];

interface Scene {
  variant: Variant;
  /** Those that have happened by this beat. */
  events: readonly RunEvent[];
  /** The call waits for the user. */
  isHeld: boolean;
  /** The user's own program runs the loop, and nobody knows what it checks. */
  isWatched?: boolean;
}

function ofReply({ reply: { calls }, findings, setAside }: EventOf<"replied">, t: Words): Sentence {
  const { says } = t.stage;
  if (calls.length > 0) return calls.length === 1 ? says.asks(calls[0]!.name) : says.asksSeveral(calls.length);
  if (setAside) return says.setAside;
  const fault = findings.find(invalidates);
  return fault ? says.unusable(t.finding(fault).short) : says.answers;
}

export function beatSentence(beat: Beat, { variant, events, isHeld, isWatched }: Scene, t: Words): Sentence {
  const { says } = t.stage;
  switch (beat.kind) {
    case "ready":
      return says.ready(events.flatMap(messagesOf).length);
    case "send": {
      const { asked, message } = beat.step;
      if (asked.purpose !== "step") return says[asked.purpose](message);
      const isFirst = events.find(({ type }) => type === "asked") === asked;
      // Its list may not be the one that it sent before.
      const isAltered =
        events.findLast(({ type }) => type === "started" || type === "replied")?.type === "started" && isWatched;
      return isFirst || isAltered
        ? says.send(message, beat.step.tools?.length ?? variant.tools.length)
        : says.sendAgain(message);
    }
    case "retry":
      return says.retry(t.duration(beat.retry.waitMs));
    case "reply":
      return ofReply(beat.step.replied!, t);
    case "call":
      if (isWatched) return says.ownRuns(beat.tool);
      return isHeld ? says.held(beat.tool) : says.runs(beat.tool, beat.nth, beat.of);
    case "result": {
      const { by, result } = beat.returned;
      if (by === "program") return says.refuses(beat.tool);
      if (by === "user") return result.ok ? says.typed(beat.tool) : says.declined(beat.tool);
      return result.ok ? says.returns(beat.tool) : says.fails(beat.tool);
    }
    case "sent-back":
      return says.sentBack;
    case "user-said":
      return says.userSaid;
    case "altered":
      return says.altered;
    case "noticed":
      return says.noticed(t.finding(beat.finding).short);
    case "end": {
      const { reason } = beat.ended;
      if (reason === "step-limit") return says.cap(variant.settings.maxSteps);
      return reason === "answered" && variant.tools.length === 0 ? says.done : says.ends[reason];
    }
  }
}
