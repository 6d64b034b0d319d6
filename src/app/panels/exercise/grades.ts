// The class's grades, derived from the hand-ins, the lab as it is now and its stored runs.
import { hash } from "../../../core/base/text";
import { NO_MODELS } from "../../../core/bench/model-axis";
import { storedGrades, type Grade } from "../../../core/grading/grades";
import { wishesOf } from "../../../core/job/stored-standings";
import { useClassroom, useLab, useResults } from "../../parts/session";
import { useEngines } from "../../parts/targets";
import { usePreferences, useWords } from "../../ui/page-hooks";

export interface GradeRow extends Grade {
  /** The learner's name, or what stands for it. */
  label: string;
}

export function useRows(): GradeRow[] {
  const t = useWords();
  const exercise = useLab();
  const { received, inspections, hidesNames } = useClassroom();
  const { results } = useResults();
  const repeats = usePreferences((state) => state.repeats);
  const engines = useEngines(wishesOf(exercise.view, NO_MODELS));
  const grades = storedGrades(exercise, received, { results, inspections }, engines, repeats);
  const rows = grades.map((grade) => ({ ...grade, label: grade.received.name }));
  if (!hidesNames) return rows.toSorted((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true }));
  // The order of the alphabet would give the names away.
  return rows
    .toSorted((a, b) => hash(a.label).localeCompare(hash(b.label)))
    .map((row, at) => ({ ...row, label: t.exercise.learnerNumber(at + 1) }));
}
