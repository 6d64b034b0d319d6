// The record of one Improve. Browsers keep these, so its shape changes only with an upgrade step.
import type { Problem } from "../base/problem";
import type { Variant } from "../lab/variant";
import type { Decision } from "../score/stopping";
import type { Comparison } from "../score/summary";
import type { Change } from "./changes";
import type { Edit, Refusal } from "./proposal";
import type { StepKind } from "./steps";

export interface TriedStep {
  /** `edit` is one that a proposer wrote. */
  kind: StepKind | "edit";
  outcome: "kept" | "no-gain" | "no-examples" | "no-room-for-examples" | Refusal;
  changes: Change[];
  /** On the seen cases, against the best so far. Null for a step that was not benched. */
  score: number | null;
  fixed: string[];
  broke: string[];
  /** For a proposer's: how it was read, and what the proposer wrote. */
  edit?: Edit | null;
  reply?: string;
}

interface Scores {
  cases: string[];
  before: number | null;
  after: number | null;
  /** Where the first variant passed none of so many cases, and was not asked the rest. */
  zeroAfter?: number;
}

export interface Tuning {
  original: Variant;
  tuned: Variant;
  seen: Scores;
  /** `versus` is null until the end. */
  heldOut: Scores & { versus: (Comparison & Pick<Decision, "verdict">) | null };
  steps: TriedStep[];
  /** The cases that `tuned` shows as examples. */
  examples: string[];
  /** Null where an earlier release did not count them. */
  calls: number | null;
  /** What is being scored, until the end. */
  now?: TriedStep["kind"] | "start" | "verdict";
  /** Why it ended before its end. */
  problem: Problem | null;
}
