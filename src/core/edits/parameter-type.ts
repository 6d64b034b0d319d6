// A parameter's type, and the choices that it is limited to.
import { asList, asObject, parseJson, plain, sameJson, type Json, type JsonObject } from "../base/json";

export const PARAMETER_TYPES = ["string", "number", "integer", "boolean", "array", "object"] as const;

/** A list's choices are those of its items. */
const holderIn = (schema: JsonObject): JsonObject => (schema.type === "array" ? asObject(schema.items) : schema);

export const parameterChoices = (schema: JsonObject): string[] => asList(holderIn(schema).enum).map(plain);

/** One that is not written is that of its choices, if they have the same. */
export function typeOf({ type, enum: choices }: JsonObject): Json | undefined {
  const types = new Set(asList(choices).map((choice) => typeof choice));
  return type ?? (["string", "number", "boolean"] as const).find((each) => types.size === 1 && types.has(each));
}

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
  const values = choices.flatMap((choice) => valueOf(choice, typeOf(schema) ?? "string") ?? []);
  const { enum: before, ...rest } = schema;
  if (values.length === 0 || values.length < choices.length) return rest;
  // The model sees the order of keywords. New choices go where people write them, after the type.
  const first = before === undefined && schema.type !== undefined && { type: schema.type, enum: values };
  return { ...first, ...schema, enum: values };
}

export const choicesInLine = (line: string): string[] => line.split(",").flatMap((choice) => choice.trim() || []);

/** Whether it can have choices, and a line with commas between them loses nothing of those that it has. */
export function hasChoicesInLine(schema: JsonObject): boolean {
  const holder = holderIn(schema);
  const isBare = Object.keys(schema).every((key) => key === "description");
  const retyped = withChoices(holder, choicesInLine(parameterChoices(schema).join(",")));
  const mayHave = isBare || ["string", "number", "integer"].some((type) => type === typeOf(holder));
  return mayHave && sameJson(retyped.enum, holder.enum);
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
