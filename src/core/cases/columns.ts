import { labelKey } from "../answers/label";
import { numberKey } from "../answers/number";
import {
  asList,
  asNumber,
  asObject,
  isObject,
  jsonText,
  parseJson,
  plain,
  sameJson,
  type Json,
  type JsonObject,
} from "../base/json";
import { isNumeric, numbersIn } from "../base/numbers";
import { fail } from "../base/problem";
import { fold } from "../base/text";
import { structured } from "../checks/check-values";
import { isDecimal } from "../checks/compare";
import { dereferencedWithOptions, schemasByPath } from "../checks/json-paths";
import { resolvedRoot } from "../schema/root";
import {
  BARE_CHECKS,
  BOOKKEEPING,
  checkIn,
  fieldIn,
  INPUT_NAMES,
  isAnswerName,
  withoutRemarks,
  misspeltCheck,
  type OwnNames,
} from "./column-names";
import { INPUT_VARIABLE } from "./variables";

const BOOLEANS = new Map([
  ["true", true],
  ["vrai", true],
  ["false", false],
  ["faux", false],
]);

/** What the columns of a cases file mean. */
export interface Columns {
  /** Null in a lab whose variables are all that it sends. */
  input: string | null;
  checks: string[];
  fields: string[];
  /** The lone expected field. */
  answer?: string;
  hasTurns: boolean;
  unused: string[];
}

/** The top-level properties of the variants' schemas, each with its own schema. */
export type Properties = ReadonlyMap<string, JsonObject>;

/** What the variants' reply schemas say of the expected fields. */
export interface Shapes {
  hasSchema: boolean;
  properties: Properties;
  /** At any depth, by path. */
  paths: Properties;
}

export const shapesOf = (schemas: readonly JsonObject[]): Shapes => ({
  hasSchema: schemas.length > 0,
  properties: propertiesOf(schemas),
  paths: schemasByPath(schemas),
});

export const allowedValues = (schema: JsonObject): Json[] =>
  schema.const === undefined
    ? [...asList(schema.enum), ...asList(schema.anyOf).flatMap((option) => allowedValues(asObject(option)))]
    : [schema.const];

function propertiesOf(schemas: readonly JsonObject[]): Properties {
  return new Map(
    schemas.flatMap((root) =>
      Object.entries(asObject(resolvedRoot(root).properties)).map(
        ([name, schema]) => [name, dereferencedWithOptions(root, schema)] as const,
      ),
    ),
  );
}

/** A variable is the input only where no other column could be. */
export function inputColumn(columns: readonly string[], { chosenInput: chosen, variables }: OwnNames): string | null {
  const all = columns.filter((column) => (chosen === null ? INPUT_NAMES.includes(column) : column === chosen));
  const others = all.filter((column) => column === INPUT_VARIABLE || !variables.includes(column));
  if (others.length > 1) fail({ code: "several-inputs", columns: others });
  const input = others[0] ?? (all.length === 1 ? all[0] : undefined);
  return (
    input ??
    (chosen === null && variables.length > 0
      ? null
      : fail({ code: "no-input", columns: columns.filter((column) => column !== "expect") }))
  );
}

/** `turnsAre` tells what the column of that name holds, which in an older file may be an expected field. */
export function interpretColumns(
  columns: readonly string[],
  own: OwnNames,
  { turnsAre, hasFlatRows }: { turnsAre: "turns" | "lists" | "other"; hasFlatRows: boolean },
): Columns {
  const input = inputColumn(columns, own);
  const others = columns.filter((column) => column !== input && !own.variables.includes(column));
  for (const key of others) if (misspeltCheck(key)) fail({ code: "unknown-key", key, suggestion: misspeltCheck(key) });
  const checks = others.filter((column) => checkIn(column) ?? fieldIn(column));
  const isFull = others.includes("expect");
  // Beside `expect`, an `id` is only the case's name. In a flat row it is also a field, if a schema has one.
  const reserved = isFull ? ["id", "history", "expect"] : ["history"];
  const rest = others.filter((column) => !checks.includes(column) && !(column === "turns" && turnsAre === "turns"));
  const named = rest.filter((column) => own.properties.has(column) && !reserved.includes(column));
  const free = rest.filter((column) => !named.includes(column) && !BOOKKEEPING.includes(column));
  const isOpen = named.length === 0 && (isFull ? hasFlatRows : !checks.some((column) => BARE_CHECKS.includes(column)));
  const fields = !isOpen ? named : checks.length === 0 && !isFull ? withoutRemarks(free) : free.filter(isAnswerName);
  const hasTurns = turnsAre === "turns" || (turnsAre === "lists" && !fields.includes("turns"));
  const [lone, ...more] = [...fields, ...checks.flatMap((column) => fieldIn(column) ?? [])];
  const isAnswer = more.length === 0 && (fields.length === 1 || !/[.[]/.test(lone ?? ""));
  const unused = free.filter((column) => !fields.includes(column) && !(hasTurns && column === "turns"));
  return { input, checks, fields, answer: isAnswer ? lone : undefined, hasTurns, unused };
}

/** The JSON types that a schema allows, or none if it does not say. */
export function typesOf(schema: JsonObject): Json[] {
  const listed = schema.const === undefined ? asList(schema.enum) : [schema.const];
  if (listed.length > 0) return listed.map((value) => (isNumeric(value) ? "number" : typeof value));
  if (schema.type !== undefined) return [schema.type].flat();
  return asList(schema.anyOf ?? schema.oneOf).flatMap((option) => typesOf(asObject(option)));
}

export const hasNumbers = (types: readonly Json[]): boolean => types.includes("number") || types.includes("integer");

/** Without its currency and its grouping, and with a decimal point. `1,234` could be either, and stays as it is. */
function asNumberText(cell: string): string {
  const text = cell.replace(/[$€£¥]/, "").trim();
  const [number] = numbersIn(text);
  const isWhole = number?.start === 0 && number.end === text.length && !/^\D?[1-9]\d{0,2},\d{3}$/.test(text);
  return isWhole
    ? (plain(number.value).startsWith("-") ? "-" : "") + number.digits.replace(/^\./, "0.")
    : fold(cell).trim();
}

/** Whether the schema's type, range or choices rule this value out, so that no valid reply could equal it. */
export function forbids(schema: JsonObject, value: Json): boolean {
  if (Array.isArray(schema.anyOf) && schema.anyOf.every((option) => forbids(asObject(option), value))) return true;
  if (schema.enum !== undefined || schema.const !== undefined)
    return !allowedValues(schema).some((choice) => sameJson(choice, value));
  if (schema.format === "date" && typeof value === "string" && !/^\d{4}-\d\d-\d\d$/.test(value)) return true;
  const [least, most] = [asNumber(schema.minimum) ?? -Infinity, asNumber(schema.maximum) ?? Infinity];
  const number = asNumber(value);
  if (number !== null && (number < least || number > most)) return true;
  const types = typesOf(schema);
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof (number ?? value);
  return schema.type !== undefined && !types.includes(type) && !(Number.isInteger(number) && types.includes("integer"));
}

/** A cell has only text. Its type follows the schema, so `007` stays text where the field is text. */
export function typedField(text: string, schema: JsonObject | undefined): Json {
  const types = typesOf(schema ?? {});
  const choices = allowedValues(schema ?? {});
  const choice = choices.includes(text)
    ? text
    : choices.find((each) => typeof each === "string" && fold(each) === fold(text).trim());
  if (choice !== undefined) return choice;
  // Spreadsheets write TRUE, or VRAI.
  const value =
    (types.includes("boolean") ? BOOLEANS.get(text.trim().toLowerCase()) : undefined) ??
    parseJson(hasNumbers(types) ? asNumberText(text) : text) ??
    (text.startsWith("[") || types.includes("object") ? structured(text) : undefined);
  if (isNumeric(value) && isDecimal(schema ?? {})) return value;
  if (value === undefined || types.includes("string")) return text;
  return types.length > 0 || isObject(value) || Array.isArray(value) || jsonText(value) === text ? value : text;
}

/** An answer may be written in another form than the schema has for it: `Spam` for `spam`, or `18 km` for 18. */
export function keyAsValue(property: JsonObject, key: string): Json {
  const listed = allowedValues(property).find((value) => labelKey(plain(value)) === labelKey(key));
  return listed ?? (hasNumbers(typesOf(property)) ? numberKey(key)?.value : undefined) ?? typedField(key, property);
}
