// What the answers of a lab's cases have in common, which says how a reply is read.

import { inferAnswers, fitsKind, type Answers } from "../answers/kinds";
import { labelKey } from "../answers/label";
import { own, plain, type Json } from "../base/json";
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import { hash } from "../base/text";
import { ANSWER, keysIn, kindOf } from "../checks/answer-check";
import type { Rules } from "../checks/compare";
import type { Standard } from "../checks/definition";
import type { Expect } from "../checks/expect";
import { stepsOf } from "../checks/json-paths";
import { allowedValues, type Properties } from "./columns";
import { withoutCopies } from "./copies";
import { turnsOf, type Case } from "./task";

/** The key of a turn, wherever its case has it. */
export const answerKey = (expect: Expect, { answerField, isAnswerStated }: Standard): Json | undefined =>
  expect.answer ??
  (isAnswerStated ? expect.states : answerField === undefined ? undefined : own(expect.fields, answerField));

export const keysOfCase = (each: Case): string[][] =>
  turnsOf(each)
    .map(({ expect }) => keysIn(answerKey(expect, each) ?? null))
    .filter((keys) => keys.length > 0);

/** The kinds that these cases have. */
export const kindsAmong = memo((cases: readonly Case[]) => {
  const kinds = new Set<ReturnType<typeof kindOf>>();
  for (const each of cases)
    for (const { expect } of turnsOf(each)) {
      const key = answerKey(expect, each);
      if (key !== undefined) kinds.add(kindOf(key, each));
    }
  return [...kinds];
});

/** A key that is not of the kind that the manifest sets could never be read. */
function misfit(each: Case, { kind, labels }: Answers): Problem | undefined {
  const keys = keysOfCase(each).flat();
  const { at } = each;
  const odd = kind === null ? undefined : keys.find((key) => !fitsKind(key, kind));
  if (kind !== null && odd !== undefined) return { code: "not-of-kind", answer: odd, kind, at };
  const isLabel = (key: string) => labels.includes(key) || labels.some((label) => labelKey(label) === labelKey(key));
  const stranger = labels.length > 0 ? keys.find((key) => !isLabel(key)) : undefined;
  return stranger === undefined ? undefined : { code: "not-a-label", answer: stranger, labels: [...labels], at };
}

export function withAnswers(
  cases: readonly Case[],
  { answers: set, properties, compare }: { answers: Answers; properties: Properties; compare: Rules },
): { cases: Case[]; problems: Problem[] } {
  const column = withoutCopies(cases).flatMap(keysOfCase);
  const field = cases[0]?.answerField;
  if (column.length === 0 && field === undefined) return { cases: [...cases], problems: [] };
  const choices = allowedValues(properties.get(field ?? ANSWER) ?? {}).filter((choice) => choice !== null);
  const isAnswerExact =
    field !== undefined &&
    ((field !== ANSWER && properties.has(field)) || [...compare.keys()].some((path) => stepsOf(path)[0] === field));
  const standard = { answers: inferAnswers(column, set, choices.map(plain)), isAnswerExact };
  const readAs = hash(JSON.stringify([standard, field]));
  const problems = cases.map((each) => misfit(each, set));
  return {
    cases: cases.flatMap((each, at) =>
      problems[at] ? [] : { ...each, ...standard, readAs: readAs + (each.readAs ?? "") },
    ),
    problems: problems.filter((problem) => problem !== undefined),
  };
}
