// What both ways of tuning share: cases that are held out, and a bench that ends at the first error.
import { fail, toProblem, type Problem } from "../base/problem";
import { fold, hash } from "../base/text";
import type { Case } from "../cases/task";
import { runVariant, type Job } from "../job/prepare";
import type { Variant } from "../lab/variant";
import type { Result } from "../score/score";
import { compare, summarise, type Comparison } from "../score/summary";
import type { Edit, Refusal } from "./proposal";

const FEWEST_INPUTS = 3;

/** Cases with the same input stay together, or one would give the other away. */
export const inputOf = ({ input, vars }: Case): string => fold(input).trim() || JSON.stringify(vars ?? "");

/** A third is held out. */
export function splitCases(cases: readonly Case[], seed: number): { seen: Case[]; heldOut: Case[] } {
  const keyOf = (each: Case) => hash(`${seed} ${inputOf(each)}`);
  const keys = [...new Set(cases.map(keyOf))].toSorted();
  if (keys.length < FEWEST_INPUTS) fail({ code: "too-few-to-tune", least: FEWEST_INPUTS });
  const held = new Set(keys.slice(0, Math.round(keys.length / 3)));
  return {
    seen: cases.filter((each) => !held.has(keyOf(each))),
    heldOut: cases.filter((each) => held.has(keyOf(each))),
  };
}

export interface TuningStep {
  outcome: "kept" | "no-gain" | Refusal;
  edit: Edit | null;
  /** What the proposer wrote. */
  reply: string;
  /** On the seen cases, against the best so far. Null for an edit that was not benched. */
  score: number | null;
  fixed: string[];
  broke: string[];
}

export interface Tuning {
  original: Variant;
  tuned: Variant;
  seen: { cases: string[]; before: number | null; after: number | null };
  /** `versus` is null until the end. */
  heldOut: { cases: string[]; before: number | null; after: number | null; versus: Comparison | null };
  steps: TuningStep[];
  /** In place of steps: the cases shown as examples, and the calls made. Browsers have it stored under this name. */
  search?: { examples: string[]; calls: number };
  /** Why it ended before its end. */
  problem: Problem | null;
}

export interface TuningOptions {
  seed: number;
  onChange?: (tuning: Tuning) => void;
}

export const scoreOf = (results: readonly Result[]): number | null => summarise(results).score;

export type BenchOf = (variant: Variant, cases: readonly Case[]) => Promise<Result[]>;

/** Scores with a gap could not be compared, so the first error ends it all. The variant's own runs are kept whole. */
export const benchOf =
  (job: Job): BenchOf =>
  async (variant, cases) => {
    const original = job.variants[0]!;
    const cutsFailures = variant !== original.variant;
    const { results, problem } = await runVariant(job, { ...original, variant }, cases, {
      cutsFailures,
      stopsAt: () => true,
    });
    job.services.signal.throwIfAborted();
    return problem ? fail(problem) : results;
  };

export interface Progress {
  now: () => Tuning;
  note: (change: Partial<Tuning>) => void;
}

/** Scores the held-out cases before and after `improve`. Stopped, or on a failure, it gives what it has. */
export async function withHeldOut(
  { variants, services: { signal } }: Job,
  { onChange }: TuningOptions,
  { seen, heldOut }: ReturnType<typeof splitCases>,
  benchHeldOut: BenchOf,
  improve: (progress: Progress) => Promise<void>,
): Promise<Tuning> {
  const original = variants[0]!.variant;
  const unscored = (cases: readonly Case[]) => ({ cases: cases.map(({ id }) => id), before: null, after: null });
  let tuning: Tuning = {
    original,
    tuned: original,
    seen: unscored(seen),
    heldOut: { ...unscored(heldOut), versus: null },
    steps: [],
    problem: null,
  };
  function note(change: Partial<Tuning>): void {
    tuning = { ...tuning, ...change };
    onChange?.(tuning);
  }
  try {
    note({});
    const before = await benchHeldOut(original, heldOut);
    note({ heldOut: { ...tuning.heldOut, before: scoreOf(before) } });
    await improve({ now: () => tuning, note });
    // A budget may run out among them, and both scores must then be of the same cases.
    const scored = new Set(before.map((result) => result.case));
    const again = heldOut.filter(({ id }) => scored.has(id));
    const after = tuning.tuned === original ? before : await benchHeldOut(tuning.tuned, again);
    const cases = [...new Set(after.map((result) => result.case))];
    const paired = before.filter((result) => cases.includes(result.case));
    note({ heldOut: { cases, before: scoreOf(paired), after: scoreOf(after), versus: compare(paired, [after])[0]! } });
  } catch (error) {
    if (!signal.aborted) note({ problem: toProblem(error) });
  }
  return tuning;
}
