// What to do after a bench: the steps that apply to its best variant, and that the lab has not taken yet.
import { memo } from "../base/memo";
import { groupsOf } from "../cases/copies";
import type { Case } from "../cases/task";
import type { Engine } from "../engines/engine";
import { DIALECTS } from "../engines/dialects";
import type { LabView } from "../lab/read-lab";
import { variantHash, type Variant } from "../lab/variant";
import { namedFaults } from "../marks/opinions";
import { versusOf, type Report, type ReportedVariant } from "../report/report";
import { isByPreference, variantName } from "../report/rule";
import { seenCases } from "../run/conversation";
import { commonCause } from "../score/common-cause";
import type { Result } from "../score/score";
import { drawOrder } from "../score/stopping";
import type { CaseRun, Situation } from "./step";
import { situationOf, STEPS, suggestionsFor, type Suggestion } from "./steps";

/** Scores may be of different cases, so variants are ranked by what they gain on those that the baseline ran too. */
function gainOf(each: ReportedVariant, baseline: ReportedVariant): number {
  const versus = each.versusBaseline ?? versusOf(each);
  if (versus && isByPreference(versus)) return versus.verdict === "better" ? 1 : -1;
  return (baseline.stale ? null : versus?.difference) ?? (each.score ?? 0) - (baseline.score ?? 0);
}

/** Of equals, the later: it is the one that the user is working on. Among several models, those of the first. */
export function leaderOf({ variants }: Report, lab: LabView): ReportedVariant | undefined {
  const [baseline] = variants;
  const current = variants.filter(
    ({ stale, axes, program }) => !stale && !program && axes?.model === baseline!.axes?.model,
  );
  const placeOf = (each: ReportedVariant) => lab.variants.findIndex(({ spec }) => spec.name === variantName(each));
  const scored = current.filter(({ score }) => score !== null);
  return (scored.length > 0 ? scored : current.filter(({ faults }) => faults.length > 0))
    .toSorted((a, b) => gainOf(a, baseline!) - gainOf(b, baseline!) || placeOf(a) - placeOf(b))
    .at(-1);
}

/** The page diagnoses again at every key, and more cases would name the same step. */
const MOST_DIAGNOSED = 1000;
const sampledIds = memo(
  (cases: readonly Case[]) =>
    new Set(
      drawOrder(cases)
        .slice(0, MOST_DIAGNOSED)
        .map(({ id }) => id),
    ),
);

const runsOfSample = memo((results: readonly Result[], cases: readonly Case[]): readonly Result[] =>
  results.length <= MOST_DIAGNOSED ? results : results.filter((result) => sampledIds(cases).has(result.case)),
);

const FEWEST_WITH_FAULT = 2;
/** A bench that was stopped sooner had better be finished. */
const FEWEST_OF_UNFINISHED = 10;

/** Among all its replies, since one that nothing checks has been read all the same. */
function leadingFault(
  { faults: [first], results }: ReportedVariant,
  cases: readonly Case[],
  { opinions }: Report,
): Situation["fault"] {
  if (!first || first.count < FEWEST_WITH_FAULT) return undefined;
  const byId = new Map(cases.map((each) => [each.id, each]));
  const runs = results.flatMap((result) => (byId.has(result.case) ? { case: byId.get(result.case)!, result } : []));
  const hasIt = (run: CaseRun) => namedFaults(opinions, run.case.askedHash, run.result).faults.includes(first.fault);
  const casesOf = (some: readonly CaseRun[]) => groupsOf(some, (run) => run.case.id).map(([run]) => run!);
  return { name: first.fault, runs: casesOf(runs.filter(hasIt)), total: casesOf(runs).length };
}

/** The best first. None where a broken tool makes the score. With no score, only a fault that the user named leads anywhere. */
export function nextSteps(lab: LabView, report: Report, engine?: Pick<Engine, "api">): Suggestion[] {
  const leader = leaderOf(report, lab);
  const all = lab.variants.flatMap(({ read }) => read ?? []);
  const variant = leader && all.find((read) => read.variant.name === variantName(leader))?.variant;
  if (!leader || !variant || "failed" in (commonCause(runsOfSample(leader.results, lab.cases.cases)) ?? {})) return [];
  const isSure = report.variants.some((each) => versusOf(each)?.stoppedEarly);
  if (leader.casesNotRun > 0 && !isSure && leader.results.length < FEWEST_OF_UNFINISHED) return [];
  const { cases } = lab.cases;
  const situation = situationOf(lab, variant, cases, runsOfSample(leader.results, cases));
  const isWithExamples = (other: Variant) =>
    seenCases(other, cases).size > 0 && variantHash({ ...other, examples: variant.examples }) === variantHash(variant);
  const isTaken = ({ kind, derived }: Suggestion) =>
    all.some((read) =>
      kind === "examples" ? isWithExamples(read.variant) : derived && read.hash === variantHash(derived),
    );
  // One model that is sent the same words agrees with itself, whatever its settings.
  const readsAlike = (other: ReportedVariant) =>
    other.model === leader.model &&
    all.some(
      (read) =>
        read.variant.name === variantName(other) &&
        variantHash({ ...read.variant, settings: variant.settings }) === variantHash(variant),
    );
  // The user may find a better sentence, so that step stays, after all the others.
  const isAnswered = ({ kind, facts }: Suggestion) =>
    Number(all.some((read) => STEPS[kind].isIn?.(read.variant, facts)));
  return suggestionsFor({
    ...situation,
    rivals: report.variants
      .filter((other) => !other.stale && !other.program && !readsAlike(other))
      .map(({ results }) => runsOfSample(results, cases)),
    fault: leadingFault(leader, cases, report),
    canDecide: engine && DIALECTS[engine.api].continuesUnderSchema,
  })
    .filter((step) => !isTaken(step) && (leader.score !== null || step.kind === "writeRule"))
    .toSorted((a, b) => isAnswered(a) - isAnswered(b));
}
