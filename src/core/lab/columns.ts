import {
  asList,
  asNumber,
  asObject,
  fromPointer,
  isObject,
  own,
  parseJson,
  sameJson,
  valueAt,
  type Json,
  type JsonObject,
} from "../base/json";
import { fail } from "../base/problem";
import { fold } from "../base/text";
import { EXPECT_KEYS } from "./checks";
import { BOOKKEEPING, INPUT_NAMES } from "./column-names";

const BOOLEANS = new Map([
  ["true", true],
  ["vrai", true],
  ["false", false],
  ["faux", false],
]);

/** What the columns of a cases file mean. */
export interface Columns {
  input: string;
  checks: string[];
  fields: string[];
  unused: string[];
}

/** The top-level properties of the variants' schemas, each with its own schema. */
export type Properties = ReadonlyMap<string, JsonObject>;

export function dereferenced(root: JsonObject, schema: Json | undefined): JsonObject {
  const reference = own(schema, "$ref");
  const target =
    typeof reference === "string" && reference.startsWith("#/") ? valueAt(root, fromPointer(reference)) : null;
  return { ...asObject(target), ...asObject(schema) };
}

/** Pydantic writes an optional enum as `anyOf` a reference and null. */
function withOptions(root: JsonObject, schema: JsonObject): JsonObject {
  const options = asList(schema.anyOf ?? schema.oneOf).map((option) => dereferenced(root, option));
  return options.length > 0 ? { ...schema, anyOf: options } : schema;
}

const choicesOf = (schema: JsonObject): Json[] =>
  schema.const === undefined
    ? [...asList(schema.enum), ...asList(schema.anyOf).flatMap((option) => choicesOf(asObject(option)))]
    : [schema.const];

export function propertiesOf(schemas: readonly JsonObject[]): Properties {
  return new Map(
    schemas.flatMap((root) =>
      Object.entries(asObject(dereferenced(root, root).properties)).map(
        ([name, schema]) => [name, withOptions(root, dereferenced(root, schema))] as const,
      ),
    ),
  );
}

export function inputColumn(columns: readonly string[], chosen: string | null): string {
  const candidates = columns.filter((column) => (chosen === null ? INPUT_NAMES.includes(column) : column === chosen));
  if (candidates.length > 1) fail({ code: "several-inputs", columns: candidates });
  return candidates[0] ?? fail({ code: "no-input", columns: [...columns] });
}

export function interpretColumns(
  columns: readonly string[],
  chosenInput: string | null,
  properties: Properties,
): Columns {
  const input = inputColumn(columns, chosenInput);
  const others = columns.filter((column) => column !== input);
  const checks = others.filter((column) => EXPECT_KEYS.includes(column));
  const rest = others.filter((column) => !checks.includes(column));
  // Beside `expect`, an `id` is only the case's name. In a flat row it is also a field, if a schema has one.
  const reserved = rest.includes("expect") ? ["id", "history", "expect"] : ["history"];
  const named = rest.filter((column) => properties.has(column) && !reserved.includes(column));
  const free = rest.filter((column) => !named.includes(column) && !BOOKKEEPING.includes(column));
  if (checks.length === 0 && named.length === 0 && !rest.includes("expect"))
    return { input, checks, fields: free, unused: [] };
  return { input, checks, fields: named, unused: free };
}

/** The JSON types that a schema allows, or none if it does not say. */
function typesOf(schema: JsonObject): Json[] {
  const listed = schema.const === undefined ? asList(schema.enum) : [schema.const];
  if (listed.length > 0) return listed.map((value) => typeof value);
  if (schema.type !== undefined) return [schema.type].flat();
  return asList(schema.anyOf ?? schema.oneOf).flatMap((option) => typesOf(asObject(option)));
}

const isNumeric = (types: readonly Json[]): boolean => types.includes("number") || types.includes("integer");

/** A decimal comma becomes a point, except in `1,234`, which could be either. */
const asNumberText = (text: string): string =>
  fold(text)
    .trim()
    .replace(/^-?\d{1,3}( \d{3})+(,\d+)?$/, (grouped) => grouped.replaceAll(" ", "").replace(",", "."))
    .replace(/^-?(0,\d+|\d+,(\d{1,2}|\d{4,}))$/, (number) => number.replace(",", "."));

/** Whether the schema's type, range or choices rule this value out, so that no valid reply could equal it. */
export function forbids(schema: JsonObject, value: Json): boolean {
  if (Array.isArray(schema.anyOf) && schema.anyOf.every((option) => forbids(asObject(option), value))) return true;
  if (schema.enum !== undefined || schema.const !== undefined)
    return !choicesOf(schema).some((choice) => sameJson(choice, value));
  const [least, most] = [asNumber(schema.minimum) ?? -Infinity, asNumber(schema.maximum) ?? Infinity];
  if (typeof value === "number" && (value < least || value > most)) return true;
  const types = typesOf(schema);
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return schema.type !== undefined && !types.includes(type) && !(Number.isInteger(value) && types.includes("integer"));
}

/** A cell has only text. Its type follows the schema, so `007` stays text where the field is text. */
export function typedField(text: string, schema: JsonObject | undefined): Json {
  const types = typesOf(schema ?? {});
  const choices = choicesOf(schema ?? {});
  const choice = choices.includes(text)
    ? text
    : choices.find((each) => typeof each === "string" && fold(each) === fold(text).trim());
  if (choice !== undefined) return choice;
  // Spreadsheets write TRUE, or VRAI.
  const value =
    (types.includes("boolean") ? BOOLEANS.get(text.trim().toLowerCase()) : undefined) ??
    parseJson(isNumeric(types) ? asNumberText(text) : text);
  if (value === undefined || types.includes("string")) return text;
  return types.length > 0 || isObject(value) || Array.isArray(value) || JSON.stringify(value) === text ? value : text;
}
