// What scores are to be read against: the floor, and the record of the judge.
import type { Case } from "../cases/task";
import { NO_RULES, type Rules } from "../checks/compare";
import type { CheckVerdict } from "../checks/definition";
import { agreementOf, type Agreement } from "../score/agreement";
import { floorOf, type Floor } from "../score/floor";
import type { Result } from "../score/score";
import { storedVerdict } from "./judging";
import type { Results } from "./results";

type Benched = { results: readonly Result[] };

export type JudgeFacts = Agreement & { engine: string; model: string };

/** What is known of the lab, apart from its variants. */
export interface LabFacts {
  floor: Floor | null;
  compare: Rules;
  judge?: JudgeFacts;
}

export function labFacts(
  cases: readonly Case[],
  variants: readonly Benched[],
  verdictOn: (question: string, series: string) => CheckVerdict | undefined,
): LabFacts {
  const judge = variants.map(({ results }) => results.findLast((result) => result.judge)?.judge).findLast(Boolean);
  const agreement = judge && agreementOf(cases, (question) => verdictOn(question, judge.series));
  return {
    floor: floorOf(cases),
    compare: cases[0]?.compare ?? NO_RULES,
    judge: agreement && { engine: judge.engine, model: judge.model, ...agreement },
  };
}

export const storedFacts = (cases: readonly Case[], variants: readonly Benched[], results: Results): LabFacts =>
  labFacts(cases, variants, (question, series) => storedVerdict(results, series, question));
