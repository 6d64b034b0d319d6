// A verdict that may be read after every case. Reading the usual test that often would find a false winner one time in ten.
import { memo } from "../base/memo";
import { shuffled } from "../base/shuffle";
import type { Result } from "./score";
import { mean, signFlipTest } from "./statistics";
import { verdictOf, type Comparison } from "./summary";

/** For one variant against the baseline. Both are made stricter by the number of variants. */
const EVIDENCE_TO_STOP = 50;
const LAST_SIGNIFICANCE = 0.04;
const MOST_CASES_FORESEEN = 10_000;

/** The rule holds only if the order has nothing to do with the outcomes. A new case leaves the others in their order. */
export const drawOrder = memo(<Item extends { id: string }>(cases: readonly Item[]): Item[] =>
  shuffled(cases, "bench", ({ id }) => id),
);

/** What one more change adds to the logarithm, after `alike` in its direction and `all` in either. */
const logStep = (alike: number, all: number): number => Math.log((2 * (alike + 1)) / (all + 2));

/** How much likelier these changes are if the variants differ than if they do not: 2^(b+c) b! c! / (b+c+1)!. */
export function evidence(fixed: number, broke: number): number {
  let log = 0;
  for (let each = 0; each < fixed; each++) log += logStep(each, each);
  for (let each = 0; each < broke; each++) log += logStep(each, fixed + each);
  return Math.exp(log);
}

const passRate = (runs: readonly Result[]): number =>
  mean(runs.flatMap(({ outcome, seen }) => (outcome === "error" || seen ? [] : Number(outcome === "pass"))));

/** The runs of one case by the baseline and by the variant, once both have all of theirs. */
export type PairAt = (place: number) => readonly [before: readonly Result[], after: readonly Result[]] | undefined;

/** Gives a function that reads the pairs that have come since, in their order, and says whether the verdict is sure. */
export function watchPairs(pairAt: PairAt, variants: number): () => "better" | "worse" | null {
  const enough = Math.log(EVIDENCE_TO_STOP * variants);
  let [place, fixed, broke, log] = [0, 0, 0, 0];
  return () => {
    for (; log < enough; place++) {
      const pair = pairAt(place);
      if (!pair) return null;
      // Not a number if a side has only errors or was shown the case, and then neither branch is taken.
      const change = passRate(pair[1]) - passRate(pair[0]);
      if (change > 0) log += logStep(fixed, fixed++ + broke);
      if (change < 0) log += logStep(broke, fixed + broke++);
    }
    return fixed > broke ? "better" : "worse";
  };
}

/** If the cases to come are fixed and broken as often as these were. Null if no bench of a sensible size would do. */
export function casesStillNeeded(fixed: number, broke: number, pairs: number, variants: number): number | null {
  for (let more = 5; fixed !== broke && more <= MOST_CASES_FORESEEN; more += more < 50 ? 5 : more < 500 ? 25 : 500) {
    const scale = (pairs + more) / pairs;
    if (evidence(Math.round(fixed * scale), Math.round(broke * scale)) >= EVIDENCE_TO_STOP * variants) return more;
  }
  return null;
}

const runsByCase = memo((results: readonly Result[]) => {
  const runs = new Map<string, Result[]>();
  for (const result of results) runs.set(result.case, [...(runs.get(result.case) ?? []), result]);
  return runs;
});

export interface Decision {
  verdict: "better" | "worse" | "unclear" | "identical";
  /** It was reached by the rule for a bench that may stop, and not by the usual test. */
  isSequential: boolean;
  stoppedEarly: boolean;
  /** For an unclear one: about how many more cases a difference of this size needs, or null if it is too small. */
  moreCases?: number | null;
}

export interface Terms {
  cases: readonly { id: string }[];
  /** How many comparisons are made, this one included. */
  variants: number;
  mayStop: boolean;
}

/** One of the two variants of a comparison. */
export interface Side {
  results: readonly Result[];
  /** The cases that are among its examples. No verdict rests on them, so none waits for them. */
  examples?: ReadonlySet<string>;
  /** Equal for two that send the same requests to the same model. */
  sends?: string;
}

const repeatsIn = (results: readonly Result[]) => results.reduce((most, { repeat }) => Math.max(most, repeat), 1);

/** In the order of the draw, with a gap for each case that either side lacks. */
function pairsOf(baseline: Side, other: Side, cases: Terms["cases"]): ReturnType<PairAt>[] {
  const repeats = Math.min(repeatsIn(baseline.results), repeatsIn(other.results));
  const [runsBefore, runsAfter] = [runsByCase(baseline.results), runsByCase(other.results)];
  return drawOrder(cases)
    .filter(({ id }) => !baseline.examples?.has(id) && !other.examples?.has(id))
    .map(({ id }) => {
      const [before = [], after = []] = [runsBefore.get(id), runsAfter.get(id)];
      return before.length >= repeats && after.length >= repeats ? [before, after] : undefined;
    });
}

function readPairs(pairs: ReturnType<PairAt>[], { fixed, broke, difference, p }: Comparison, variants: number) {
  const paired = pairs.filter(Boolean).length;
  const missing = pairs.length - paired;
  const [fewer = 0, more = 0] = [fixed.length, broke.length].toSorted((a, b) => a - b);
  // However they were chosen, the cases that were run decide if all the others could not undo them.
  const signs = [...Array<number>(more).fill(1), ...Array<number>(fewer + missing).fill(-1)];
  const atWorst = missing === 0 ? (p ?? 1) : more > fewer + missing ? signFlipTest(signs) : 1;
  const atEnd = atWorst >= LAST_SIGNIFICANCE / variants ? null : difference! > 0 ? "better" : "worse";
  const sure: "better" | "worse" | null =
    atEnd ?? (missing > 0 ? watchPairs((place) => pairs[place], variants)() : null);
  return { sure, missing, moreCases: casesStillNeeded(fixed.length, broke.length, Math.max(1, paired), variants) };
}

/** By the number of variants. The page asks again at each keystroke, for pairs that have not changed. */
const readingsOf = memo((_results: readonly Result[]) =>
  memo((_baseline: readonly Result[], ..._sameAs: unknown[]) => new Map<number, ReturnType<typeof readPairs>>()),
);

/** The usual test holds only for a bench that was never going to stop, and that has every case. */
export function decisionOf(
  baseline: Side,
  other: Side,
  comparison: Comparison,
  { cases, variants, mayStop }: Terms,
): Decision {
  // No number of cases would tell them apart. If a case did, the model noticed the order of the keywords.
  if (other.sends && other.sends === baseline.sends && comparison.fixed.length + comparison.broke.length === 0)
    return { verdict: "identical", isSequential: false, stoppedEarly: false };
  const known = readingsOf(other.results)(baseline.results, cases, baseline.examples, other.examples);
  if (!known.has(variants)) known.set(variants, readPairs(pairsOf(baseline, other, cases), comparison, variants));
  const { sure, missing, moreCases } = known.get(variants)!;
  const isSequential = mayStop || missing > 0;
  const verdict = isSequential ? (sure ?? "unclear") : verdictOf(comparison);
  return verdict === "unclear"
    ? { verdict, isSequential, stoppedEarly: false, moreCases }
    : { verdict, isSequential, stoppedEarly: missing > 0 };
}
