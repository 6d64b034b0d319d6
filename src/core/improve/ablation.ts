// Which unit earns its tokens: a bench of the variant, and of the variant without each one.
import { memo } from "../base/memo";
import { sameOrigin, type Origin } from "../bench/identity";
import type { Results } from "../bench/results";
import type { Case } from "../cases/task";
import { variantHash, type Variant } from "../lab/variant";
import { freshTally, type Reading, type Tally } from "../report/standings";
import { pairedRuns } from "../score/changes";
import type { Result } from "../score/score";
import { compare, SIGNIFICANCE, summarise, verdictOf, type Comparison, type Summary } from "../score/summary";
import { unitsOf, without, type Unit } from "./units";

/** `count` cases, spread evenly, since files are often sorted by kind. */
export const sampleOf = memo((cases: readonly Case[], count: number): readonly Case[] =>
  count >= cases.length
    ? cases
    : Array.from({ length: count }, (_, index) => cases[Math.floor((index * cases.length) / count)]!),
);

/** The later half first: the engine's cache then holds everything before what is removed. */
export const halvesOf = (units: readonly Unit[]): Unit[][] =>
  [units.slice(Math.ceil(units.length / 2)), units.slice(0, Math.ceil(units.length / 2))].filter(
    ({ length }) => length > 0,
  );

/** The groups that a unit is in, from the half that holds it down to itself. */
function groupsAround(unit: Unit, units: readonly Unit[]): Unit[][] {
  const half = halvesOf(units).find((some) => some.includes(unit))!;
  return half.length === 1 ? [half] : [half, ...groupsAround(unit, half)];
}

/** The fewest cases that must change, all one way, for one of so many units to get a verdict. */
export const changesNeeded = (units: number): number => Math.floor(Math.log2((2 * units) / SIGNIFICANCE)) + 1;

/** Which verdicts are out of reach, as far as the variant's own score is known. */
export function outOfReach(units: number, cases: number, whole?: Summary): "any" | "needed" | null {
  if (cases < changesNeeded(units)) return "any";
  if (!whole || whole.score === null) return null;
  // With repeats, a case that passed only once can still get worse.
  const passing = Math.floor(whole.score * cases + 1e-9) + whole.flaky.length;
  return passing < changesNeeded(units) ? "needed" : null;
}

const MOST_ERRORS = 0.1;

/** A run that ended in an error only takes its case out of the comparison, until too little of that is left. */
export const hasTooManyErrors = (results: readonly Result[], runs: number): boolean =>
  summarise(results).counts.error > Math.min(runs - 1, Math.max(1, MOST_ERRORS * runs));

const isComplete = (results: readonly Result[], runs: number): boolean =>
  results.length === runs && !hasTooManyErrors(results, runs);

export function changedCases(whole: readonly Result[], results: readonly Result[]): string[] {
  const changed = pairedRuns(whole, results).changes.filter(({ by }) => by !== 0);
  return changed.toSorted((a, b) => Math.sign(a.by) - Math.sign(b.by)).map(({ id }) => id);
}

export const isIdle = (whole: readonly Result[], results: readonly Result[], runs: number): boolean =>
  isComplete(whole, runs) && isComplete(results, runs) && changedCases(whole, results).length === 0;

/** `unseen` says that no case changed, which is not the same as no effect. `unclear`: some did, too few to tell. */
export type Verdict = "needed" | "harmful" | "unclear" | "unseen" | "partial";

export interface UnitEffect extends Unit, Comparison {
  scoreWithout: number | null;
  verdict: Verdict;
  results: readonly Result[];
  /** What was removed to get the results: the unit alone, or a group of which nothing was missed. */
  removed: Unit[];
}

/** `runs` is how many each should have. The correction is for all of `units`, which are some of `all`. */
export function effectsOf(
  all: readonly Unit[],
  units: readonly Unit[],
  whole: readonly Result[],
  resultsWithout: (removed: readonly Unit[]) => readonly Result[],
  runs: number,
): UnitEffect[] {
  const removals = units.map((unit) => {
    const groups = groupsAround(unit, all).map((removed) => ({ removed, results: resultsWithout(removed) }));
    const alone = groups.pop()!;
    return (!isComplete(alone.results, runs) && groups.find(({ results }) => isIdle(whole, results, runs))) || alone;
  });
  return compare(
    whole,
    removals.map(({ results }) => results),
  ).map((comparison, index) => {
    const { removed, results } = removals[index]!;
    const hasChanges =
      comparison.fixed.length + comparison.broke.length + (comparison.toMark ?? 0) > 0 ||
      Boolean(comparison.difference);
    const verdicts = { worse: "needed", better: "harmful", unclear: hasChanges ? "unclear" : "unseen" } as const;
    const verdict = isComplete(whole, runs) && isComplete(results, runs) ? verdicts[verdictOf(comparison)] : "partial";
    return { ...units[index]!, ...comparison, scoreWithout: summarise(results).score, verdict, removed, results };
  });
}

export interface Ablation {
  /** Of the variant as it is. */
  whole: Tally;
  effects: UnitEffect[];
  /** It was made on another model. */
  isStale: boolean;
}

export const groupKey = (removed: readonly Unit[]): string => JSON.stringify([removed[0], removed.length]);

const hashesOf = memo((_variant: Variant) => new Map<string, string>());

function hashWithout(variant: Variant, removed: readonly Unit[]): string {
  const [known, key] = [hashesOf(variant), groupKey(removed)];
  return known.get(key) ?? known.set(key, variantHash(without(variant, removed))).get(key)!;
}

function ablationOn(
  results: Results,
  variant: Variant,
  now: Partial<Origin>,
  reading: Reading,
): Omit<Ablation, "isStale"> {
  const whole = freshTally(results, now, reading);
  const [origin] = whole.scored;
  if (!origin) return { whole, effects: [] };
  const units = unitsOf(variant);
  const resultsWithout = (removed: readonly Unit[]) =>
    freshTally(results, { ...origin, variantHash: hashWithout(variant, removed) }, { ...reading, withCuts: true })
      .results;
  const effects = effectsOf(units, units, whole.results, resultsWithout, reading.cases.length * reading.repeats);
  return { whole, effects: effects.some((effect) => effect.results.length > 0) ? effects : [] };
}

/**
 * An ablation is not stored. It is whatever the stored runs say of this variant, with and without each unit: on the
 * model of `now`, or else on the last one that has any.
 */
export function readAblation(results: Results, variant: Variant, now: Partial<Origin>, reading: Reading): Ablation {
  const fresh = ablationOn(results, variant, now, reading);
  const others = [...results.values()]
    .map(({ latest }) => latest)
    .filter((latest) => latest.variantHash === now.variantHash && !sameOrigin(latest, now))
    .toSorted((a, b) => b.finished - a.finished);
  for (const origin of fresh.effects.length > 0 ? [] : others) {
    const stale = ablationOn(results, variant, origin, reading);
    if (stale.effects.length > 0) return { ...stale, isStale: true };
  }
  return { ...fresh, isStale: false };
}
