// The states that a server can be in, and what moves it from one to another.
import type { Problem } from "../base/problem";

export type Life =
  | { state: "stopped" | "started" }
  /** `said` is its latest line on stderr, where `uvx` and `npx` tell what they are installing. */
  | { state: "starting"; said: string }
  | { state: "failed"; problem: Problem };

/** `end` is the going of its last process or session, at our own request. */
export type LifeEvent =
  | { type: "start" | "ready" | "end" }
  | { type: "say"; line: string }
  | { type: "fail"; problem: Problem };

export const STOPPED: Life = { state: "stopped" };

/** Any other event changes nothing. Runs at the same time have a process each, so one may be ready after another failed. */
const EDGES: Record<Life["state"], LifeEvent["type"][]> = {
  stopped: ["start"],
  starting: ["say", "ready", "fail", "end"],
  started: ["fail", "end"],
  failed: ["start", "ready"],
};

export function nextLife(life: Life, event: LifeEvent): Life {
  if (!EDGES[life.state].includes(event.type)) return life;
  switch (event.type) {
    case "start":
      return { state: "starting", said: "" };
    case "say":
      return { state: "starting", said: event.line };
    case "ready":
      return { state: "started" };
    case "fail":
      return { state: "failed", problem: event.problem };
    case "end":
      return STOPPED;
  }
}
