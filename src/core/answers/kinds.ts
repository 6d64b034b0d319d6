// What kind of answer a task has.

import { choiceKey } from "./choice";
import { labelKey } from "./label";
import { numberKey } from "./number";
import { yesNoKey } from "./yes-no";

export const ANSWER_KINDS = ["number", "choice", "yes-no", "label", "phrase"] as const;
export type AnswerKind = (typeof ANSWER_KINDS)[number];

/** What a lab says of its answers, or what its column shows. */
export interface Answers {
  /** Null where each key has its own. */
  kind: AnswerKind | null;
  labels: readonly string[];
}

export const NO_ANSWERS: Answers = { kind: null, labels: [] };

const BY_FORM = [
  ["yes-no", yesNoKey],
  ["choice", choiceKey],
  ["number", numberKey],
] as const;

export const fitsKind = (key: string, kind: AnswerKind): boolean =>
  BY_FORM.every(([name, read]) => name !== kind || read(key) !== null);

/** Of the accepted answers of one case. */
export const kindOfKeys = (keys: readonly string[]): AnswerKind =>
  BY_FORM.find(([, read]) => keys.every((key) => read(key) !== null))?.[0] ?? "phrase";

const MOST_LABELS = 200;
const LONGEST_LABEL = 60;

/** Each in the spelling that comes first. */
const distinct = (labels: readonly string[]): string[] =>
  [...new Map(labels.toReversed().map((label) => [labelKey(label), label])).values()].toReversed();

/** Two cases in three share their answer with another. */
function areLabels(column: readonly (readonly string[])[]): boolean {
  const counts = new Map<string, number>();
  for (const key of column.flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
  if (counts.size > MOST_LABELS || [...counts.keys()].some((key) => key.length > LONGEST_LABEL)) return false;
  const repeated = column.filter((keys) => keys.every((key) => counts.get(key)! > 1));
  return new Set(column.map(([first]) => first)).size > 1 && 3 * repeated.length >= 2 * column.length;
}

/** `column` has the accepted answers of each case. `choices` are those of an enum that a schema gives it. */
export function answersOf(column: readonly (readonly string[])[], set: Answers, choices: readonly string[]): Answers {
  const keys = [...new Set(column.flat())];
  const byForm = kindOfKeys(keys);
  const hasLabels = set.labels.length > 0 || (byForm === "phrase" && (choices.length > 0 || areLabels(column)));
  const kind = set.kind ?? (hasLabels ? "label" : byForm === "phrase" ? null : byForm);
  return { kind, labels: kind === "label" ? distinct([...set.labels, ...keys, ...choices]) : [] };
}
