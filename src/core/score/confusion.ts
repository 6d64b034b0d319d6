import { labelKey } from "../answers/label";
import { plain, type Json } from "../base/json";
import { withoutMemorised } from "./changes";
import type { Result } from "./score";

/** `null` is no call, or no such field. An invalid or an unsure reply has no answer to count, so each has a column of its own. */
export type ConfusionLabel = string | null;
export const INVALID = Symbol("invalid");
export const UNSURE = Symbol("unsure");
export type ConfusionColumn = ConfusionLabel | typeof INVALID | typeof UNSURE;

export interface ConfusionMatrix {
  /** Those that were expected come first, and are the rows. */
  answers: ConfusionLabel[];
  rows: number;
  casesAt: (expected: ConfusionLabel, actual: ConfusionColumn) => string[];
}

/** What was read, spelt as the cases spell it: `B` as `(B)`, and `spam` as `Spam`. */
function speller(expected: readonly Json[]): (read: string) => string {
  const spellings = new Map(expected.map((key) => [labelKey(plain(key)), plain(key)]));
  return (read) => spellings.get(labelKey(read)) ?? read;
}

/** A case id for each run. */
export function confusionOf(results: readonly Result[], key: string): ConfusionMatrix {
  const lines = withoutMemorised(results).flatMap((result) =>
    result.checks.flatMap((check) => (check.key === key ? { result, ...check } : [])),
  );
  const spelt = speller([...new Set(lines.map(({ expected }) => expected))]);
  const pairs = lines.map(({ result, expected, actual, read, pass }) => {
    const named = (value: Json) => (value === null ? null : read === undefined ? plain(value) : spelt(plain(value)));
    const given = read === undefined ? actual : pass || result.mark === "right" ? expected : read;
    return {
      id: result.case,
      expected: named(expected),
      actual: result.outcome === "invalid" ? INVALID : result.unsure ? UNSURE : named(given),
    };
  });
  const expected = new Set(pairs.map((pair) => pair.expected));
  const given = pairs.flatMap(({ actual }) => (typeof actual === "symbol" ? [] : [actual]));
  return {
    answers: [...new Set([...expected, ...given])],
    rows: expected.size,
    casesAt: (row, column) =>
      pairs.filter((pair) => pair.expected === row && pair.actual === column).map(({ id }) => id),
  };
}
