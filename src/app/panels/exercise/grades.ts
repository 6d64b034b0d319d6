// The class's grades, derived from the hand-ins, the lab as it is now and its stored runs.
import { hash } from "../../../core/base/text";
import { targetOrigin } from "../../../core/bench/results";
import { freshTally } from "../../../core/bench/standings";
import type { Answer } from "../../../core/grading/answers";
import { gradeOf, type Grade } from "../../../core/grading/grades";
import { useClassroom, useLab, useResults, useSession } from "../../parts/session";
import { useEngineStatuses } from "../../parts/targets";
import { answersIn } from "../../state/library/grading";
import { usePreferences, useWords } from "../../ui/page-hooks";

export interface GradeRow extends Grade {
  /** The learner's name, or what stands for it. */
  label: string;
  answer?: Answer;
}

export function useRows(): GradeRow[] {
  const t = useWords();
  const { targets } = useSession();
  const exercise = useLab();
  const { received, inspections, hidesNames } = useClassroom();
  const { results } = useResults();
  const repeats = usePreferences((state) => state.repeats);
  const { manifest, variants, cases } = exercise.view;
  const statuses = useEngineStatuses(variants.map(({ spec }) => spec.settings));
  const rows = answersIn(exercise, received).map(({ value: answer, problem }, at): GradeRow => {
    const each = received[at]!;
    const target = answer && targets.among(statuses, answer.variant.settings, answer.variant.name).value;
    const origin = { ...(target && targetOrigin(target)), variantHash: answer?.hash };
    const tally = answer && freshTally(results, origin, cases.cases, repeats);
    const found = answer
      ? { ...inspections.get(answer.hash), results: tally?.results, ranOn: tally?.scored[0] }
      : { problem };
    const grade = gradeOf(each, found, manifest?.goal ?? null, cases.cases.length * repeats);
    return { ...grade, label: each.name, answer };
  });
  if (!hidesNames) return rows.toSorted((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true }));
  // The order of the alphabet would give the names away.
  return rows
    .toSorted((a, b) => hash(a.label).localeCompare(hash(b.label)))
    .map((row, at) => ({ ...row, label: t.exercise.learnerNumber(at + 1) }));
}
