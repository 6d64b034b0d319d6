// promptfoo's assertions as our checks. One that has no equivalent is named, and never scored as something else.
import {
  asList,
  asNumber,
  asText,
  isLongInteger,
  isObject,
  own,
  parseJson,
  plain,
  type Json,
  type JsonObject,
} from "../base/json";
import { fill } from "./variables";

const ANY_JSON = { type: ["object", "array", "string", "number", "boolean", "null"] };

/** A cell, or a text where a list belongs, has commas between its items. */
const items = (value: Json): Json[] =>
  Array.isArray(value)
    ? value
    : (plain(value).match(/\s*"[^"]*"|[^,]+/g) ?? [])
        .map((item) => item.trim().replace(/^"(.*)"$/s, "$1"))
        .filter(Boolean);

/** Null where this value has no equivalent. promptfoo's `contains` minds letter case, and ours does not. */
const EQUIVALENTS = new Map<string, (value: Json) => JsonObject | null>(
  Object.entries({
    equals: (value: Json): JsonObject =>
      typeof value === "object" && !isLongInteger(value) ? { replySchema: { const: value } } : { equals: value },
    contains: (value: Json) => ({ contains: [value].flat() }),
    "contains-all": (value: Json) => ({ contains: items(value) }),
    "contains-any": (value: Json) => ({ containsAny: items(value) }),
    "not-contains": (value: Json) => ({ excludes: [value].flat() }),
    "not-contains-any": (value: Json) => ({ excludes: items(value) }),
    regex: (value: Json) => ({ matches: value }),
    "not-regex": (value: Json) => ({ matches: `^(?![^]*?(?:${plain(value)}))` }),
    "starts-with": (value: Json) => ({ matches: `^${plain(value).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}` }),
    "is-json"(value: Json) {
      const schema = typeof value === "string" ? (value === "" ? ANY_JSON : parseJson(value)) : value;
      return isObject(schema) ? { replySchema: schema } : null;
    },
    "llm-rubric": (value: Json) => (typeof value === "string" ? { rubric: value } : null),
    "word-count": (value: Json) =>
      own(value, "min") === undefined && own(value, "max") ? { maxWords: own(value, "max")! } : null,
  }),
);

const OTHER_TYPES = new RegExp(
  "^(javascript|fn|eval|python|ruby|webhook|similar|levenshtein|rouge-n|bleu|gleu|meteor|cost|latency|classifier|moderation|" +
    "factuality|g-eval|pi|guardrails|finish-reason|select-best|max-score|tool-call-f1|answer-relevance|conversation-relevance|" +
    "search-rubric|(is|contains|context|perplexity|model-graded|trace|trajectory|similar)([-:][a-z-]+)?)$",
);

const plainType = (type: string): string => type.replace("icontains", "contains").replace(/^grade$/, "llm-rubric");

/** `type: value`, or else a text that the reply must equal. */
export function assertionInCell(cell: string): JsonObject {
  if (cell.startsWith("file://")) return { type: "file://" };
  const [, type = "", value = ""] = /^([a-z-]+)(?:\([\d.]+\))?(?::(.*))?$/s.exec(cell.trim()) ?? [];
  const bare = plainType(type).replace(/^not-/, "");
  const isType = (EQUIVALENTS.has(bare) || OTHER_TYPES.test(bare)) && (cell.includes(":") || bare.includes("-"));
  return isType ? { type, value: value.trim() } : { type: "equals", value: cell };
}

/** Adds a check to one of its kind. False if the two cannot be one. */
function joined(expect: JsonObject, [key, value]: [string, Json]): boolean {
  const before = expect[key];
  if (before === undefined) expect[key] = value;
  else if (key === "contains" || key === "excludes") expect[key] = [before, value].flat();
  else if (key === "rubric") expect[key] = `${plain(before)}\n${plain(value)}`;
  else if (key === "matches") expect[key] = `^${[before, value].map((each) => `(?=[^]*?(?:${plain(each)}))`).join("")}`;
  else if (key === "replySchema") expect[key] = { allOf: [before, value] };
  else return false;
  return true;
}

/** `vars` fill the `{{name}}`s of the values. */
export function checksOf(assertions: readonly Json[], vars: JsonObject): { expect: JsonObject; leftOut: string[] } {
  const expect: JsonObject = {};
  const leftOut: string[] = [];
  const filled = (value: Json): Json =>
    typeof value === "string" ? fill(value, vars) : Array.isArray(value) ? value.map(filled) : value;
  const all = assertions.flatMap((each) =>
    own(each, "type") === "assert-set" && own(each, "threshold") === undefined ? asList(own(each, "assert")) : [each],
  );
  for (const assertion of all.filter((each) => asNumber(own(each, "weight")) !== 0)) {
    const type = asText(own(assertion, "type")) || "$ref";
    const value = filled(own(assertion, "value") ?? "");
    const isIndirect =
      own(assertion, "transform") !== undefined ||
      [value].flat().some((each) => /^file:\/\/|\{\{|\{%/.test(asText(each)));
    const checks = isIndirect ? null : EQUIVALENTS.get(plainType(type))?.(value);
    if (!checks) leftOut.push(type);
    else if (!Object.entries(checks).every((check) => joined(expect, check))) leftOut.push(`${type} (2)`);
  }
  return { expect, leftOut };
}
