// One run of the Run panel, and what can be told of it.
import type { ToolCall } from "../../../core/base/chat";
import { sameOrigin, type Origin } from "../../../core/bench/results";
import type { Case } from "../../../core/lab/cases";
import type { Tool } from "../../../core/lab/tools-file";
import { eventsOf } from "../../../core/run/events";
import type { ToolResult } from "../../../core/tools/dispatch";
import type { StoredTrial } from "../../platform/database-schema";

/** The loop is waiting for the user. `typed` is the result that they are writing in the tool's place. */
export type Pause =
  | { before: "model"; resume: () => void }
  | {
      before: "tool";
      tool: Tool;
      call: ToolCall;
      typed: string | null;
      resume: (decision: "run" | ToolResult) => void;
    };

export interface Trial extends StoredTrial {
  /** Present while it runs. */
  stop?: () => void;
  pause?: Pause;
}

/** A trial, followed by those that continue it: one column. */
export function chainFrom(trial: Trial, all: readonly Trial[]): Trial[] {
  const next = all.find(({ parent, continues }) => continues && parent === trial.id);
  return next ? [trial, ...chainFrom(next, all)] : [trial];
}

export type Staleness = "edited" | "otherInput" | "otherChecks" | "otherModel";

/** Why Run would not give this trial again, or null. A fork is judged by the trial that it comes from. */
export function stalenessOf(
  trial: Trial,
  all: readonly Trial[],
  now: Partial<Origin>,
  { input, expect }: Pick<Case, "input" | "expect">,
): Staleness | null {
  if (trial.variantHash !== now.variantHash) return "edited";
  if (!sameOrigin(trial, now)) return "otherModel";
  const parent = all.find(({ id }) => id === trial.parent);
  if (parent)
    return stalenessOf(parent, all, { variantHash: parent.variantHash }, { input, expect: parent.expect ?? {} });
  const sent = eventsOf(trial.events, "started")[0]?.messages.at(-1)?.content ?? input;
  if (trial.parent === null && sent !== input) return "otherInput";
  return trial.parent === null && trial.expect && JSON.stringify(trial.expect) !== JSON.stringify(expect)
    ? "otherChecks"
    : null;
}
