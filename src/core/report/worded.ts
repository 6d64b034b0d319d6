// A report as other programs read it. This is a public contract: add to it, and rename nothing.
import type { Problem, ProblemCode } from "../base/problem";
import { namedFaults } from "../marks/opinions";
import type { Finding, FindingCode } from "../run/findings/finding";
import { askedBy } from "../score/changes";
import { doubtfulPasses } from "../score/doubtful";
import type { Preferred } from "../score/preferences";
import type { Result } from "../score/score";
import { countFindings, warningsOf, type JudgeFacts, type Report, type ReportedVariant } from "./report";
import { isByPreference, type Verdicts, type Versus } from "./rule";

export const REPORT_VERSION = 1;

export interface WordedResult extends Omit<
  Result,
  | "findings"
  | "error"
  | "warnings"
  | "isUnscored"
  | "readAs"
  | "judge"
  | "waitedMs"
  | "exchanged"
  | "heldBefore"
  | "hasWorkingCall"
  | "unmarkedHash"
  | "askedHash"
  | "hasOnlySharedChecks"
  | "unseen"
> {
  findings: { code: FindingCode; step: number; message: string }[];
  error?: { code: ProblemCode; message: string };
  /** Those that the user named in its reply. */
  faults?: readonly string[];
}

type WordedVersus = Omit<Versus, "verdict" | "isSequential" | "preferred"> & {
  verdict: "better" | "worse" | "undecided";
  /** The two send the same requests. */
  identical?: true;
  /** The verdict is that of `preferences`, and the other figures are the checks'. */
  byPreference?: true;
};

type WordedPreferred = Preferred["counts"] &
  Pick<Preferred, "choices"> & { variant: string; against: string; verdict: WordedVersus["verdict"] };

export interface WordedVariant
  extends
    Omit<ReportedVariant, "results" | "unscored" | "examples" | "sends" | keyof Verdicts>,
    Partial<Record<keyof Verdicts, WordedVersus>> {
  findings: ReturnType<typeof countFindings>;
  warnings: { code: ProblemCode; message: string }[];
  results: WordedResult[];
}

export interface WordedStep {
  variant: string;
  step: string;
  /** What the runs show, and why the step helps. */
  message: string;
  why: string;
  /** The failing cases that it is about. */
  cases: readonly string[];
  /** A line for each part that it would add or remove. None where it needs the user. */
  changes: string[];
}

export interface WordedReport {
  version: typeof REPORT_VERSION;
  lab: string;
  floor: number | null;
  lookup: number | null;
  nextStep?: WordedStep;
  judge?: JudgeFacts;
  /** Missing until the user has chosen between two replies. */
  preferences?: WordedPreferred[];
  variants: WordedVariant[];
}

export interface Wording {
  problem: (problem: Problem) => string;
  finding: (finding: Finding) => string;
}

function wordedVersus(versus: Versus | undefined): WordedVersus | undefined {
  if (!versus) return undefined;
  const { verdict, isSequential: _, preferred: _p, isEarlier: _e, ...figures } = versus;
  if (verdict === "identical") return { ...figures, verdict: "undecided", identical: true };
  return {
    ...figures,
    verdict: verdict === "unclear" ? "undecided" : verdict,
    ...(isByPreference(versus) && { byPreference: true }),
  };
}

const wordedPreferences = ({ name: variant, versusBaseline, versusFirstVariant, versusFirstModel }: ReportedVariant) =>
  [...new Set([versusBaseline, versusFirstVariant, versusFirstModel])].flatMap((versus): WordedPreferred[] => {
    if (!versus?.preferred) return [];
    const { verdict, counts, choices } = versus.preferred;
    return [
      { variant, against: versus.against, verdict: verdict === "unclear" ? "undecided" : verdict, ...counts, choices },
    ];
  });

const wordedProblem = (problem: Problem, wording: Wording) => ({
  code: problem.code,
  message: wording.problem(problem),
});

export const wordedResult = (
  {
    findings,
    error,
    warnings: _w,
    isUnscored: _u,
    readAs: _r,
    judge: _j,
    waitedMs: _ms,
    exchanged: _x,
    heldBefore: _b,
    hasWorkingCall: _h,
    unmarkedHash: _m,
    askedHash: _a,
    hasOnlySharedChecks: _o,
    unseen: _c,
    ...result
  }: Result,
  wording: Wording,
): WordedResult => ({
  ...result,
  findings: findings.map((finding) => ({
    code: finding.code,
    step: finding.step,
    message: wording.finding(finding),
  })),
  ...(error && { error: wordedProblem(error, wording) }),
});

export function wordedReport(report: Report, wording: Wording, nextStep?: WordedStep): WordedReport {
  const { title, floor, lookup, judge, variants, opinions } = report;
  function withFaults(result: Result): WordedResult {
    const { faults } = namedFaults(opinions, askedBy([result]), result);
    return { ...wordedResult(result, wording), ...(faults.length > 0 && { faults }) };
  }
  const preferences = variants.flatMap(wordedPreferences);
  return {
    version: REPORT_VERSION,
    lab: title,
    floor: floor?.score ?? null,
    lookup,
    nextStep,
    judge,
    ...(preferences.length > 0 && { preferences }),
    variants: variants.map(
      ({
        results,
        unscored: _u,
        examples: _e,
        sends: _s,
        versusBaseline,
        versusFirstVariant,
        versusFirstModel,
        ...variant
      }) => ({
        ...variant,
        findings: countFindings(results),
        warnings: [...warningsOf(results), ...doubtfulPasses(variant.name, results)].map((warning) =>
          wordedProblem(warning, wording),
        ),
        versusBaseline: wordedVersus(versusBaseline),
        versusFirstVariant: wordedVersus(versusFirstVariant),
        versusFirstModel: wordedVersus(versusFirstModel),
        results: results.map(withFaults),
      }),
    ),
  };
}
