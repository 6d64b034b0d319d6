// Comparisons under which every failure of a field would pass. They are offered, and never applied unasked.
import { asList, isObject, type Json } from "../base/json";
import { isSame, type Rule, type Rules } from "../checks/compare";
import type { ComparedValue } from "../checks/definition";
import { comparedIn } from "../checks/expect";
import { anyItem } from "../checks/json-paths";
import { withoutMemorised } from "./changes";
import { differenceLines } from "./differences";
import type { Result } from "./score";

export interface Loosening {
  field: string;
  failures: number;
  /** To lay over the lab's own, by path. */
  rules: [path: string, rule: Rule][];
}

/** Past a cent, it is another number and not a rounding. */
const TOLERANCES = [0.000001, 0.001, 0.01];

export const withRules = (rules: Rules, added: Loosening["rules"]): Rules =>
  added.reduce((next, [path, rule]) => next.set(path, { ...next.get(path), ...rule }), new Map(rules));

function looserRules(value: Json, path: string, tolerance: number): Loosening["rules"] {
  if (typeof value === "number") return [[path, { tolerance }]];
  if (typeof value === "string") return [[path, { text: "loose" }]];
  if (isObject(value))
    return Object.entries(value).flatMap(([key, member]) => looserRules(member, `${path}.${key}`, tolerance));
  const inner = asList(value).flatMap((item) => looserRules(item, `${path}[]`, tolerance));
  return Array.isArray(value) ? [[path, { order: "any" }], ...inner] : [];
}

/** 0.004 for 0.001 is inside the tolerance, and is no rounding. */
const isRounding = ({ expected, actual }: { expected?: Json; actual?: Json }): boolean =>
  typeof expected !== "number" ||
  typeof actual !== "number" ||
  Math.abs(expected - actual) <= 0.02 * Math.abs(expected) + 1e-6;

function loosening(field: string, failures: readonly ComparedValue[], rules: Rules): Loosening[] {
  const allPass = (added: Loosening["rules"]) => {
    const tried = withRules(rules, added);
    return failures.every(({ expected, actual, path }) => isSame(expected, actual, tried, path));
  };
  for (const tolerance of TOLERANCES) {
    const candidates = failures.flatMap(({ expected }) => looserRules(expected, field, tolerance));
    const all = [...new Map(candidates.map((entry) => [JSON.stringify(entry), entry])).values()];
    if (!allPass(all)) continue;
    const needed = all.reduce(
      (kept, entry) =>
        allPass(kept.filter((other) => other !== entry)) ? kept.filter((other) => other !== entry) : kept,
      all,
    );
    const exact = withRules(
      rules,
      needed.filter(([, rule]) => rule.tolerance === undefined),
    );
    const isFair = failures.every(({ expected, actual, path }) =>
      differenceLines(expected, actual, exact, path).every((line) => line.kind === "same" || isRounding(line)),
    );
    return isFair ? [{ field, failures: failures.length, rules: needed }] : [];
  }
  return [];
}

/** Of valid replies only: an invalid one fails whatever the comparison. */
export function loosenings(results: readonly Result[], rules: Rules): Loosening[] {
  const failures = new Map<string, ComparedValue[]>();
  for (const { checks } of withoutMemorised(results).filter(({ outcome }) => outcome === "wrong"))
    for (const each of checks.filter(({ pass }) => !pass).flatMap(comparedIn)) {
      const field = anyItem(each.path);
      if (!isSame(each.expected, each.actual, rules, each.path))
        (failures.get(field) ?? failures.set(field, []).get(field)!).push(each);
    }
  return [...failures].flatMap(([field, own]) => loosening(field, own, rules));
}
