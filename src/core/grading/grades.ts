// A class's grades: a row for each learner, and the cases that most of them fail.
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import { identityOf, sameOrigin, type Origin } from "../bench/identity";
import { NO_MODELS } from "../bench/model-axis";
import type { Results } from "../bench/results";
import type { Case } from "../cases/task";
import type { Received } from "../exchange/received";
import { judgeNow } from "../job/stored-standings";
import { chooseTarget, type Engines } from "../job/targets";
import { meetsGoal } from "../lab/goal";
import { csvOf } from "../report/csv";
import { freshTally } from "../report/standings";
import type { Wording } from "../report/worded";
import { isFailure, type Result } from "../score/score";
import { summarise, type Summary } from "../score/summary";
import { gradedVariants, type Exercise, type GradedVariant } from "./graded-variant";

export interface Grade extends Pick<Summary, "score" | "scoreAtMost" | "interval" | "counts"> {
  received: Received;
  /** Missing if the hand-in cannot be read. */
  graded?: GradedVariant;
  results: readonly Result[];
  /** Runs that were not made, or not scored. */
  missing: number;
  promptTokens: number | null;
  /** Null with no goal, and while runs are missing. */
  goalMet: boolean | null;
  ranOn?: { engine: string; model: string };
  problem?: Problem;
}

/** What is learnt of a variant on a model before it runs. With a problem, it is refused. */
export interface Inspection extends Origin {
  promptTokens?: number;
  problem?: Problem;
}

type Measure = (graded: GradedVariant) => { inspection?: Inspection; results?: readonly Result[] };

const NO_RESULTS: readonly Result[] = [];
const summaryOf = memo((results: readonly Result[]) => summarise(results));

export function gradesOf(exercise: Exercise, all: readonly Received[], repeats: number, measure: Measure): Grade[] {
  const { manifest, cases } = exercise.view;
  const goal = manifest?.goal ?? null;
  return gradedVariants(all, exercise).map(({ value: graded, problem: unread }, at) => {
    const { inspection, results = NO_RESULTS } = graded ? measure(graded) : {};
    const { promptTokens = null, problem = unread } = inspection ?? {};
    const { score, scoreAtMost, interval, counts } = summaryOf(results);
    const missing = cases.cases.length * repeats - results.length + counts.error;
    return {
      received: all[at]!,
      graded,
      results,
      score,
      scoreAtMost,
      interval,
      counts,
      missing,
      promptTokens,
      ranOn: inspection,
      goalMet: goal && !problem && meetsGoal(goal, { score, isWhole: missing === 0, promptTokens }),
      problem: problem ?? results.find(({ error }) => error)?.error,
    };
  });
}

/** The grades that a grading would give now, as far as what is stored tells. The latest inspection comes last. */
export function storedGrades(
  exercise: Exercise,
  all: readonly Received[],
  { results, inspections }: { results: Results; inspections: readonly Inspection[] },
  engines: Engines,
  repeats: number,
): Grade[] {
  const reading = { cases: exercise.view.cases.cases, repeats, judge: judgeNow(exercise.view, NO_MODELS, engines) };
  return gradesOf(exercise, all, repeats, ({ variant, hash }) => {
    const target = chooseTarget(engines, { by: variant.name, lab: variant.settings }).value;
    const origin = { ...(target && identityOf(target)), variantHash: hash };
    const tally = freshTally(results, origin, reading);
    const [first] = tally.scored;
    return {
      results: tally.results,
      inspection: inspections.findLast((each) => sameOrigin(each, first ?? origin)) ?? first,
    };
  });
}

export interface HardCase {
  case: Case;
  failed: number;
  /** The learners who have a scored run of it. */
  of: number;
}

/** Those that more than half of the class fails, the hardest first. */
export function hardCases(grades: readonly Grade[], cases: readonly Case[]): HardCase[] {
  const tallies = new Map(cases.map((each) => [each.id, { case: each, failed: 0, of: 0 }]));
  for (const { results } of grades) {
    const scored = results.filter(({ error }) => !error);
    const failed = new Set(scored.filter(isFailure).map((result) => result.case));
    for (const id of new Set(scored.map((result) => result.case))) {
      tallies.get(id)!.of++;
      tallies.get(id)!.failed += Number(failed.has(id));
    }
  }
  return [...tallies.values()]
    .filter(({ failed, of }) => 2 * failed > of)
    .toSorted((a, b) => b.failed / b.of - a.failed / a.of);
}

export const GRADES_VERSION = 1;

/** A public contract: add to it, and rename nothing. */
export const gradesReport = (lab: string, grades: readonly Grade[], wording: Pick<Wording, "problem">) => ({
  version: GRADES_VERSION,
  lab,
  handins: grades.map(
    ({ received, score, scoreAtMost, interval, counts, goalMet, missing, promptTokens, ranOn, problem }) => ({
      name: received.name,
      file: received.file,
      replaces: received.replaces ?? [],
      score,
      scoreAtMost,
      interval,
      counts,
      goalMet,
      missing,
      promptTokens,
      claimed: received.value?.claimed ?? null,
      engine: ranOn?.engine ?? null,
      model: ranOn?.model ?? null,
      ...(problem && { problem: { code: problem.code, message: wording.problem(problem) } }),
    }),
  ),
});

export const gradesCsv = ({ handins }: ReturnType<typeof gradesReport>): string =>
  csvOf(
    handins.map(
      ({ name, file, claimed, score, interval, counts, missing, promptTokens, goalMet, model, problem, replaces }) => ({
        name,
        file,
        claimed: claimed?.score,
        score,
        low: interval?.[0],
        high: interval?.[1],
        pass: counts.pass,
        wrong: counts.wrong,
        invalid: counts.invalid,
        missing,
        promptTokens,
        goalMet,
        model,
        problem: problem?.message,
        unsure: counts.unsure,
        replaces: replaces.join(", "),
      }),
    ),
  );
