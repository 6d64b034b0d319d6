// What kind of answer a task has.

import { choiceKey } from "./choice";
import { labelKey } from "./label";
import { numberKey } from "./number";
import { areInitials, isYesNo } from "./yes-no";

export const ANSWER_KINDS = ["number", "choice", "yes-no", "label", "phrase"] as const;
export type AnswerKind = (typeof ANSWER_KINDS)[number];

/** What a lab says of its answers, or what its column shows. */
export interface Answers {
  /** Null where each key has its own. */
  kind: AnswerKind | null;
  labels: readonly string[];
}

export const NO_ANSWERS: Answers = { kind: null, labels: [] };

const BY_FORM: [AnswerKind, (key: string) => unknown][] = [
  ["yes-no", isYesNo],
  ["choice", choiceKey],
  ["number", numberKey],
];

export const fitsKind = (key: string, kind: AnswerKind): boolean =>
  BY_FORM.every(([name, fits]) => name !== kind || fits(key) || (kind === "yes-no" && /^[ynotfv]$/i.test(key)));

/** Of the accepted answers of one case. */
export const kindOfKeys = (keys: readonly string[]): AnswerKind =>
  BY_FORM.find(([, fits]) => keys.every(fits))?.[0] ?? "phrase";

const MOST_LABELS = 200;
const LONGEST_LABEL = 60;

/** Each in the spelling that comes first. */
const distinct = (labels: readonly string[]): string[] =>
  [...new Map(labels.toReversed().map((label) => [labelKey(label), label])).values()].toReversed();

/** With more labels than this, each must come three times on average. */
const FEW_LABELS = 10;

/** Most of them repeat, or they are spelt as codes, such as `card_arrival`. Lists are other names for one thing. */
function areLabels(column: readonly (readonly string[])[], keys: readonly string[]): boolean {
  if (keys.length > MOST_LABELS || keys.some((key) => key.length > LONGEST_LABEL)) return false;
  if (column.some((accepted) => accepted.length > 1)) return false;
  if (keys.length > 1 && 2 * keys.filter((key) => /^\p{L}+(_\p{L}+)+$/u.test(key)).length > keys.length) return true;
  const labels = new Map(keys.map((key) => [key, labelKey(key)]));
  const counts = new Map<string | undefined, number>();
  for (const label of column.flat().map((key) => labels.get(key))) counts.set(label, (counts.get(label) ?? 0) + 1);
  const repeated = [...counts.values()].filter((count) => count > 1).length;
  return counts.size > 1 && 2 * repeated >= counts.size && counts.size <= Math.max(FEW_LABELS, column.length / 3);
}

/** `column` has the accepted answers of each case. `choices` are those of an enum that a schema gives it. */
export function inferAnswers(
  column: readonly (readonly string[])[],
  set: Answers,
  choices: readonly string[],
): Answers {
  const keys = [...new Set(column.flat())];
  const byForm = areInitials(keys) ? "yes-no" : kindOfKeys(keys);
  const hasLabels = set.labels.length > 0 || (byForm === "phrase" && (choices.length > 0 || areLabels(column, keys)));
  const kind = set.kind ?? (hasLabels ? "label" : byForm === "phrase" ? null : byForm);
  return { kind, labels: kind === "label" ? distinct([...set.labels, ...keys, ...choices]) : [] };
}
