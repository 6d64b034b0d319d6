import { asObject, isObject, own, parseJson, sameJson, tooDeepAt, type Json, type JsonObject } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { resolvedRoot } from "../../schema/root";
import type { Validator } from "../../schema/validator";
import type { Finding } from "./finding";
import { jsonInText, type FoundJson } from "./json-in-text";

const FENCE = /^\s*(`{3,}|~{3,})[\w-]*\s*/;

function fencedJson(text: string): FoundJson | null {
  const opening = FENCE.exec(text);
  if (!opening) return null;
  const start = opening[0].length;
  const trimmed = text.trimEnd();
  const end = trimmed.endsWith(opening[1]!) ? trimmed.length - opening[1]!.length : trimmed.length;
  const value = parseJson(text.slice(start, end));
  return value === undefined ? null : { value, start, end };
}

/** The JSON in a reply, and what is wrong with the way it is wrapped. */
export function findJson(text: string): { json: FoundJson | null; finding: Finding | null } {
  const value = parseJson(text);
  if (value !== undefined) return { json: { value, start: 0, end: text.length }, finding: null };
  // A piece from deep inside would otherwise pass for the answer, with text around it.
  if (tooDeepAt(text) !== -1 && /^\s*[[{]/.test(text))
    return { json: null, finding: { code: "not-json", depth: LIMITS.jsonDepth } };
  const fenced = fencedJson(text);
  if (fenced) return { json: fenced, finding: { code: "fenced-json" } };
  for (const json of jsonInText(text)) {
    // A footnote's [1] or a checkbox's [] is not the answer.
    const isAnswer =
      !Array.isArray(json.value) || json.value.length > 1 || json.value.some((item) => typeof item !== "number");
    if (isAnswer) return { json, finding: { code: "text-around-json" } };
  }
  return { json: null, finding: { code: "not-json" } };
}

/** The reply has the schema's own shape, or its fields hold their definitions. */
function echoes(value: Json, schema: JsonObject, isValid: boolean): boolean {
  const properties = asObject(resolvedRoot(schema).properties);
  if (!isObject(value) || Object.hasOwn(properties, "properties")) return false;
  const names = Object.keys(properties);
  const hasSchemaKeys = Object.keys(schema).every((key) => Object.hasOwn(value, key));
  if (hasSchemaKeys && sameJson(value, schema)) return names.length > 0 || !isValid;
  const namesOurs = names.some((name) => own(value.properties, name) !== undefined);
  if (namesOurs && (!isValid || names.every((name) => name === "type" || !Object.hasOwn(value, name)))) return true;
  return !isValid && names.some((name) => isObject(own(value, name)) && sameJson(own(value, name), properties[name]));
}

/** `offset` is where `text` starts in the reply. Errors inside wrapped JSON are found too, so one repair can fix both. */
export async function jsonFindings(
  text: string,
  offset: number,
  schema: JsonObject,
  validator: Validator,
): Promise<Finding[]> {
  const { json, finding } = findJson(text);
  const findings = finding ? [finding] : [];
  if (!json) return findings;
  const errors = await validator.validate(schema, json.value);
  if (echoes(json.value, schema, errors.length === 0)) return [...findings, { code: "schema-echoed" }];
  if (errors.length === 0) return findings;
  return [...findings, { code: "schema-violation", errors, start: offset + json.start, end: offset + json.end }];
}
