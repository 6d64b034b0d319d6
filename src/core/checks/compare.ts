// How an expected value is compared with the reply's. Without a rule, they must be equal.
import { asList, isObject, own, parseJson, type Json, type JsonObject } from "../base/json";
import { pairUp } from "../base/matching";
import { isNumeric, isWithin } from "../base/numbers";
import { loosely } from "../base/text-match";
import type { Field } from "../files/field";
import { anyItem, memberPath, valueAtPath } from "./json-paths";

export type Rule = { tolerance?: number; text?: "loose" | "exact"; order?: "any" | "same"; isDecimal?: true };

/** By path. */
export type Rules = ReadonlyMap<string, Rule>;
export const NO_RULES: Rules = new Map();

function readRule(field: Field): Rule {
  field.only(["tolerance", "text", "order"]);
  const [tolerance, text, order] = [field.at("tolerance"), field.at("text"), field.at("order")];
  return {
    ...(tolerance.isSet && { tolerance: tolerance.number("number") }),
    ...(text.isSet && { text: text.oneOf(["loose", "exact"]) }),
    ...(order.isSet && { order: order.oneOf(["any", "same"]) }),
  };
}

export const readRules = (root: Field): Rules =>
  new Map(Object.keys(root.object()).map((path) => [path, readRule(root.at(path))]));

/** Pydantic's `Decimal` is a number or a text. An id that is an integer or a text is not one. */
export const isDecimal = ({ anyOf }: JsonObject): boolean =>
  ["number", "string"].every((type) => asList(anyOf).some((option) => own(option, "type") === type));

/** Where the schema at a path takes a number in either form, "12.50" is 12.5. */
export const withDecimals = (rules: Rules, schemas: ReadonlyMap<string, JsonObject>): Rules =>
  [...schemas]
    .filter(([, schema]) => isDecimal(schema))
    .reduce((next, [path]) => next.set(path, { ...next.get(path), isDecimal: true }), new Map(rules));

/** What is inside a value has its tolerance and its way with text, unless it has its own. Order is a list's own. */
export function ruleAt(rules: Rules, path: string): Rule {
  if (rules.size === 0) return {};
  const at = (place: string): Rule => ({ ...rules.get(anyItem(place)), ...rules.get(place) });
  const outer = [...path.matchAll(/[.[]/g)].map(({ index }) => at(path.slice(0, index)));
  return { ...[...outer, at(path)].reduce((rule, inner) => ({ ...rule, ...inner })), order: at(path).order };
}

export function isSame(expected: Json, actual: Json | undefined, rules: Rules, path: string): boolean {
  if (expected === actual) return true;
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return false;
    const fits = ([index, item]: [number, Json], other?: Json) => isSame(item, other, rules, `${path}[${index}]`);
    const items = [...expected.entries()];
    if (items.every((item) => fits(item, actual[item[0]]))) return true;
    return ruleAt(rules, path).order === "any" && pairUp(items, actual, fits).size === items.length;
  }
  if (isObject(expected))
    return (
      isObject(actual) &&
      Object.keys(actual).length === Object.keys(expected).length &&
      Object.entries(expected).every(([key, value]) => isSame(value, own(actual, key), rules, memberPath(path, key)))
    );
  const { tolerance = 0, text, isDecimal: readsText } = ruleAt(rules, path);
  const [wanted, given] = [expected, actual].map((each) =>
    readsText && typeof each === "string" ? parseJson(each) : each,
  );
  if (isNumeric(wanted)) return isNumeric(given) && isWithin(wanted, given, tolerance);
  return text === "loose" && typeof expected === "string" && typeof actual === "string"
    ? loosely(expected) === loosely(actual)
    : false;
}

/** `wanted` is by path. It may have other values too. */
export const hasValues = (actual: Json | undefined, wanted: Record<string, Json>, rules: Rules): boolean =>
  Object.entries(wanted).every(([path, value]) => isSame(value, valueAtPath(actual, path), rules, path));
