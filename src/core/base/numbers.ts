// Numbers as people write them: 1,000, 1 000, 1'000, 1.000.000, 1000.0, 12,5 and 1.234,5.
import { asNumber, isLongInteger, parseJson, plain, type LongInteger } from "./json";

export type Numeric = number | LongInteger;

export const isNumeric = (value: unknown): value is Numeric => typeof value === "number" || isLongInteger(value);

export interface WrittenNumber {
  value: Numeric;
  /** Its digits, with no sign, no grouping, and a decimal point. */
  digits: string;
  start: number;
  end: number;
}

const grouped = (mark: string, least = 1) => String.raw`[1-9]\d{0,2}(?:${mark}\d{3}){${least},}(?!\d)`;

/** The first that fits is taken. `1,234` is therefore over a thousand, and `1.234` is not. */
const FORMS: [pattern: string, toPlain: (text: string) => string][] = [
  // Beside more digits, it is part of a telephone number. `{,}` is how TeX groups.
  [
    String.raw`(?<!\+|\d[ -])${grouped(String.raw`(?:[ '’\u00a0\u2009\u202f]|\{,\})`)}(?:[.,]\d+)?(?![ -]?\d{3})`,
    (text) => text.replace(/\{,\}|[^\d.,]/g, "").replace(",", "."),
  ],
  [
    String.raw`(?:${grouped("\\.")},\d+|${grouped("\\.", 2)}(?!\.\d))`,
    (text) => text.replaceAll(".", "").replace(",", "."),
  ],
  [String.raw`(?<!\d,)${grouped(",")}(?:\.\d+)?(?!,\d)`, (text) => text.replaceAll(",", "")],
  // India groups by two, before the last three.
  [String.raw`(?<!\d,|\[)[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?(?!,?\d)`, (text) => text.replaceAll(",", "")],
  // In brackets, or with two commas or two points, it is a list or a version, whose numbers stand alone.
  [String.raw`(?<!\d[.,]|\[)\d+,\d+(?![.,]?\d)`, (text) => text.replace(",", ".")],
  [String.raw`(?:(?<!\d\.)\d+\.\d+(?!\.?\d)|(?<![\p{L}.)])\.\d+|\d+)(?:e[+-]?\d{1,3}(?!\w))?`, (text) => text],
];

/** A hyphen is a minus sign only where it joins nothing: 5-7 is a range. */
export const BEFORE_MINUS = String.raw`(?<![\p{sc=Latin}\p{N}%)\]}-])`;
const SIGN = String.raw`(${BEFORE_MINUS}[-−–][$€£]?)?`;
const NUMBER = new RegExp(String.raw`${SIGN}(?<!\d)(?:${FORMS.map(([form]) => `(${form})`).join("|")})`, "giu");

export const numbersIn = (text: string): WrittenNumber[] =>
  Array.from(text.matchAll(NUMBER), ({ 0: whole, 1: sign, index: start, ...groups }) => {
    const form = FORMS.findIndex((_, index) => groups[index + 2] !== undefined);
    const digits = FORMS[form]![1](groups[form + 2]!);
    const signed = sign ? `-${digits}` : digits;
    const exact = digits.length > 15 && parseJson(signed);
    return { value: isLongInteger(exact) ? exact : Number(signed), digits, start, end: start + whole.length };
  });

/** A float counts as it is written: 6.022e23 ends in zeros. */
const asBigInt = (value: Numeric): bigint =>
  BigInt(isLongInteger(value) ? plain(value) : Math.round(value).toLocaleString("en", { useGrouping: false }));

export function isWithin(a: Numeric, b: Numeric, tolerance: number): boolean {
  if (typeof a !== "number" || typeof b !== "number")
    return [a, b].map(asNumber).every(Number.isFinite) && Math.abs(Number(asBigInt(a) - asBigInt(b))) <= tolerance;
  // A float's own error must not put 11.77 further than 0.01 from 11.76.
  const slack = 4 * Number.EPSILON * Math.max(Math.abs(a), Math.abs(b));
  return a === b || (tolerance > 0 && Math.abs(a - b) <= tolerance + slack);
}
