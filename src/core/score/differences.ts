// Where a structured reply differs from what was expected, path by path.
import { isObject, own, type Json } from "../base/json";
import { pairUp } from "../base/matching";
import { isSame, ruleAt, type Rules } from "../checks/compare";
import { memberPath } from "../checks/json-paths";

export interface Line {
  path: string;
  kind: "same" | "different" | "missing" | "extra";
  expected?: Json;
  actual?: Json;
}

const faults = (lines: readonly Line[]): number => lines.filter(({ kind }) => kind !== "same").length;

/** Pairing is quadratic, so longer lists are compared place by place. */
const MOST_PAIRED = 60;

/** Equal items first, then those that share something; in a list of the right length and order, simply by place. */
function partners(expected: readonly Json[], actual: readonly Json[], rules: Rules, path: string): Map<number, number> {
  const isOrdered = ruleAt(rules, path).order !== "any";
  if ((isOrdered && expected.length === actual.length) || Math.max(expected.length, actual.length) > MOST_PAIRED)
    return new Map(expected.slice(0, actual.length).map((_, index) => [index, index]));
  const pairs = pairUp([...expected.entries()], actual, ([index, item], other) =>
    isSame(item, other, rules, `${path}[${index}]`),
  );
  const alike = expected.flatMap((item, index) =>
    pairs.has(index)
      ? []
      : actual.flatMap((other, place) => {
          const lines = differenceLines(item, other, rules, `${path}[${index}]`);
          return faults(lines) < lines.length ? { index, place, count: faults(lines) } : [];
        }),
  );
  for (const { index, place } of alike.toSorted((a, b) => a.count - b.count))
    if (!pairs.has(index) && ![...pairs.values()].includes(place)) pairs.set(index, place);
  return pairs;
}

/** A part that is the same throughout is one line. */
export function differenceLines(
  expected: Json | undefined,
  actual: Json | undefined,
  rules: Rules,
  path: string,
): Line[] {
  if (expected === undefined) return [{ path, kind: "extra", actual }];
  if (actual === undefined) return [{ path, kind: "missing", expected }];
  if (isSame(expected, actual, rules, path)) return [{ path, kind: "same", expected, actual }];
  if (isObject(expected) && isObject(actual))
    return Object.keys({ ...expected, ...actual }).flatMap((key) =>
      differenceLines(own(expected, key), own(actual, key), rules, memberPath(path, key)),
    );
  if (!Array.isArray(expected) || !Array.isArray(actual)) return [{ path, kind: "different", expected, actual }];
  const pairs = partners(expected, actual, rules, path);
  const taken = new Set(pairs.values());
  return [
    ...expected.flatMap((item, index) =>
      differenceLines(item, actual[pairs.get(index) ?? -1], rules, `${path}[${index}]`),
    ),
    ...actual.flatMap((item, place) =>
      taken.has(place) ? [] : differenceLines(undefined, item, rules, `${path}[${place}]`),
    ),
  ];
}
