// Whether the number that a reply gives is the key.

import { asNumber } from "../base/json";
import { isWithin, type Numeric } from "../base/numbers";
import { numbersGiven } from "./number-given";
import { withWholeNumbers } from "./number-words";
import { anyOf, plainProse } from "./prose";
import { quantitiesIn, type Quantity, type Unit } from "./quantities";
import { unsure, wrong, type Reader } from "./reading";

/** "12 Angry Men" and "2nd" have none. */
const UNIT = /^(?: ?°| \p{Ll}+\d?)?(?:\/\p{Ll}+\d?)?$/u;

/** A key that is one number, with a unit of one word or none, or working that ends in `#### 18`. */
export function numberKey(key: string): Quantity | null {
  const written = key.includes("####") ? key.slice(key.lastIndexOf("####") + 4) : key;
  if (!/^[^\p{L}\d]*(?:\\[dt]?frac\{)?\p{N}/u.test(written)) return null;
  const prose = plainProse(written).replace(/^\+|\.$/g, "");
  const [only, ...others] = quantitiesIn(prose);
  // A zero in front makes it a code.
  const isLone = only?.start === 0 && others.length === 0 && !/^0\d/.test(prose);
  return isLone && only.value !== null && UNIT.test(prose.slice(only.end)) ? only : null;
}

const isClose = (a: number, b: number, tolerance: number): boolean =>
  isWithin(Number(a.toPrecision(14)), Number(b.toPrecision(14)), tolerance);

const shareOf = (unit?: Unit): number => (unit?.measures === "share" ? unit.size : 1);

/** A side that names no unit may mean the other's. "5 million" is then 5 as well as 5,000,000, and 15% is 15 or 0.15. */
function isEqual(key: Quantity, value: Numeric | null, { unit, scale }: Quantity, tolerance: number): boolean {
  if (value === null || key.value === null) return false;
  const [wanted, given] = [asNumber(key.value)! * key.scale, asNumber(value)! * scale];
  if (key.unit && unit && key.unit !== unit)
    return key.unit.measures === unit.measures && isClose(wanted, (given * unit.size) / key.unit.size, tolerance);
  if ((key.scale === scale || key.scale === 1 || scale === 1) && isWithin(key.value, value, tolerance)) return true;
  const isScaled = key.scale * shareOf(key.unit) !== scale * shareOf(unit);
  return isScaled && isClose(wanted * shareOf(key.unit), given * shareOf(unit), tolerance);
}

/** 0.33 for 1/3, or 3.14159 for 3.14: only the user knows how many digits matter. */
function isRounding({ value: a }: Quantity, { value: b }: Quantity): boolean {
  if (typeof a !== "number" || typeof b !== "number") return false;
  const decimals = Math.min(...[a, b].map((each) => String(each).split(".")[1]?.length ?? 0));
  return decimals >= 2 && String(a).length !== String(b).length && Math.abs(a - b) <= 0.5 * 10 ** -decimals;
}

const ASKS_YEAR = /(?:what|which) year|\bwhen\b|quelle année|\bquand\b/i;
const ENGLISH = new RegExp(anyOf("the|is|are|was|of|and|it|so|has|about|answer"), "iu");

export const readNumber: Reader = (reply, keys, { question, tolerance }) => {
  // The floor tries one short reply on every case, of which there may be 50,000.
  if (tolerance === 0 && [reply, ...keys].every((each) => /^(?:0|[1-9]\d*)$/.test(each)))
    return { read: reply, pass: keys.includes(reply) };
  const wanted = keys.flatMap((key) => numberKey(key) ?? []);
  // Asked for a year, a reader passes over days and durations.
  const isYear = ASKS_YEAR.test(question) && keys.every((key) => /^[12]\d{3}$/.test(key));
  const prose = isYear ? reply.replace(/(?<![\d,.])\d{1,3}(?![,.]?\d)/g, "") : withWholeNumbers(reply);
  const [given, ...others] = numbersGiven(prose, question);
  // These are numbers only where there is no other.
  if (!given)
    return keys.includes(/\b(?:none|aucune?)\b/i.test(reply) ? "0" : /\b(?:one|une? seule?)\b/i.test(reply) ? "1" : "")
      ? unsure(null)
      : wrong(null);
  const read = given.text;
  const isKey = (each: Quantity, value = each.value) => wanted.some((key) => isEqual(key, value, each, tolerance));
  if (isKey(given)) return { read, pass: true };
  // 1.200 is over a thousand in many languages, and hardly in English.
  if (isKey(given, given.otherwise ?? null))
    return /\p{L}|€/u.test(reply) && !ENGLISH.test(reply) ? { read, pass: true } : unsure(read);
  const isOpen =
    others.some((each) => isKey(each)) ||
    wanted.some((key) => isRounding(key, given) || (key.text.includes(".") && key.otherwise === given.value));
  return isOpen ? unsure(read) : wrong(read);
};

/** For the check `number`. */
export const lastNumberIn = (text: string): Quantity | undefined => quantitiesIn(plainProse(text)).at(-1);
