import { plain } from "../base/json";
import type { Result } from "./score";

/** `null` is no call, or no such field. An invalid reply has no answer to count, so it gets a column of its own. */
export type ConfusionLabel = string | null;
export const INVALID = Symbol("invalid");

export interface ConfusionMatrix {
  /** Those that were expected come first, and are the rows. */
  answers: ConfusionLabel[];
  rows: number;
  casesAt(expected: ConfusionLabel, actual: ConfusionLabel | typeof INVALID): string[];
}

/** A case id for each run. */
export function confusionOf(results: readonly Result[], key: string): ConfusionMatrix {
  const pairs = results.flatMap(({ case: id, outcome, checks }) =>
    checks
      .filter((check) => check.key === key)
      .map(({ expected, actual }) => ({
        id,
        expected: expected === null ? null : plain(expected),
        actual: outcome === "invalid" ? INVALID : actual === null ? null : plain(actual),
      })),
  );
  const expected = new Set(pairs.map((pair) => pair.expected));
  const given = pairs.flatMap(({ actual }) => (typeof actual === "symbol" ? [] : [actual]));
  return {
    answers: [...new Set([...expected, ...given])],
    rows: expected.size,
    casesAt: (row, column) =>
      pairs.filter((pair) => pair.expected === row && pair.actual === column).map(({ id }) => id),
  };
}
