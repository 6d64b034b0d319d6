// What a bench comes to. The screen, the notebook, the command and every export draw this, and do no statistics.
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import type { Axes } from "../bench/model-axis";
import { withoutCopies } from "../cases/copies";
import { hasNoCheck, type Case } from "../cases/task";
import { NO_RULES, type Rules } from "../checks/compare";
import type { CheckVerdict } from "../checks/definition";
import type { Settings } from "../lab/manifest";
import { namedFaults, NO_OPINIONS, type Opinions } from "../marks/opinions";
import type { FindingCode } from "../run/findings/finding";
import { agreementOf, type Agreement } from "../score/agreement";
import { askedBy } from "../score/changes";
import { floorOf, type Floor } from "../score/floor";
import { leaksAmong, withoutLeaks } from "../score/leaks";
import { lookupOf } from "../score/lookup";
import type { Result } from "../score/score";
import type { Side } from "../score/stopping";
import { summarise, type Summary } from "../score/summary";
import { isCompared, variantName, verdictsOf, type VerdictRule, type Verdicts, type Versus } from "./rule";

/** The `engine` of a program whose calls to a model were not seen. Its `model` is then "?". */
export const UNSEEN_ENGINE = "program";

export interface VariantResults extends Side {
  name: string;
  engine: string;
  model: string;
  settings: Settings;
  axes?: Axes;
  /** It is the user's own program, and `settings` say nothing of it. */
  program?: true;
  /** From the page only: the variant, its model or its judge has changed since these runs. */
  stale?: true;
  /** Cases with no run at all, because the bench was stopped. */
  casesNotRun: number;
}

export interface BenchRuns {
  variants: readonly VariantResults[];
  /** What the judge of this series said about a marked reply. */
  verdictOn?: (question: string, series: string) => CheckVerdict | undefined;
}

export interface ReportedVariant extends VariantResults, Summary, Verdicts {
  faults: FaultCount[];
}

export type JudgeFacts = Agreement & { engine: string; model: string };

export interface Report {
  title: string;
  rule: VerdictRule;
  /** The baseline comes first. */
  variants: ReportedVariant[];
  /** The best constant answer. */
  floor: Floor | null;
  /** The score of copying the answer of the most similar other case. */
  lookup: number | null;
  compare: Rules;
  opinions: Opinions;
  /** Where a score rests on one. */
  judge?: JudgeFacts;
}

/** Nothing waits for the cases that are among its `examples`. */
export function countNotRun(
  cases: readonly Case[],
  results: readonly Result[],
  examples?: ReadonlySet<string>,
): number {
  const done = new Set(examples);
  for (const result of results) done.add(result.case);
  return cases.length - done.size;
}

/** How many runs had each finding. */
export const countFindings = memo((results: readonly Result[]): Partial<Record<FindingCode, number>> => {
  const counts: Partial<Record<FindingCode, number>> = {};
  for (const { findings } of results) {
    if (findings.length === 0) continue;
    for (const code of new Set(findings.map((finding) => finding.code))) counts[code] = (counts[code] ?? 0) + 1;
  }
  return counts;
});

export interface FaultCount {
  fault: string;
  count: number;
}

/** In how many cases the user has named each fault, the commonest first. Copies of a case count once. */
export function countFaults({ results, unscored = [] }: Side, opinions: Opinions): FaultCount[] {
  const cases = new Map<string, Set<string>>();
  for (const result of opinions.faults.size > 0 ? [...results, ...unscored] : [])
    for (const fault of namedFaults(opinions, askedBy([result]), result).faults)
      cases.set(fault, (cases.get(fault) ?? new Set<string>()).add(askedBy([result])));
  return [...cases].map(([fault, { size }]) => ({ fault, count: size })).toSorted((a, b) => b.count - a.count);
}

export const warningsOf = (results: readonly Pick<Result, "warnings">[]): Problem[] => [
  ...new Map(
    results.flatMap(({ warnings }) => warnings.map((problem) => [JSON.stringify(problem), problem] as const)),
  ).values(),
];

export const lastJudge = memo((results: readonly Result[]) => results.findLast((result) => result.judge)?.judge);

function judgeFacts(cases: readonly Case[], { variants, verdictOn }: BenchRuns): JudgeFacts | undefined {
  const judge = variants.map(({ results }) => lastJudge(results)).findLast(Boolean);
  if (!judge) return undefined;
  const agreement = agreementOf(cases, (question) => verdictOn?.(question, judge.series));
  return { engine: judge.engine, model: judge.model, ...agreement };
}

const checkedAmong = memo((cases: readonly Case[]) => cases.filter((each) => !hasNoCheck(each)));

const hasBareMark = memo((results: readonly Result[]) =>
  results.some(({ mark, checks }) => mark && checks.length === 0),
);

/** On the cases that the scores are about. Nobody knows how the user would mark a constant answer. */
function floorUnder(variants: readonly VariantResults[], cases: readonly Case[]): Floor | null {
  if (variants.length === 0 || variants.some(({ results }) => hasBareMark(results))) return null;
  const hasUnchecked = variants.some(({ results }) => summarise(results).counts.unchecked > 0);
  return floorOf(withoutCopies(hasUnchecked ? checkedAmong(cases) : cases));
}

/** The only maker of a report. */
export function reportOf(
  { title, cases, opinions = NO_OPINIONS }: { title: string; cases: readonly Case[]; opinions?: Opinions },
  runs: BenchRuns,
  rule: VerdictRule,
): Report {
  const isBaseline = (each: VariantResults) => Number(variantName(each) === rule.baseline);
  const leaks = leaksAmong(runs.variants.map(({ results }) => results));
  const variants = runs.variants
    .map((each) => ({ ...each, results: withoutLeaks(each.results, leaks) }))
    .toSorted((a, b) => isBaseline(b) - isBaseline(a));
  const verdicts = verdictsOf(variants, rule, { cases, opinions });
  return {
    title,
    rule,
    variants: variants.map((each, index) => ({
      ...each,
      ...summarise(each.results),
      ...verdicts[index],
      faults: countFaults(each, opinions),
    })),
    floor: floorUnder(variants, cases),
    lookup: variants.length > 0 ? lookupOf(cases) : null,
    compare: cases[0]?.compare ?? NO_RULES,
    opinions,
    judge: judgeFacts(cases, runs),
  };
}

/** Against the baseline, on the same model. */
export const versusOf = ({ axes, versusBaseline, versusFirstVariant }: ReportedVariant): Versus | undefined =>
  axes ? versusFirstVariant : versusBaseline;

/** Those that are shown. Among several models, they are the ones in which only the variant or only the model differs. */
export const comparisonsOf = ({ axes, versusBaseline, versusFirstVariant, versusFirstModel }: ReportedVariant) =>
  (axes ? [versusFirstVariant, versusFirstModel] : [versusBaseline]).filter(isCompared);
