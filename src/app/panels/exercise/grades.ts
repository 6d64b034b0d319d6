// The class's grades, derived from the hand-ins, the lab as it is now and its stored runs.
import { hash } from "../../../core/base/text";
import { identityOf } from "../../../core/bench/identity";
import { NO_MODELS } from "../../../core/bench/model-axis";
import type { Answer } from "../../../core/grading/answers";
import { gradeOf, type Grade } from "../../../core/grading/grades";
import { judgeNow, wishesOf } from "../../../core/job/standings";
import { chooseTarget } from "../../../core/job/targets";
import { freshTally } from "../../../core/report/standings";
import { useClassroom, useLab, useResults } from "../../parts/session";
import { useEngines } from "../../parts/targets";
import { answersIn } from "../../state/library/grading";
import { usePreferences, useWords } from "../../ui/page-hooks";

export interface GradeRow extends Grade {
  /** The learner's name, or what stands for it. */
  label: string;
  answer?: Answer;
}

export function useRows(): GradeRow[] {
  const t = useWords();
  const exercise = useLab();
  const { received, inspections, hidesNames } = useClassroom();
  const { results } = useResults();
  const repeats = usePreferences((state) => state.repeats);
  const { manifest, cases } = exercise.view;
  const engines = useEngines(wishesOf(exercise.view, NO_MODELS));
  const reading = { cases: cases.cases, repeats, judge: judgeNow(exercise.view, NO_MODELS, engines) };
  const rows = answersIn(exercise, received).map(({ value: answer, problem }, at): GradeRow => {
    const each = received[at]!;
    const target = answer && chooseTarget(engines, { by: answer.variant.name, lab: answer.variant.settings }).value;
    const origin = { ...(target && identityOf(target)), variantHash: answer?.hash };
    const tally = answer && freshTally(results, origin, reading);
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
