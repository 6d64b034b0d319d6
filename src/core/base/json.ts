import { LIMITS } from "./limits";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type JsonPath = readonly (string | number)[];

/**
 * An integer beyond 2^53, which a float would round. It is no BigInt, so that it passes through `JSON.stringify` and
 * libraries as it is. `parseJson` makes it, and `jsonText` writes it as the number.
 */
export type LongInteger = { "#digits": string };

export const isLongInteger = (value: unknown): value is LongInteger =>
  typeof value === "object" && value !== null && "#digits" in value && /^-?\d+$/.test(jsonText(value));

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLongInteger(value);
}

/** Keys come from users and models, so `constructor` must not find the prototype's. */
export function own(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asText = (value: Json | undefined): string => (typeof value === "string" ? value : "");
export const asNumber = (value: Json | undefined): number | null =>
  typeof value === "number" ? value : isLongInteger(value) ? Number(value["#digits"]) : null;

/** Spelt out, it is searched for ten times as fast as `\d{16}`. */
const MANY_DIGITS = new RegExp("\\d".repeat(16));

/** Puts each long integer of a JSON text in the form that `JSON.parse` keeps whole. */
export function wrapLongIntegers(text: string): string {
  if (!MANY_DIGITS.test(text)) return text;
  let inString = false;
  return text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    const digits = inString ? undefined : /^(-?[1-9]\d{15,299})(?:\.0+)?$/.exec(token)?.[1];
    return digits && !Number.isSafeInteger(Number(digits)) ? `{"#digits":"${digits}"}` : token;
  });
}

export const WRAPPED_INTEGER = /\{\s*"#digits": ?"(-?[1-9]\d{15,299})"\s*\}/g;
export const unwrapLongIntegers = (text: string): string =>
  text.includes("#digits") ? text.replace(WRAPPED_INTEGER, "$1") : text;

/** For whatever a model, a server or a person reads. `JSON.stringify` is only for what we alone read back. */
export const jsonText = (value: unknown, indent?: number | string): string =>
  unwrapLongIntegers(JSON.stringify(value ?? null, null, indent));

/** Text as it is, anything else as JSON. */
export const plain = (value: Json): string => (typeof value === "string" ? value : jsonText(value));

export function leavesOf(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(leavesOf) : [plain(value)];
}

/** The offset of the first bracket outside strings after which the nesting is as `isReached` wants, or -1. */
function bracketWhere(text: string, start: number, isReached: (depth: number) => boolean): number {
  let depth = 0;
  let inString = false;
  for (let offset = start; offset < text.length; offset++) {
    const character = text[offset];
    if (inString) {
      if (character === "\\") offset++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if ((character === "{" || character === "[") && isReached(++depth)) return offset;
    else if ((character === "}" || character === "]") && isReached(--depth)) return offset;
  }
  return -1;
}

/** Where brackets nest past the limit, or -1. Recursive readers overflow the stack long after. */
export const tooDeepAt = (text: string): number => bracketWhere(text, 0, (depth) => depth > LIMITS.jsonDepth);

/** Just past the bracket that closes the one at `start`, or -1. */
export function closingOffset(text: string, start: number): number {
  const closing = bracketWhere(text, start, (depth) => depth === 0);
  return closing === -1 ? -1 : closing + 1;
}

/** Strict JSON, or undefined. */
export function parseJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(wrapLongIntegers(text));
    // Each level takes two brackets, so most chunks of a stream need no second look.
    return text.length <= 2 * LIMITS.jsonDepth || tooDeepAt(text) === -1 ? value : undefined;
  } catch {
    return undefined;
  }
}

/** JSON in which key order does not show. */
export function canonical(value: unknown): string {
  const text = JSON.stringify(value ?? null, (_key, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
  return unwrapLongIntegers(text);
}

export const sameJson = (a: Json | undefined, b: Json | undefined): boolean =>
  a === b || (a !== undefined && b !== undefined && canonical(a) === canonical(b));

export const toPointer = (path: JsonPath): string =>
  path.map((part) => `/${String(part).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const fromPointer = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));

export function valueAt(root: Json | undefined, path: JsonPath): Json | undefined {
  let value = root;
  for (const part of path) value = Array.isArray(value) ? value[Number(part)] : own(value, String(part));
  return value;
}
