import { memo } from "../base/memo";
import { groupsOf } from "../cases/copies";
import {
  askedBy,
  casesIn,
  DIRECTIONS,
  isCounted,
  isMemorised,
  isPass,
  isTelling,
  pairedRuns,
  shareOf,
  totalOf,
  type Direction,
} from "./changes";
import { countFailedCalls, type FailedCalls } from "./failed-calls";
import { PASS_KINDS, passKindOf, sumTokens, type Outcome, type PassKind, type Result, type Tokens } from "./score";
import { effectiveCount, holm, mean, quantile, signFlipTest, sum, wilson } from "./statistics";

export interface Summary {
  /** The unsure runs are among the wrong ones. */
  counts: Record<Outcome | "repaired" | "unsure", number>;
  score: number | null;
  /** With the unsure runs as passes. */
  scoreAtMost: number | null;
  /** From the low end of `score`'s to the high end of `scoreAtMost`'s. */
  interval: [number, number] | null;
  /** The mean share of a case's checks that passed. */
  checkScore: number | null;
  /** Runs of which the user's mark decides the outcome, or a check. Missing where there are none. */
  marked?: number;
  /** Runs of cases that are among its examples, which are in no count but that of errors. Missing where there are none. */
  seen?: number;
  checks: Record<string, { pass: number; total: number }>;
  tokens: Tokens;
  ms: number;
  /** Less than `ms` where runs were made side by side, or shared a reply. */
  waitedMs: number;
  /** These leave out runs that ended in an error. */
  tokensPerRun: number | null;
  scorePerThousandTokens: number | null;
  medianMs: number | null;
  p95Ms: number | null;
  /** Runs in which a reply was sent back; `counts.repaired` of them became valid. */
  repairsTried: number;
  /** Cases that passed in some repeats and not in others. */
  flaky: string[];
  /** The share of the cases that passed in every repeat. Missing without repeats. */
  passedEveryTime?: number;
  failedCalls: FailedCalls[];
}

export interface Comparison {
  fixed: string[];
  broke: string[];
  /** The mean change in pass rate, over the cases that both sides scored. */
  difference: number | null;
  /** With the unsure runs taken against the side that leads. */
  p: number | null;
  pAdjusted: number | null;
  /** Where there is no verdict, and marks on the unsure replies could give one: how many those are. */
  toMark?: number;
}

const isFlaky = (runs: readonly Result[]): boolean => runs.some(isPass) && !runs.every(isPass);

/** A run with no check counts by its outcome. */
const shareOfChecks = ({ checks, outcome }: Result): number =>
  checks.length === 0 ? Number(outcome === "pass") : checks.filter(({ pass }) => pass).length / checks.length;

export const summarise = memo((results: readonly Result[]): Summary => {
  const counts = { pass: 0, wrong: 0, invalid: 0, error: 0, repaired: 0, unsure: 0, unchecked: 0 };
  const checks: Summary["checks"] = {};
  const [times, replied, counted]: [number[], Tokens[], Tokens[]] = [[], [], []];
  let [ms, waitedMs, repairsTried, marked, seen] = [0, 0, 0, 0, 0];
  function count(result: Result): void {
    counts[result.outcome]++;
    if (result.repaired) counts.repaired++;
    if (result.repairs > 0 && result.outcome !== "error") repairsTried++;
    if (result.unsure) counts.unsure++;
    if (result.mark || result.checks.some(({ mark }) => mark)) marked++;
    for (const { key, pass } of result.checks) {
      const tally = (checks[key] ??= { pass: 0, total: 0 });
      tally.total++;
      if (pass) tally.pass++;
    }
  }
  // In one pass, since the page does this again and again during a large bench.
  for (const result of results) {
    const { outcome, tokens } = result;
    ms += result.ms;
    waitedMs += result.waitedMs ?? result.ms;
    if (isMemorised(result)) seen++;
    else count(result);
    // A run that got no reply used no tokens that anyone counted; it should not make the others' sum unknown.
    const gotReply =
      outcome !== "error" &&
      !result.findings.some(({ code }) => code === "context-overflow" || code === "engine-rejected-call");
    if (gotReply) replied.push(tokens);
    if (gotReply || tokens.prompt !== null) counted.push(tokens);
    if (outcome !== "error") times.push(result.ms);
  }
  const cases = casesIn(results);
  const meanOf = (valueOf: Parameters<typeof shareOf>[1]) =>
    mean(cases.map((rows) => totalOf(rows, (runs) => shareOf(runs, valueOf)) / rows.length));
  const score = cases.length > 0 ? meanOf(isPass) : null;
  const atMost = counts.unsure > 0 ? meanOf((result) => isPass(result) || result.unsure) : (score ?? 0);
  // Repeats of a case share its difficulty, and so do cases with one input. Counting each would overstate our certainty.
  const sizes = new Map<string, number>();
  for (const [runs] of cases) sizes.set(askedBy(runs!), (sizes.get(askedBy(runs!)) ?? 0) + 1);
  const inputs = effectiveCount([...sizes.values()]);
  const { prompt, completion } = sumTokens(replied);
  const tokensPerRun = prompt === null || completion === null ? null : (prompt + completion) / replied.length;
  return {
    counts,
    score,
    scoreAtMost: score === null ? null : atMost,
    interval: score === null ? null : [wilson(score, inputs)[0], wilson(atMost, inputs)[1]],
    checkScore: score === null ? null : meanOf(shareOfChecks),
    ...(marked > 0 && { marked }),
    ...(seen > 0 && { seen }),
    checks,
    tokens: sumTokens(counted),
    ms,
    waitedMs: Math.round(waitedMs),
    tokensPerRun,
    scorePerThousandTokens: score === null || !tokensPerRun ? null : (1000 * score) / tokensPerRun,
    medianMs: quantile(times, 0.5),
    p95Ms: quantile(times, 0.95),
    repairsTried,
    flaky: cases.filter((rows) => rows.some(isFlaky)).flatMap((rows) => rows.filter(isFlaky).map(([run]) => run!.case)),
    ...(cases.length > 0 &&
      results.some(({ repeat }) => repeat > 1) && {
        passedEveryTime: mean(cases.map((rows) => Number(rows.flat().every(isPass)))),
      }),
    failedCalls: countFailedCalls(results),
  };
});

/** How many cases are scored, by what a pass would say of them. Marks are left aside, since they are about single replies. */
export const casesByPassKind = memo((results: readonly Result[]): Record<PassKind, number> => {
  const counts = { pass: 0, noFault: 0, valid: 0 };
  for (const result of results)
    if (isCounted(result) && !result.mark && result.repeat === 1) counts[passKindOf(result)]++;
  return counts;
});

/** What a pass says in most of these variants' cases. */
export function passKindOfAll(variants: readonly { results: readonly Result[] }[]): PassKind | undefined {
  const countOf = (kind: PassKind) => sum(variants.map(({ results }) => casesByPassKind(results)[kind]));
  return PASS_KINDS.filter(countOf).toSorted((a, b) => countOf(b) - countOf(a))[0];
}

type Pair = readonly [before: readonly Result[], after: readonly Result[]];

const testOf = memo(({ changes, toMark }: ReturnType<typeof pairedRuns>) => {
  const telling = changes.filter(isTelling);
  const inputs = groupsOf(telling, ({ asked }) => asked);
  function pOf(reading: "atWorst" | "atBest"): number {
    const amounts = DIRECTIONS.map((way) => inputs.map((own) => totalOf(own, (change) => change[reading][way])));
    return Math.min(1, ...amounts.filter((each) => sum(each) > 0).map(signFlipTest));
  }
  // A case that a mark could undo is neither fixed nor broken yet.
  const idsOf = (way: Direction) => telling.filter(({ atWorst }) => atWorst[way] > 1e-9).map(({ id }) => id);
  const p = changes.length > 0 ? pOf("atWorst") : null;
  const difference = p === null ? null : mean(changes.map(({ by }) => by));
  return {
    fixed: idsOf("better"),
    broke: idsOf("worse"),
    difference,
    p,
    toMark,
    pAtBest: toMark > 0 ? pOf("atBest") : (p ?? 1),
  };
});

/** Compares each pair case by case, and corrects for their number. */
export function comparePairs(pairs: readonly Pair[]): Comparison[] {
  const tested = pairs.map((pair) => testOf(pairedRuns(...pair)));
  const paired = tested.filter(({ p }) => p !== null);
  const [adjusted, atBest] = [holm(paired.map(({ p }) => p!)), holm(paired.map(({ pAtBest }) => pAtBest))];
  return tested.map(({ fixed, broke, difference, p, toMark }) => {
    if (p === null) return { fixed, broke, difference, p, pAdjusted: null };
    const [pAdjusted, pAtBest] = [adjusted.shift()!, atBest.shift()!];
    const isOpen = toMark > 0 && pAtBest < SIGNIFICANCE && pAdjusted >= SIGNIFICANCE;
    return { fixed, broke, difference, p, pAdjusted, ...(isOpen && { toMark }) };
  });
}

export const compare = (baseline: readonly Result[], others: readonly (readonly Result[])[]): Comparison[] =>
  comparePairs(others.map((results) => [baseline, results]));

export const SIGNIFICANCE = 0.05;

/** The usual test. There is no verdict of "the same": a test that finds no difference has had too few cases to tell. */
export function verdictOf({ pAdjusted, difference }: Comparison): "better" | "worse" | "unclear" {
  if (pAdjusted === null || difference === null || pAdjusted >= SIGNIFICANCE) return "unclear";
  return difference > 0 ? "better" : "worse";
}

/** Whether the checks show something that the pass rate does not. */
export const hasPartialCredit = <Scores extends Pick<Summary, "score" | "checkScore">>(
  scores: Scores,
): scores is Scores & { checkScore: number } => Math.abs((scores.checkScore ?? 0) - (scores.score ?? 0)) >= 0.005;

export type CountColumn = keyof Summary["counts"];

/** As people are shown them, with the unsure runs apart from the wrong ones. */
export const shownCounts = (counts: Summary["counts"]) => ({ ...counts, wrong: counts.wrong - counts.unsure });

export const countColumns = (all: readonly Pick<Summary, "counts">[]): CountColumn[] =>
  (["pass", "unsure", "wrong", "invalid", "unchecked", "error", "repaired"] as const).filter(
    (column) => (column !== "unsure" && column !== "unchecked") || all.some(({ counts }) => counts[column] > 0),
  );
