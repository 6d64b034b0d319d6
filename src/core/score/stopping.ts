// A verdict that may be read after every case. Reading the usual test that often would find a false winner one time in ten.
import { memo } from "../base/memo";
import { shuffled } from "../base/shuffle";
import { groupsOf } from "../cases/copies";
import type { Case } from "../cases/task";
import type { Opinions } from "../marks/opinions";
import { changesOf, DIRECTIONS, isTelling, pairedRuns, totalOf, type Change, type Direction } from "./changes";
import type { Result } from "./score";
import { signFlipTest, sum } from "./statistics";
import { verdictOf, type Comparison } from "./summary";

/** For one variant against the baseline. Both are made stricter by the number of variants. */
const EVIDENCE_TO_STOP = 50;
const LAST_SIGNIFICANCE = 0.04;
const MOST_CASES_FORESEEN = 10_000;

/** The rule holds only if the order has nothing to do with the outcomes. A new case leaves the others in their order. */
export const drawOrder = memo(<Item extends { id: string }>(cases: readonly Item[]): Item[] =>
  shuffled(cases, "bench", ({ id }) => id),
);

type Drawn = { id: string; askedHash?: string };

/** Cases that ask the same thing are one draw, at the place of the first of them. */
export const drawsOf = memo(<Item extends Drawn>(cases: readonly Item[]): Item[][] => {
  const byFirst = new Map(groupsOf(cases, ({ id, askedHash }) => askedHash ?? id).map((draw) => [draw[0]!, draw]));
  return drawOrder(cases).flatMap((each) => (byFirst.has(each) ? [byFirst.get(each)!] : []));
});

/** What one more change adds to the logarithm, after `alike` in its direction and `all` in either. */
const logStep = (alike: number, all: number): number => Math.log((2 * (alike + 1)) / (all + 2));

/** How much likelier these changes are if the variants differ than if they do not: 2^(b+c) b! c! / (b+c+1)!. */
export function evidence(fixed: number, broke: number): number {
  let log = 0;
  for (let each = 0; each < fixed; each++) log += logStep(each, each);
  for (let each = 0; each < broke; each++) log += logStep(each, fixed + each);
  return Math.exp(log);
}

/** `amountAt` says how far a draw speaks for a verdict. The function that this gives reads those that have come since. */
function watchAmounts(amountAt: (place: number) => number | undefined, variants: number): () => boolean {
  const enough = Math.log(EVIDENCE_TO_STOP * variants);
  let [place, won, lost, log] = [0, 0, 0, 0];
  return () => {
    for (; log < enough; place++) {
      const amount = amountAt(place);
      if (amount === undefined) return false;
      if (amount > 0) log += logStep(won, won++ + lost);
      if (amount < 0) log += logStep(lost, won + lost++);
    }
    return won > lost;
  };
}

/** The runs of one draw by the baseline and by the variant, once both have all of theirs. */
export type PairAt = (place: number) => readonly [before: readonly Result[], after: readonly Result[]] | undefined;

/** Gives a function that reads the pairs that have come since, in their order, and says whether the verdict is sure. */
export function watchPairs(pairAt: PairAt, variants: number): () => Direction | null {
  const watchers = DIRECTIONS.map((direction) =>
    watchAmounts((place) => {
      const pair = pairAt(place);
      return pair && totalOf(changesOf(...pair), ({ atWorst }) => atWorst[direction]);
    }, variants),
  );
  return () => DIRECTIONS.find((_, at) => watchers[at]!()) ?? null;
}

/** How many more in a row the side that leads would need. */
export function winsStillNeeded(won: number, lost: number, variants: number): number {
  let [more, log] = [0, Math.log(evidence(won, lost))];
  for (; log < Math.log(EVIDENCE_TO_STOP * variants); more++) log += logStep(won + more, won + more + lost);
  return more;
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
  const runs = new Map<string, number>();
  for (const result of results) runs.set(result.case, (runs.get(result.case) ?? 0) + 1);
  return runs;
});

/** Among the cases that expect no answer: those whose reply the user has marked, and those in which nothing has failed it yet. */
const readingOf = memo((results: readonly Result[]) => {
  const open = results.filter(({ checks, hasOnlySharedChecks }) => checks.length === 0 || hasOnlySharedChecks);
  const casesOf = (own: Result[]) => new Set(own.map((result) => result.case));
  return {
    marked: casesOf(open.filter(({ mark }) => mark)),
    unread: casesOf(open.filter(({ mark, outcome }) => !mark && (outcome === "pass" || outcome === "unchecked"))),
  };
});

export interface Decision {
  verdict: "better" | "worse" | "unclear" | "identical";
  /** It was reached by the rule for a bench that may stop, and not by the usual test. */
  isSequential: boolean;
  stoppedEarly: boolean;
  /** For an unclear one: about how many more cases a difference of this size needs, or null if it is too small. */
  moreCases?: number | null;
  /** In its place, where marks on so many unsure replies could give a verdict. */
  toMark?: number;
}

export interface Terms {
  cases: readonly Case[];
  opinions: Opinions;
  /** How many comparisons are made, this one included. */
  variants: number;
  mayStop: boolean;
}

/** One of the two variants of a comparison. */
export interface Side {
  results: readonly Result[];
  /** From the page only: replies that have yet to be scored by the checks as they are now. */
  unscored?: readonly Result[];
  /** The cases that are among its examples. No verdict rests on them, so none waits for them. */
  examples?: ReadonlySet<string>;
  /** Equal for two that send the same requests to the same model. */
  sends?: string;
}

const repeatsIn = (results: readonly Result[]) => results.reduce((most, { repeat }) => Math.max(most, repeat), 1);

const NO_CHANGES: Change[] = [];
const UNREAD: Change[] = [];

/**
 * The changes of each draw in its order, with a gap for one that either side lacks. The user sees the verdict after each
 * mark, so once it rests on marks, an unread reply is a gap too. Those gaps come last if the checks have found changes.
 */
function drawnChanges(baseline: Side, other: Side, cases: Terms["cases"]) {
  const repeats = Math.min(repeatsIn(baseline.results), repeatsIn(other.results));
  const [before, after] = [runsByCase(baseline.results), runsByCase(other.results)];
  const isRun = ({ id }: Drawn) => (before.get(id) ?? 0) >= repeats && (after.get(id) ?? 0) >= repeats;
  const telling = pairedRuns(baseline.results, other.results).changes.filter(isTelling);
  const changes = new Map(telling.map((change) => [change.id, change]));
  const isShown = ({ id }: Drawn) => baseline.examples?.has(id) || other.examples?.has(id);
  const hasChanged = ({ id }: Drawn) => changes.has(id);
  const readings = [readingOf(baseline.results), readingOf(other.results)];
  const isMarked = ({ id }: Drawn) => readings.some(({ marked }) => marked.has(id));
  const isUnread = (each: Drawn) =>
    readings.some(({ unread }) => unread.has(each.id)) && (isMarked(each) || !hasChanged(each));
  function changesIn(draw: Drawn[]): Change[] {
    if (draw.some(isUnread)) return UNREAD;
    return draw.some(hasChanged) ? draw.filter(hasChanged).map(({ id }) => changes.get(id)!) : NO_CHANGES;
  }
  const all = drawsOf(cases)
    .filter((draw) => !draw.some(isShown))
    .map((draw) => (draw.every(isRun) ? changesIn(draw) : undefined));
  const unread = all.filter((own) => own === UNREAD);
  if (!telling.some(isMarked)) return { draws: all, unread: unread.length, isBeingRead: false };
  const ordered = telling.every(isMarked) ? all : [...all.filter((own) => own !== UNREAD), ...unread];
  const draws = ordered.map((own) => (own === UNREAD ? undefined : own));
  return { draws, unread: unread.length, isBeingRead: true };
}

export function isSure(variants: number, amounts: readonly (number | undefined)[]): boolean {
  const known = amounts.filter((amount) => amount !== undefined);
  const holds = (all: number[]) => sum(all) > 0 && signFlipTest(all) < LAST_SIGNIFICANCE / variants;
  if (known.length === amounts.length) return holds(known);
  // However they were chosen, the cases that were run decide if all the others could not undo them.
  return holds(amounts.map((amount) => Math.sign(amount ?? -1))) || watchAmounts((place) => amounts[place], variants)();
}

/** A bench stops at its verdict, but a reader may go on, and what they then find can take it back. */
export const isStillSure: typeof isSure = (variants, amounts) =>
  isSure(variants, amounts) &&
  isSure(
    variants,
    amounts.filter((amount) => amount !== undefined),
  );

function readPairs(baseline: Side, other: Side, { cases, variants }: Terms) {
  const { draws, unread, isBeingRead } = drawnChanges(baseline, other, cases);
  const amountsOf = (amountOf: (change: Change) => number) =>
    draws.map((own) => own && (own.length === 0 ? 0 : totalOf(own, amountOf)));
  const sureIf = (reading: "atWorst" | "atBest") =>
    DIRECTIONS.find((direction) =>
      (isBeingRead ? isStillSure : isSure)(
        variants,
        amountsOf((change) => change[reading][direction]),
      ),
    );
  const run = amountsOf(({ by }) => by).filter((by) => by !== undefined);
  const [fixed, broke] = [run.filter((by) => by > 0).length, run.filter((by) => by < 0).length];
  const { toMark } = pairedRuns(baseline.results, other.results);
  return {
    sure: sureIf("atWorst"),
    missing: draws.length - run.length,
    notRun: draws.length - run.length - (isBeingRead ? unread : 0),
    isMostlyUnread: 2 * unread > draws.length,
    toMark: toMark > 0 && sureIf("atBest") ? toMark : undefined,
    moreCases: casesStillNeeded(fixed, broke, Math.max(1, run.length), variants),
  };
}

/** By the number of variants. The page asks again at each keystroke, for pairs that have not changed. */
const readingsOf = memo((_results: readonly Result[]) =>
  memo((_baseline: readonly Result[], ..._sameAs: unknown[]) => new Map<number, ReturnType<typeof readPairs>>()),
);

/** The usual test holds only for a bench that was never going to stop, and that has every case. */
export function decisionOf(baseline: Side, other: Side, comparison: Comparison, terms: Terms): Decision {
  const { cases, variants, mayStop } = terms;
  // No number of cases would tell them apart. If a case did, the model noticed the order of the keywords.
  if (other.sends && other.sends === baseline.sends && comparison.fixed.length + comparison.broke.length === 0)
    return { verdict: "identical", isSequential: false, stoppedEarly: false };
  const known = readingsOf(other.results)(baseline.results, cases, baseline.examples, other.examples);
  if (!known.has(variants)) known.set(variants, readPairs(baseline, other, terms));
  const { sure, missing, notRun, isMostlyUnread, moreCases, toMark: inSequence } = known.get(variants)!;
  const isSequential = mayStop || missing > 0;
  const verdict = isSequential ? (sure ?? "unclear") : verdictOf(comparison);
  // The usual test's `toMark` must not stand beside a verdict of the other rule.
  if (verdict !== "unclear") return { verdict, isSequential, stoppedEarly: notRun > 0, toMark: undefined };
  const toMark = isSequential ? inSequence : comparison.toMark;
  return {
    verdict,
    isSequential,
    stoppedEarly: false,
    toMark,
    ...(!toMark && !isMostlyUnread && missing === notRun && { moreCases }),
  };
}
