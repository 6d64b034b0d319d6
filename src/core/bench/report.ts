import type { Problem, ProblemCode } from "../base/problem";
import type { Case } from "../cases/task";
import type { Settings } from "../lab/manifest";
import type { Finding, FindingCode } from "../run/findings/finding";
import { doubtfulPasses } from "../score/doubtful";
import type { Result } from "../score/score";
import { decisionOf } from "../score/stopping";
import { compare, summarise, type Comparison, type Decision, type Summary } from "../score/summary";
import type { Entrant } from "./cells";
import type { JudgeFacts, LabFacts } from "./facts";
import { compareBothWays, type Axes, type CrossComparisons } from "./model-axis";

export const REPORT_VERSION = 1;

export interface VariantResults {
  name: string;
  engine: string;
  model: string;
  settings: Settings;
  axes?: Axes;
  /** From the page only: the variant or its model has changed since these runs. */
  stale?: true;
  /** Cases with no run at all, because the bench was stopped. */
  casesNotRun: number;
  results: readonly Result[];
  /** Against the baseline, in a bench that may stop early. */
  decision?: Decision;
}

export const countNotRun = (cases: readonly Case[], results: readonly Result[]): number =>
  cases.length - new Set(results.map((result) => result.case)).size;

export const resultsOf = (
  { variant, target, axes }: Entrant,
  cases: readonly Case[],
  results: readonly Result[],
): VariantResults => ({
  name: variant.name,
  engine: target.engine.label,
  model: target.model,
  settings: variant.settings,
  ...(axes && { axes }),
  casesNotRun: countNotRun(cases, results),
  results,
});

/** Gives each its verdict against the first, by the rule for a bench that may stop early. */
export const withDecisions = (
  all: readonly VariantResults[],
  cases: readonly Case[],
  repeats: number,
): VariantResults[] =>
  all.map((each, index) => {
    if (index === 0) return each;
    const [baseline, contest] = [all[0]!.results, { cases, repeats, variants: all.length - 1 }];
    return { ...each, decision: decisionOf(baseline, each.results, compare(baseline, [each.results])[0]!, contest) };
  });

export interface ReportedResult extends Omit<
  Result,
  "findings" | "error" | "warnings" | "isUnscored" | "judge" | "waitedMs"
> {
  findings: { code: FindingCode; step: number; message: string }[];
  error?: { code: ProblemCode; message: string };
}

export interface ReportedVariant extends Omit<VariantResults, "results" | "decision">, Summary, CrossComparisons {
  /** How many runs had each finding. */
  findings: Partial<Record<FindingCode, number>>;
  warnings: { code: ProblemCode; message: string }[];
  versusBaseline?: Comparison;
  results: ReportedResult[];
}

/** A public contract: add to it, and rename nothing. */
export interface Report {
  version: typeof REPORT_VERSION;
  lab: string;
  /** The score of the best constant answer. */
  floor: number | null;
  /** Where a score rests on one. */
  judge?: JudgeFacts;
  variants: ReportedVariant[];
}

export interface Wording {
  problem: (problem: Problem) => string;
  finding: (finding: Finding) => string;
}

export function countFindings(results: readonly Result[]): Partial<Record<FindingCode, number>> {
  const counts: Partial<Record<FindingCode, number>> = {};
  for (const { findings } of results) {
    if (findings.length === 0) continue;
    for (const code of new Set(findings.map((finding) => finding.code))) counts[code] = (counts[code] ?? 0) + 1;
  }
  return counts;
}

export const warningsOf = (results: readonly Pick<Result, "warnings">[]): Problem[] => [
  ...new Map(
    results.flatMap(({ warnings }) => warnings.map((problem) => [JSON.stringify(problem), problem] as const)),
  ).values(),
];

/** The first variant is the baseline. */
export function buildReport(
  lab: string,
  variants: readonly VariantResults[],
  { floor, judge }: LabFacts,
  wording: Wording,
): Report {
  const worded = (problem: Problem) => ({ code: problem.code, message: wording.problem(problem) });
  const [baseline = [], ...others] = variants.map(({ results }) => results);
  const comparisons = compare(baseline, others);
  const crossed = compareBothWays(variants);
  return {
    version: REPORT_VERSION,
    lab,
    floor: floor?.score ?? null,
    ...(judge && { judge }),
    variants: variants.map(({ results, decision, ...identity }, index) => ({
      ...identity,
      ...summarise(results),
      findings: countFindings(results),
      warnings: [...warningsOf(results), ...doubtfulPasses(identity.name, results)].map(worded),
      ...(index > 0 && { versusBaseline: { ...comparisons[index - 1]!, ...decision } }),
      ...crossed[index],
      results: results.map(
        ({ findings, error, warnings: _w, isUnscored: _u, judge: _j, waitedMs: _ms, ...result }) => ({
          ...result,
          findings: findings.map((finding) => ({
            code: finding.code,
            step: finding.step,
            message: wording.finding(finding),
          })),
          ...(error && { error: worded(error) }),
        }),
      ),
    })),
  };
}
