// promptfoo's assertions as our checks. One that has no exact equivalent is named, and never scored as something else.
import {
  asList,
  asObject,
  asText,
  isObject,
  jsonText,
  own,
  parseJson,
  plain,
  type Json,
  type JsonObject,
} from "../base/json";
import { readAssertion, writeAssertion } from "../checks/promptfoo-check";
import { REFERENCE, rendered } from "./promptfoo-templates";

const ANY_JSON = { type: ["object", "array", "string", "number", "boolean", "null"] };

/** A text where a list belongs has commas between its items. With escapes, it stays a text, and so is left out. */
function items(text: string): Json {
  const found = text.match(/\s*"[^"\\]*"\s*(,|$)|[^,"]*(,|$)/gy) ?? [];
  if (found.join("") !== text) return text;
  const parts = found.map((item) => item.replace(/,$/, "").trim()).filter(Boolean);
  return parts.length > 0 ? parts.map((item) => item.replace(/^"(.*)"$/s, "$1")) : text;
}

const takesList = (type: string): boolean => /-(any|all)$/.test(type);

/** Null where there is no equivalent. */
function checkOf(type: string, value: Json): [string, Json] | null {
  if (type === "llm-rubric") return asText(value).trim() === "" ? null : ["rubric", value];
  if (type === "equals" && typeof value === "object") return ["replySchema", { const: value }];
  if (type === "is-json") {
    const schema = ['""', "{}"].includes(jsonText(value)) ? ANY_JSON : parseJson(plain(value));
    // Our validator forgives a float's rounding, and promptfoo's does not.
    return isObject(schema) && !jsonText(schema).includes('"multipleOf"') ? ["replySchema", schema] : null;
  }
  const given = takesList(type) && typeof value === "string" ? items(value) : value;
  const written = writeAssertion(type, typeof given === "boolean" ? plain(given) : given);
  return readAssertion(written) ? ["promptfoo", written] : null;
}

const TYPES = new RegExp(
  "^(not-)?(equals|regex|starts-with|word-count|javascript|fn|eval|python|ruby|webhook|levenshtein|bleu|gleu|meteor|" +
    "cost|latency|classifier|moderation|factuality|g-eval|pi|guardrails|finish-reason|tool-call-f1|skill-used|grade|" +
    "[a-z]+-(rubric|relevance)|(is|i?contains|context|perplexity|rouge|model-graded|trace|trajectory|similar)(-[a-z-]+)?)$",
);

/** `type: value`, or else a text that the reply must equal. */
export function assertionInCell(written: string): JsonObject {
  const cell = written.trim();
  if (cell.startsWith("file://")) return { type: "file://" };
  const [, type = "", threshold, value = ""] = /^([a-z\d-]+)(?:\(([\d.]+)\))?(?::(.*))?$/s.exec(cell) ?? [];
  if (!TYPES.test(type)) return { type: "equals", value: cell };
  return {
    type: type === "grade" ? "llm-rubric" : type,
    value: takesList(type) ? items(value) : value.trim(),
    ...(threshold && { threshold }),
  };
}

/** Adds a check to one of its kind. False if the two cannot be one. */
function joined(expect: JsonObject, [key, value]: [string, Json]): boolean {
  const before = expect[key];
  if (before === undefined) expect[key] = value;
  else if (key === "promptfoo") expect[key] = [before, value].flat();
  else if (key === "rubric") expect[key] = `${plain(before)}\n${plain(value)}`;
  // `$ref` and `$schema` mean something else away from the root.
  else if (jsonText([before, value]).includes('"$')) return false;
  else expect[key] = { allOf: [before, value] };
  return true;
}

/** Undefined for a file that was not read, a tag that cannot be filled, and a long integer, which promptfoo rounds. */
function filled(value: Json, vars: JsonObject): Json | undefined {
  if (typeof value === "string") return REFERENCE.test(value) ? undefined : rendered(value, vars);
  if (!Array.isArray(value)) return value === null || /#digits|\{%/.test(JSON.stringify(value)) ? undefined : value;
  const parts = value.map((part) => (Array.isArray(part) ? undefined : filled(part, vars)));
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

/** Under a `response_format`, promptfoo looks at the JSON written anew, and not at the reply's own text. */
export function checksOf(assertions: readonly Json[], vars: JsonObject, isRewritten: boolean) {
  const expect: JsonObject = {};
  const leftOut: string[] = [];
  const all = assertions.flatMap((each) =>
    own(each, "type") === "assert-set" && own(each, "threshold") === undefined ? asList(own(each, "assert")) : [each],
  );
  for (const { type: given, value: written = "", ...more } of all.map(asObject).filter(({ weight }) => weight !== 0)) {
    const type = asText(given) || "$ref";
    const value = filled(written, vars);
    const check = value === undefined ? null : checkOf(type, value);
    const options =
      type === "llm-rubric" ? ["transform", "threshold", "rubricPrompt"] : ["transform", "normalizeUnicode"];
    const option = isRewritten && check?.[0] === "promptfoo" ? "response_format" : options.find((key) => key in more);
    if (!check) leftOut.push(type);
    else if (option) leftOut.push(`${type} + ${option}`);
    else if (!joined(expect, check)) leftOut.push(`${type} (2)`);
  }
  return { expect, leftOut };
}
