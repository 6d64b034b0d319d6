// The table of steps. An entry has its diagnosis, its edit and its words, so a new step is one entry.
import { groupsOf } from "../cases/copies";
import type { Case } from "../cases/task";
import type { LabView } from "../lab/read-lab";
import { variantHash, type Variant } from "../lab/variant";
import { isCounted, isPass } from "../score/changes";
import type { Result } from "../score/score";
import { CONTENT_STEPS } from "./content-steps";
import { LABEL_STEP } from "./label-step";
import { REPLY_STEPS } from "./reply-steps";
import type { CaseRun, Diagnosis, Situation, Step } from "./step";
import { TOOL_STEPS } from "./tool-steps";

/** Of two that are worth the same, the earlier comes first. */
const TABLE = { labels: LABEL_STEP, ...REPLY_STEPS, ...TOOL_STEPS, ...CONTENT_STEPS };

export type StepKind = keyof typeof TABLE;
export const STEPS = TABLE as Record<StepKind, Step<unknown>>;

/** Improve takes those that need no word from the user, and can raise a score. */
export function isAutomatic(kind: StepKind): boolean {
  const { weight, en } = STEPS[kind];
  return weight > 0 && en.variantName !== undefined && !en.asks;
}

export interface Suggestion extends Diagnosis<unknown> {
  kind: StepKind;
  variant: Variant;
  /** How many cases the diagnosis read. */
  total: number;
  /** What one click makes of the variant. Missing where the step needs the user, or the model. */
  derived?: Variant;
}

export function caseRuns(cases: readonly Case[], results: readonly Result[]): CaseRun[] {
  const repeats = groupsOf(results.filter(isCounted), (result) => result.case);
  const byCase = new Map(repeats.map((own) => [own[0]!.case, own.find((result) => !isPass(result)) ?? own[0]!]));
  return cases.flatMap((each) => (byCase.has(each.id) ? { case: each, result: byCase.get(each.id)! } : []));
}

export const failuresAmong = (runs: readonly CaseRun[]): CaseRun[] => runs.filter(({ result }) => !isPass(result));

/** Of the lab's cases, it holds only `cases`. */
export function situationOf(
  lab: LabView,
  variant: Variant,
  cases: readonly Case[],
  results: readonly Result[],
): Situation {
  const runs = caseRuns(cases, results);
  return {
    variant,
    cases,
    runs,
    failures: failuresAmong(runs),
    unchecked: new Set(results.flatMap((result) => (result.outcome === "unchecked" && !result.seen ? result.case : [])))
      .size,
    listedLabels: lab.manifest?.answers.labels ?? [],
    unusedColumns: lab.cases.columns?.unused ?? [],
  };
}

/** The steps that apply, the best first. One that would change nothing is left out. */
export function suggestionsFor(situation: Situation): Suggestion[] {
  const { variant, runs } = situation;
  const worthOf = ({ kind, reach, runs: shown }: Suggestion) => STEPS[kind].weight * (reach ?? shown.length);
  return (Object.keys(STEPS) as StepKind[])
    .flatMap((kind): Suggestion[] => {
      const step = STEPS[kind];
      const found = step.diagnose(situation);
      if (!found) return [];
      const derived = step.en.asks ? undefined : step.edit?.(variant, found.facts, "");
      const isIdle = derived !== undefined && variantHash(derived) === variantHash(variant);
      return isIdle ? [] : [{ total: runs.length, ...found, kind, variant, derived }];
    })
    .toSorted((a, b) => worthOf(b) - worthOf(a));
}
