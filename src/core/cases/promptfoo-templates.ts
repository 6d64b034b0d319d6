// As much of promptfoo's Nunjucks templates as can be filled exactly, which is `{{name}}`.
import { own, plain, type Json, type JsonObject } from "../base/json";
import { fill, placeholdersIn, RESERVED_NAMES } from "./variables";

export const TAG = /\{[{%#]/;
/** A text that stands for a file or for code. */
export const REFERENCE = /^(file:\/\/|package:)/;

const isPlainName = (name: string): boolean => /^\p{L}[\p{L}\d_]*$/u.test(name) && !RESERVED_NAMES.includes(name);

/** Its first tag that is no plain variable. */
export function logicIn(template: string): string | undefined {
  const names = placeholdersIn(template).filter(({ name }) => isPlainName(name));
  return /\{[{%#].*?([}%#]\}+|$)/m.exec(fill(template, Object.fromEntries(names.map(({ name }) => [name, ""]))))?.[0];
}

/** What `{{name}}` stands for. Undefined for an object, a file, or a text with tags of its own. */
export function variableText(name: string, vars: JsonObject): string | undefined {
  const value = own(vars, name) ?? "";
  if (typeof value === "string") return REFERENCE.test(value) || TAG.test(value) ? undefined : value.replace(/\n$/, "");
  const items = [value].flat();
  return items.some((item) => typeof item === "object") ? undefined : items.map(plain).join();
}

export function rendered(template: string, vars: JsonObject): string | undefined {
  const texts = placeholdersIn(template).map(({ name }) => [name, variableText(name, vars)]);
  const isExact = logicIn(template) === undefined && texts.every(([, text]) => text !== undefined);
  return isExact ? fill(template, Object.fromEntries(texts)) : undefined;
}

/** promptfoo makes a test of each item of such a variable. */
export const isExpanded = (value: Json): value is Json[] => Array.isArray(value) && typeof value[0] === "string";
