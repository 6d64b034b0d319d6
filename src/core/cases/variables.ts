// `{{name}}` in a variant's texts, and the values that fill it.
import { own, plain, type JsonObject } from "../base/json";
import type { Span } from "../schema/locate";

export const INPUT_VARIABLE = "input";
export const DEFAULT_MESSAGE = "{{input}}";

/** Columns with a structure of their own. */
export const RESERVED_NAMES = ["expect", "history"];

const PLACEHOLDER = /\{\{([^{}\r\n]{1,100})\}\}/g;

export const isVariableName = (name: string): boolean =>
  /^[\p{L}\p{N}_]([\p{L}\p{N}_ .-]{0,78}[\p{L}\p{N}_])?$/u.test(name);

export const placeholdersIn = (text: string): (Span & { name: string })[] =>
  Array.from(text.matchAll(PLACEHOLDER), ({ 0: whole, 1: name = "", index: start }) => ({
    name: name.trim(),
    start,
    end: start + whole.length,
  })).filter(({ name }) => isVariableName(name));

/** One pass, so that a value is never expanded again. A name that has no value stays as it is written. */
export const fill = (text: string, values: JsonObject): string =>
  text.replace(PLACEHOLDER, (whole, name: string) => {
    const value = own(values, name.trim());
    return value === undefined ? whole : plain(value);
  });
