// Reading and showing the values of checks.
import { asObject, isObject, parseJson, plain, type Json } from "../base/json";
import { isNumeric } from "../base/numbers";
import { parsePython } from "../base/python-literal";
import { containsText, isOnlyInsideWord } from "../base/text-match";
import { Field } from "../files/field";
import { innerSchema } from "../schema/wrapped";
import type { CheckDefinition, CheckWords } from "./definition";

export const defineCheck = <Value>(entry: CheckDefinition<Value>): CheckDefinition<Value> => entry;

/** People write `contains: 42` as often as `"42"`. */
export function literal(field: Field): string {
  return isNumeric(field.value) || typeof field.value === "boolean" ? plain(field.value) : field.name();
}

/** As a form leaves a check that is not filled in. */
export const isBlank = (value: Json | undefined): boolean => ["[]", "{}", '""', '[""]'].includes(JSON.stringify(value));

export const oneOrMore = (field: Field): Field[] => (Array.isArray(field.value) ? field.items() : [field]);

/** The list or the object that a text spells, in JSON or in Python. Otherwise the text. */
export function structured(text: string): Json {
  const parsed = /^\s*[[{]/.test(text) ? (parseJson(text) ?? parsePython(text)) : undefined;
  return isObject(parsed) || Array.isArray(parsed) ? parsed : text;
}

export const listed = (value: Json): string => (Array.isArray(value) ? value.map(plain).join(", ") : plain(value));

export const orNothing = (value: Json, { nothing }: CheckWords): string => (value === null ? nothing : plain(value));

export const asIs = (text: string): string => text;

export const readSchema = (field: Field) => asObject(innerSchema(field.object("schema")));

/** A substring still counts, since a stem may be meant, but the bench says how often. */
export function insideWord(pass: boolean, texts: readonly string[], parts: readonly string[]): { insideWord?: string } {
  const found = (part: string) => texts.filter((text) => containsText(text, part));
  const part = pass ? parts.find((each) => found(each).every((text) => isOnlyInsideWord(text, each))) : undefined;
  return part === undefined ? {} : { insideWord: part };
}
