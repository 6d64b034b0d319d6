// One run of the Run panel, and what can be told of it.
import type { ToolCall } from "../../../core/base/chat";
import { canonical } from "../../../core/base/json";
import type { ToolResult } from "../../../core/base/tool-result";
import { sameOrigin, type Origin } from "../../../core/bench/identity";
import { alsoSent, expectationsKey, plainTask, type Task } from "../../../core/cases/task";
import type { Tool } from "../../../core/lab/tools-file";
import type { Question, QuestionAnswer } from "../../../core/mcp/platform";
import { eventsOf } from "../../../core/run/events";
import type { StoredTrial } from "../../platform/database-schema";

/** The loop is waiting for the user. `typed` is the result that they are writing in the tool's place. */
export type Pause =
  | { before: "model"; resume: () => void }
  | { before: "answer"; question: Question; resume: (answer: QuestionAnswer) => void }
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

export const isAmong = ({ id }: Trial, all: readonly Trial[]): boolean => all.some((trial) => trial.id === id);

/** The trial that this one comes from, through any forks and continuations. */
export function rootOf(trial: Trial, all: readonly Trial[]): Trial {
  const parent = all.find(({ id }) => id === trial.parent);
  return parent ? rootOf(parent, all) : trial;
}

/** Whether it is its variant's own run, whose place the next Run takes. */
export const isMain = ({ parent, isSetAside }: Trial): boolean => parent === null && !isSetAside;

export const hasFailed = ({ score }: Trial): boolean => score?.error !== undefined;

export const wasStopped = ({ events }: Trial): boolean => eventsOf(events, "ended")[0]?.reason === "stopped";

export const hasText = ({ events }: Trial): boolean =>
  events.some(
    (event) =>
      event.type === "replied" || (event.type === "ended" && Object.values(event.unfinished ?? {}).some(Boolean)),
  );

/** What would be left of a running trial if it were stopped now. */
export function asStopped({ stop: _stop, pause: _pause, ...trial }: Trial): Trial {
  const { at = 0, time = Date.now(), type } = trial.events.at(-1) ?? {};
  if (type === "ended") return trial;
  return { ...trial, events: [...trial.events, { type: "ended", reason: "stopped", at, time }] };
}

export const renamed = (trial: Trial, name: string): Trial => ({ ...trial, variant: { ...trial.variant, name } });

export type Staleness = "edited" | "otherInput" | "otherChecks" | "otherModel";

/** A trial from before tasks were kept has only its messages. */
export const taskOf = ({ task, events }: Trial): Task =>
  task ?? plainTask(eventsOf(events, "started")[0]?.messages.at(-1)?.content ?? "");

/** Why Run would not give this trial again, or null. A fork is judged by the trial that it comes from. */
export function stalenessOf(trial: Trial, all: readonly Trial[], now: Partial<Origin>, task: Task): Staleness | null {
  if (trial.variantHash !== now.variantHash) return "edited";
  if (!sameOrigin(trial, now)) return "otherModel";
  const parent = all.find(({ id }) => id === trial.parent);
  const sent = (each: Task) => canonical([each.input, alsoSent(each)]);
  if (parent)
    return stalenessOf(parent, all, { variantHash: parent.variantHash }, task) === "otherInput" ? "otherInput" : null;
  if (trial.parent !== null || trial.events.length === 0) return null;
  if (sent(taskOf(trial)) !== sent(task)) return "otherInput";
  // A mark needs no new run: the card applies it.
  const checks = (each: Task) => expectationsKey({ ...each, marks: undefined });
  return trial.task && checks(trial.task) !== checks(task) ? "otherChecks" : null;
}
