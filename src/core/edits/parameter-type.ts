// A parameter's type, and the choices that it is limited to.
import { asList, asObject, parseJson, plain, type Json, type JsonObject } from "../base/json";

export const PARAMETER_TYPES = ["string", "number", "integer", "boolean", "array", "object"] as const;

/** A list's choices are those of its items. */
const holderIn = (schema: JsonObject): JsonObject => (schema.type === "array" ? asObject(schema.items) : schema);

export const parameterChoices = (schema: JsonObject): string[] => asList(holderIn(schema).enum).map(plain);

export const takesTexts = (schema: JsonObject): boolean => holderIn(schema).type === "string";

/** Undefined if the type has no such value. */
function valueOf(choice: string, type: Json | undefined): Json | undefined {
  if (type === "string") return choice;
  const value = parseJson(choice);
  const fits = type === "integer" ? Number.isInteger(value) : type !== "object" && typeof value === type;
  return fits ? value : undefined;
}

/** With choices that its type cannot all hold, it has none. */
export function withChoices(schema: JsonObject, choices: readonly string[]): JsonObject {
  if (schema.type === "array") return { ...schema, items: withChoices(asObject(schema.items), choices) };
  const values = choices.flatMap((choice) => valueOf(choice, schema.type) ?? []);
  const { enum: _before, ...rest } = schema;
  return values.length > 0 && values.length === choices.length ? { ...schema, enum: values } : rest;
}

/** Its choices go with it, as far as the new type can hold them. */
export function withType(schema: JsonObject, type: string): JsonObject {
  const { enum: _choices, items, ...rest } = schema;
  const retyped = { ...rest, type, ...(type === "array" && { items: items ?? { type: "string" } }) };
  return withChoices(retyped, parameterChoices(schema));
}

/** Whether a change of type has dropped choices, or what a list's items must be. */
export const losesRules = (before: JsonObject, after: JsonObject): boolean =>
  parameterChoices(after).length < parameterChoices(before).length ||
  Object.keys(asObject(before.items)).some((key) => key !== "type" && key !== "enum");
