// Which unit earns its tokens: a bench of the variant, and of the variant without each one.
import { memo } from "../base/memo";
import { planCells, type Approval, type Cell, type Entrant } from "../bench/cells";
import type { Origin, Results } from "../bench/results";
import { freshTally, type Tally } from "../bench/standings";
import type { Case } from "../lab/cases";
import { variantHash, type Variant } from "../lab/variant";
import type { Result } from "../score/score";
import { compare, summarise, verdictOf, type Comparison } from "../score/summary";
import { unitsOf, without, type Unit } from "./units";

export interface AblationPlan {
  whole: Cell[];
  /** In the order of the units. */
  withoutEach: Cell[][];
  /** In the order to run them. */
  cells: Cell[];
}

/** `count` cases, spread evenly, since files are often sorted by kind. */
export const sampleOf = memo((cases: readonly Case[], count: number): readonly Case[] =>
  count >= cases.length
    ? cases
    : Array.from({ length: count }, (_, index) => cases[Math.floor((index * cases.length) / count)]!),
);

export function planAblation(
  entrant: Entrant,
  units: readonly Unit[],
  cases: readonly Case[],
  repeats: number,
  approved: Approval,
): AblationPlan {
  const cellsOf = (variant: Entrant["variant"]) => planCells([{ ...entrant, variant }], cases, repeats, approved);
  const whole = cellsOf(entrant.variant);
  const withoutEach = units.map((unit) => cellsOf(without(entrant.variant, [unit])));
  // From the last unit back: the engine's cache then always holds everything before the one that is removed.
  return { whole, withoutEach, cells: [whole, ...withoutEach.toReversed()].flat() };
}

/** `unseen` says that no case changed, which is not the same as no effect. `unclear`: some did, too few to tell. */
export type Verdict = "needed" | "harmful" | "unclear" | "unseen" | "partial";

export interface Effect extends Comparison {
  scoreWithout: number | null;
  verdict: Verdict;
}

/** `runs` is how many each should have. The correction is for all the units. */
export function effectsOf(
  whole: readonly Result[],
  withoutEach: readonly (readonly Result[])[],
  runs: number,
): Effect[] {
  const isComplete = (results: readonly Result[]) =>
    results.filter(({ outcome }) => outcome !== "error").length === runs;
  return compare(whole, withoutEach).map((comparison, index) => {
    const results = withoutEach[index]!;
    const hasChanges = comparison.fixed.length + comparison.broke.length > 0;
    const verdicts = { worse: "needed", better: "harmful", unclear: hasChanges ? "unclear" : "unseen" } as const;
    const verdict = isComplete(whole) && isComplete(results) ? verdicts[verdictOf(comparison)] : "partial";
    return { ...comparison, scoreWithout: summarise(results).score, verdict };
  });
}

export type UnitEffect = Unit & Effect & { results: Result[] };

export interface Ablation {
  /** Of the variant as it is. */
  whole: Tally;
  effects: UnitEffect[];
}

const cutsOf = memo((variant: Variant) =>
  unitsOf(variant).map((unit) => ({ unit, hash: variantHash(without(variant, [unit])) })),
);

/** An ablation is not stored. It is whatever the stored runs say of this variant, with and without each unit. */
export function readAblation(
  results: Results,
  variant: Variant,
  now: Partial<Origin>,
  cases: readonly Case[],
  repeats: number,
): Ablation {
  const whole = freshTally(results, now, cases, repeats);
  const [origin] = whole.scored;
  if (!origin) return { whole, effects: [] };
  const cuts = cutsOf(variant).map(({ unit, hash }) => ({
    unit,
    results: freshTally(results, { ...origin, variantHash: hash }, cases, repeats).results,
  }));
  if (cuts.every((cut) => cut.results.length === 0)) return { whole, effects: [] };
  const effects = effectsOf(
    whole.results,
    cuts.map((cut) => cut.results),
    cases.length * repeats,
  );
  return { whole, effects: cuts.map((cut, index) => ({ ...cut.unit, ...effects[index]!, results: cut.results })) };
}
