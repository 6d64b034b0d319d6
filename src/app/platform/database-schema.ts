import type { DBSchema } from "idb";
import type { JsonObject } from "../../core/base/json";
import type { Origin } from "../../core/bench/identity";
import type { StoredResult } from "../../core/bench/results";
import type { Task } from "../../core/cases/task";
import type { HistoryStep } from "../../core/edits/history";
import type { Inspection } from "../../core/grading/grades";
import type { Tuning } from "../../core/improve/tuning";
import type { LabFiles } from "../../core/lab/lab-files";
import type { Variant } from "../../core/lab/variant";
import type { NotebookEntry } from "../../core/report/notebook";
import type { Lineage } from "../../core/report/standings";
import type { StoredRules } from "../../core/report/stored-bench";
import type { Run } from "../../core/run/events";
import type { Count } from "../../core/run/tokens";
import type { ScoredTool } from "../../core/score/observe";
import type { Result, Score } from "../../core/score/score";

export interface LabEntry {
  id: string;
  manifest: string;
  title: string;
  revision: number;
  created: number;
}

export interface StoredRun extends Run {
  schemaText: string;
  /** Those that it tried to call. Earlier releases did not keep them. */
  tools?: ScoredTool[];
}

/** A finished run of the Run panel. */
export interface StoredStageRun extends Run, Origin {
  id: string;
  variant: Variant;
  score: Score | null;
  /** The run that this one was forked from, or continues. */
  parent: string | null;
  continues: boolean;
  /** How many messages at the start were not written by the model, in this run or one that it comes from. */
  given: number;
  /** What it was asked, and scored against. Since version 3. */
  task?: Task;
  /** A live run that has made way for a recorded one, and stays beside it. */
  isSetAside?: boolean;
}

/** The Run panel at one time. */
export interface StoredPanel {
  time?: number;
  input: string | null;
  vars?: JsonObject;
  stageRuns: StoredStageRun[];
}

export type EntryKeys = Pick<NotebookEntry, "number" | "time">;

export type StoredTuning = Tuning & Origin & { proposer: string; time: number };

export interface StoredExperiments {
  /** How many cases an ablation runs. Null for all. */
  caseCount: number | null;
  /** Of each unit that was ablated, by `tokensKey`. */
  tokens: ReadonlyMap<string, Count>;
  /** Oldest first. */
  tunings: StoredTuning[];
}

export const tokensKey = (model: string, text: string): string => `${model}\n${text}`;

/** Further results of one variant of a large notebook entry. Since version 2. */
interface NotebookSlice {
  variant: number;
  more: Result[];
}

/** A lab that has a goal, as it was received. */
export interface StoredExercise extends LabFiles {
  /** Whoever set the goal is judged on the lab as it is, and not on this copy. */
  isAuthors?: boolean;
  /** In a folder, the paths at which the page has changed it since. */
  edited: string[];
}

/** Keys start with the lab's id. Changing this shape needs a new version and an upgrade step: users keep their work here. */
export interface Schema extends DBSchema {
  labs: { key: string; value: LabEntry };
  files: { key: [lab: string, path: string]; value: { path: string; text: string } };
  results: { key: [lab: string, runKey: string]; value: StoredResult };
  runs: { key: [lab: string, runKey: string]; value: StoredRun };
  /** The latest is what the Run panel shows. One with no time is the oldest. */
  stages: { key: [lab: string, ...time: number[]]; value: StoredPanel };
  /** `last` has the lab's id alone for its key. */
  notebook: {
    key: [lab: string, ...timeVariantAndOffset: number[]];
    value: NotebookEntry | NotebookSlice | { last: EntryKeys };
  };
  /** Since version 2. */
  experiments: { key: [lab: string]; value: StoredExperiments };
  /** Since version 3, as is the next. */
  lineage: { key: [lab: string]; value: Lineage };
  history: { key: [lab: string, time: number]; value: HistoryStep };
  /** Since version 4, as are the next two. */
  rules: { key: [lab: string]; value: StoredRules };
  exercises: { key: [lab: string]; value: StoredExercise | null };
  inspections: { key: [lab: string, origin: string]; value: Inspection };
  /** No longer read: a lesson is stored when it is first opened. */
  offered: { key: string; value: true };
}

export const RESULT_STORES = [
  "results",
  "runs",
  "stages",
  "notebook",
  "experiments",
  "lineage",
  "history",
  "rules",
  "exercises",
  "inspections",
] as const;

/** Every key that starts with these parts. A list sorts after any text or number. */
export const under = (...parts: (string | number)[]): IDBKeyRange => IDBKeyRange.bound(parts, [...parts, []]);
