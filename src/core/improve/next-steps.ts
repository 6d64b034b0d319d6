// What to do after a bench: the steps that apply to its best variant, and that the lab has not taken yet.
import type { Engine } from "../engines/engine";
import { DIALECTS } from "../engines/dialects";
import type { LabView } from "../lab/read-lab";
import { variantHash, type Variant } from "../lab/variant";
import { namedFaults } from "../marks/opinions";
import { versusOf, type Report, type ReportedVariant } from "../report/report";
import { isByPreference, variantName } from "../report/rule";
import { seenCases } from "../run/conversation";
import { commonCause } from "../score/common-cause";
import type { CaseRun, Situation } from "./step";
import { situationOf, suggestionsFor, type Suggestion } from "./steps";

/** Scores may be of different cases, so variants are ranked by what they gain on those that the baseline ran too. */
function gainOf(each: ReportedVariant, baseline: ReportedVariant): number {
  const versus = each.versusBaseline ?? versusOf(each);
  if (versus && isByPreference(versus)) return versus.verdict === "better" ? 1 : -1;
  return (baseline.stale ? null : versus?.difference) ?? each.score! - (baseline.score ?? 0);
}

/** Of equals, the later: it is the one that the user is working on. Among several models, those of the first. */
export function leaderOf({ variants }: Report): ReportedVariant | undefined {
  const [baseline] = variants;
  return variants
    .filter(({ score, stale, axes }) => score !== null && !stale && axes?.model === baseline!.axes?.model)
    .toSorted((a, b) => gainOf(a, baseline!) - gainOf(b, baseline!))
    .at(-1);
}

const FEWEST_WITH_FAULT = 2;

function leadingFault(
  { faults: [first] }: ReportedVariant,
  runs: readonly CaseRun[],
  { opinions }: Report,
): Situation["fault"] {
  if (!first || first.count < FEWEST_WITH_FAULT) return undefined;
  const hasIt = (run: CaseRun) => namedFaults(opinions, run.case.askedHash, run.result).faults.includes(first.fault);
  return { name: first.fault, runs: runs.filter(hasIt) };
}

/** The best first. None where there is no score, or where that is the doing of a broken tool. */
export function nextSteps(lab: LabView, report: Report, engine?: Pick<Engine, "api">): Suggestion[] {
  const leader = leaderOf(report);
  const all = lab.variants.flatMap(({ read }) => read ?? []);
  const variant = leader && all.find((read) => read.variant.name === variantName(leader))?.variant;
  if (!leader || !variant || "failed" in (commonCause(leader.results) ?? {})) return [];
  const { cases } = lab.cases;
  const situation = situationOf(lab, variant, cases, leader.results);
  const isWithExamples = (other: Variant) =>
    seenCases(other, cases).size > 0 && variantHash({ ...other, examples: variant.examples }) === variantHash(variant);
  const isTaken = ({ kind, derived }: Suggestion) =>
    all.some((read) =>
      kind === "examples" ? isWithExamples(read.variant) : derived && read.hash === variantHash(derived),
    );
  return suggestionsFor({
    ...situation,
    rivals: report.variants
      .filter((other) => other !== leader && !other.stale && other.sends !== leader.sends)
      .map(({ results }) => results),
    fault: leadingFault(leader, situation.runs, report),
    canDecide: engine && DIALECTS[engine.api].continuesUnderSchema,
  }).filter((step) => !isTaken(step));
}
