// A run as the moments that the stage shows, one after another.
import { eventsOf, type EventOf, type RunEvent } from "./events";
import type { Finding } from "./findings/finding";
import { stepsOf, type ModelStep } from "./steps";

/** A call's place among those of its reply, from 1. */
interface Among {
  nth: number;
  of: number;
}

type Moment =
  | { kind: "ready" | "user-said" | "sent-back" | "altered" }
  | { kind: "noticed"; finding: Finding }
  | { kind: "send" | "reply"; step: ModelStep }
  | { kind: "retry"; step: ModelStep; retry: EventOf<"retrying"> }
  | ({ kind: "call"; tool: string } & Among)
  | ({ kind: "result"; tool: string; returned: EventOf<"tool-returned"> } & Among)
  | { kind: "end"; ended: EventOf<"ended"> };

/** `shown` is how many events have happened by its end. `at` is the time of the first of them that is its own. */
export type Beat = Moment & { shown: number; at: number };

/** The events of a run, and after them those of any run that continues it. */
export function beatsOf(runs: readonly (readonly RunEvent[])[]): Beat[] {
  const steps = runs.flatMap(stepsOf).filter((step) => step.kind === "model");
  const events = runs.flat();
  const beats: Beat[] = [];
  let asked = -1;
  let among = { nth: 0, of: 0 };

  function momentOf(event: RunEvent, next: RunEvent | undefined): Moment | null {
    switch (event.type) {
      case "started": {
        const last = event.messages.at(-1);
        among = { nth: 0, of: last?.role === "assistant" ? last.calls.length : 0 };
        return { kind: beats.length === 0 ? "ready" : event.isAltered ? "altered" : "user-said" };
      }
      case "noticed":
        return { kind: "noticed", finding: event.finding };
      case "asked":
        return { kind: "send", step: steps[++asked]! };
      case "retrying":
        return { kind: "retry", step: steps[asked]!, retry: event };
      case "replied":
        among = { nth: 0, of: event.reply.calls.length };
        return { kind: "reply", step: steps[asked]! };
      case "tool-called":
        among = { ...among, nth: among.nth + 1 };
        // A call that the program refuses never sets off for a tool.
        return next?.type === "tool-returned" && next.by === "program"
          ? null
          : { kind: "call", tool: event.call.name, ...among };
      case "tool-returned":
        return { kind: "result", tool: event.call.name, returned: event, ...among };
      case "sent-back":
      case "user-said":
        return { kind: event.type };
      case "ended":
        return { kind: "end", ended: event };
      default:
        return null;
    }
  }

  for (const [index, event] of events.entries()) {
    const moment = momentOf(event, events[index + 1]);
    if (moment) beats.push({ ...moment, shown: index + 1, at: event.at });
    else if (event.type !== "tool-called" && beats.length > 0) beats.at(-1)!.shown = index + 1;
  }
  return beats;
}

/** How often each tool really ran. */
export function timesRun(events: readonly RunEvent[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const { call, by } of eventsOf(events, "tool-returned"))
    if (by === "tool") times.set(call.name, (times.get(call.name) ?? 0) + 1);
  return times;
}
