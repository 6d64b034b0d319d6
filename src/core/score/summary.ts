import { memo } from "../base/memo";
import { countFailedCalls, type FailedCalls } from "./failed-calls";
import { leaksAmong } from "./leaks";
import { sumTokens, type Outcome, type Result, type Tokens } from "./score";
import { holm, mean, quantile, signFlipTest, wilson } from "./statistics";

export interface Summary {
  counts: Record<Outcome | "repaired", number>;
  score: number | null;
  interval: [number, number] | null;
  /** The mean share of a case's checks that passed. */
  checkScore: number | null;
  /** Runs whose outcome the user's mark decides. Missing where there are none. */
  marked?: number;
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
  failedCalls: FailedCalls[];
}

export interface Comparison {
  fixed: string[];
  broke: string[];
  /** The mean change in pass rate, over the cases that both sides scored. */
  difference: number | null;
  p: number | null;
  pAdjusted: number | null;
}

/** Each case's mean over its scored runs. A case with only errors has none. */
function meansByCase(results: readonly Result[], valueOf: (result: Result) => number): Map<string, number> {
  const rates = new Map<string, number>();
  const runs = new Map<string, number>();
  for (const result of results) {
    const { case: id, outcome } = result;
    if (outcome === "error") continue;
    if (rates.has(id)) runs.set(id, (runs.get(id) ?? 1) + 1);
    rates.set(id, (rates.get(id) ?? 0) + valueOf(result));
  }
  for (const [id, count] of runs) rates.set(id, rates.get(id)! / count);
  return rates;
}

const passRates = memo((results: readonly Result[]) =>
  meansByCase(results, ({ outcome }) => Number(outcome === "pass")),
);

/** A run with no check counts by its outcome. */
const shareOfChecks = ({ checks, outcome }: Result): number =>
  checks.length === 0
    ? Number(outcome === "pass")
    : checks.reduce((sum, { pass }) => sum + Number(pass), 0) / checks.length;

export const summarise = memo((results: readonly Result[]): Summary => {
  const counts = { pass: 0, wrong: 0, invalid: 0, error: 0, repaired: 0 };
  const checks: Summary["checks"] = {};
  const [times, replied, counted]: [number[], Tokens[], Tokens[]] = [[], [], []];
  let [ms, waitedMs, repairsTried, marked] = [0, 0, 0, 0];
  // In one pass, since the page does this again and again during a large bench.
  for (const result of results) {
    const { outcome, tokens } = result;
    counts[outcome]++;
    ms += result.ms;
    waitedMs += result.waitedMs ?? result.ms;
    if (result.repaired) counts.repaired++;
    if (result.mark) marked++;
    for (const { key, pass } of result.checks) {
      const tally = (checks[key] ??= { pass: 0, total: 0 });
      tally.total++;
      if (pass) tally.pass++;
    }
    // A run that got no reply used no tokens that anyone counted; it should not make the others' sum unknown.
    const gotReply =
      outcome !== "error" &&
      !result.findings.some(({ code }) => code === "context-overflow" || code === "engine-rejected-call");
    if (gotReply) replied.push(tokens);
    if (gotReply || tokens.prompt !== null) counted.push(tokens);
    if (outcome === "error") continue;
    times.push(result.ms);
    if (result.repairs > 0) repairsTried++;
  }
  const byCase = passRates(results);
  const rates = [...byCase.values()];
  const score = rates.length > 0 ? mean(rates) : null;
  const { prompt, completion } = sumTokens(replied);
  const tokensPerRun = prompt === null || completion === null ? null : (prompt + completion) / replied.length;
  return {
    counts,
    score,
    // Repeats of a case share its difficulty, so counting runs would overstate our certainty.
    interval: score === null ? null : wilson(score, rates.length),
    checkScore: score === null ? null : mean([...meansByCase(results, shareOfChecks).values()]),
    ...(marked > 0 && { marked }),
    checks,
    tokens: sumTokens(counted),
    ms,
    waitedMs: Math.round(waitedMs),
    tokensPerRun,
    scorePerThousandTokens: score === null || !tokensPerRun ? null : (1000 * score) / tokensPerRun,
    medianMs: quantile(times, 0.5),
    p95Ms: quantile(times, 0.95),
    repairsTried,
    flaky: [...byCase.keys()].filter((_, at) => rates[at]! > 0 && rates[at]! < 1),
    failedCalls: countFailedCalls(results),
  };
});

const seenIn = (results: readonly Result[]): string[] => [
  ...new Set(results.filter(({ seen }) => seen).map((result) => result.case)),
];

type Pair = readonly [before: readonly Result[], after: readonly Result[]];

/** A case that only one side scored leaves the pair, and so does one that either was shown as an example, or that a leak decided. */
function testPair(later: readonly Result[], earlier: readonly Result[]) {
  const before = passRates(earlier);
  const seen = new Set([earlier, later].flatMap(seenIn));
  for (const leaked of leaksAmong([earlier, later]).keys()) seen.add(leaked.case);
  const [fixed, broke, changes]: [string[], string[], number[]] = [[], [], []];
  for (const [id, rate] of passRates(later)) {
    const by = rate - (before.get(id) ?? NaN);
    if (Number.isNaN(by) || seen.has(id)) continue;
    changes.push(by);
    if (by !== 0) (by > 0 ? fixed : broke).push(id);
  }
  const hasPairs = changes.length > 0;
  return { fixed, broke, difference: hasPairs ? mean(changes) : null, p: hasPairs ? signFlipTest(changes) : null };
}

/** One variant may be compared with several. */
const testAgainst = memo((later: readonly Result[]) => memo((earlier: readonly Result[]) => testPair(later, earlier)));

/** Compares each pair case by case, and corrects for their number. */
export function comparePairs(pairs: readonly Pair[]): Comparison[] {
  const tested = pairs.map(([earlier, later]) => testAgainst(later)(earlier));
  const adjusted = holm(tested.flatMap(({ p }) => p ?? []));
  return tested.map((pair) => ({ ...pair, pAdjusted: pair.p === null ? null : adjusted.shift()! }));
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
