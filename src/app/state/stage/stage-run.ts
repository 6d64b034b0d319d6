// One run of the Run panel, and what can be told of it.
import type { ToolCall } from "../../../core/base/chat";
import { canonical } from "../../../core/base/json";
import type { ToolResult } from "../../../core/base/tool-result";
import { sameOrigin, type Origin } from "../../../core/bench/identity";
import { alsoSent, expectationsKey, plainTask, type Task } from "../../../core/cases/task";
import type { Tool } from "../../../core/lab/tools-file";
import type { Question, QuestionAnswer } from "../../../core/mcp/platform";
import { eventsOf } from "../../../core/run/events";
import type { StoredStageRun } from "../../platform/database-schema";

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

export interface StageRun extends StoredStageRun {
  /** Present while it runs. */
  stop?: () => void;
  pause?: Pause;
  /** It is the user's own program's, which nothing here can stop. It is `open` while more may come. */
  ofProgram?: "open" | "over";
}

export const isRunning = ({ stop, ofProgram }: StageRun): boolean => stop !== undefined || ofProgram === "open";

/** A run, followed by those that continue it: one column. */
export function chainFrom(run: StageRun, all: readonly StageRun[]): StageRun[] {
  const next = all.find(({ parent, continues }) => continues && parent === run.id);
  return next ? [run, ...chainFrom(next, all)] : [run];
}

export const isAmong = ({ id }: StageRun, all: readonly StageRun[]): boolean => all.some((run) => run.id === id);

/** The run that this one comes from, through any forks and continuations. */
export function rootOf(run: StageRun, all: readonly StageRun[]): StageRun {
  const parent = all.find(({ id }) => id === run.parent);
  return parent ? rootOf(parent, all) : run;
}

/** Whether it is its variant's own run, whose place the next Run takes. */
export const isMain = ({ parent, isSetAside }: StageRun): boolean => parent === null && !isSetAside;

export const hasFailed = ({ score }: StageRun): boolean => score?.error !== undefined;

export const wasStopped = ({ events }: StageRun): boolean => eventsOf(events, "ended")[0]?.reason === "stopped";

export const hasText = ({ events }: StageRun): boolean =>
  events.some(
    (event) =>
      event.type === "replied" || (event.type === "ended" && Object.values(event.unfinished ?? {}).some(Boolean)),
  );

/** What would be left of a running run if it were stopped now. */
export function asStopped({ stop: _stop, pause: _pause, ...run }: StageRun): StageRun {
  const { at = 0, time = Date.now(), type } = run.events.at(-1) ?? {};
  if (type === "ended") return run;
  return { ...run, events: [...run.events, { type: "ended", reason: "stopped", at, time }] };
}

export const renamed = (run: StageRun, name: string): StageRun => ({ ...run, variant: { ...run.variant, name } });

export type Staleness = "edited" | "otherInput" | "otherChecks" | "otherModel";

/** A run from before tasks were kept has only its messages. */
export const taskOf = ({ task, events }: StageRun): Task =>
  task ?? plainTask(eventsOf(events, "started")[0]?.messages.at(-1)?.content ?? "");

/** Why Run would not give this run again, or null. A fork is judged by the run that it comes from. */
export function stalenessOf(
  run: StageRun,
  all: readonly StageRun[],
  now: Partial<Origin>,
  task: Task,
): Staleness | null {
  if (run.variantHash !== now.variantHash) return "edited";
  if (!sameOrigin(run, now)) return "otherModel";
  const parent = all.find(({ id }) => id === run.parent);
  const sent = (each: Task) => canonical([each.input, alsoSent(each)]);
  if (parent)
    return stalenessOf(parent, all, { variantHash: parent.variantHash }, task) === "otherInput" ? "otherInput" : null;
  if (run.parent !== null || run.events.length === 0) return null;
  if (sent(taskOf(run)) !== sent(task)) return "otherInput";
  // A mark needs no new run: the card applies it.
  const checks = (each: Task) => expectationsKey({ ...each, marks: undefined });
  return run.task && checks(run.task) !== checks(task) ? "otherChecks" : null;
}
