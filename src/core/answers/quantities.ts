// Whole numbers with their units. The 8 of 5/8, of 2^8 or of 8:30 is only a piece of one.

import { asNumber } from "../base/json";
import { numbersIn, type Numeric, type WrittenNumber } from "../base/numbers";

export interface Unit {
  measures: string;
  size: number;
}

export interface Quantity {
  /** Null for a date, a time, a range or a root. */
  value: Numeric | null;
  /** What `1.200` or `1,200` is where the separators are the other way round. */
  otherwise?: number;
  /** 1,000,000 for "million". */
  scale: number;
  unit?: Unit;
  text: string;
  start: number;
  end: number;
}

const UNITS: [measures: string, size: number, names: string][] = [
  ["share", 0.01, "%|per ?cent|pour ?cents?"],
  ["mass", 1e-3, "mg|milligramm?e?s?"],
  ["mass", 1, "g|gramm?e?s?"],
  ["mass", 1e3, "kg|kilos?|kilogramm?e?s?"],
  ["mass", 1e6, "tonnes?|tons?"],
  ["length", 1e-3, "mm|millim[eè]t(?:re|er)s?"],
  ["length", 0.01, "cm|centim[eè]t(?:re|er)s?"],
  ["length", 1, "m|m[eè]t(?:re|er)s?"],
  ["length", 1e3, "km|kilom[eè]t(?:re|er)s?"],
  ["length", 0.0254, "inch|inches"],
  ["length", 0.3048, "ft|foot|feet"],
  ["length", 1609.344, "miles?"],
  ["volume", 1e-3, "ml|millilit(?:re|er)s?"],
  ["volume", 0.01, "cl|centilit(?:re|er)s?"],
  ["volume", 1, "l|lit(?:re|er)s?"],
  ["time", 1, "s|sec|seconde?s?"],
  ["time", 60, "mins?|minutes?"],
  ["time", 3600, "h|hrs?|hours?|heures?"],
  ["time", 86_400, "days?|jours?"],
  ["time", 604_800, "weeks?|semaines?"],
  ["months", 1, "months?|mois"],
  ["months", 12, "years?|ans?|années?"],
  ["dollars", 1, "\\$|usd|dollars?"],
  ["euros", 1, "€|eur|euros?"],
  ["pounds", 1, "£|gbp|lbs?|pounds?"],
  ["morning", 1, "a\\.?m"],
  ["afternoon", 1, "p\\.?m"],
  ["celsius", 1, "° ?c"],
  ["fahrenheit", 1, "° ?f"],
];
const SCALES: [scale: number, names: string][] = [
  [1e3, "thousand|k"],
  [1e4, "万"],
  [1e6, "millions?"],
  [1e8, "亿|億"],
  [1e9, "billion|milliards?"],
];

const named = (names: string) => new RegExp(`^(?:${names})$`, "iu");
const UNIT_NAMES = UNITS.map(([measures, size, names]) => ({ unit: { measures, size }, pattern: named(names) }));
const SCALE_NAMES = SCALES.map(([scale, names]) => ({ scale, pattern: named(names) }));

/** Stands for a number, so that a pattern can say how numbers are joined. */
const N = "\ue000";
const END = String.raw`(?![\p{sc=Latin}'])`;
const QUANTITY = new RegExp(
  String.raw`(?<=(?<![\p{sc=Latin}_]\^?)|${N} ?x)(?<currency>[$€£] ?)?(?<form>` +
    [
      String.raw`√ ?\(?${N}(?:\/${N})?|(?<![\p{L}])[πa-z]\/${N}|${N}[xyn](?![\p{L}${N}]| ?${N})|${N} ?[π√]${N}?|${N}(?:\.${N}){2,}|${N}(?:\/${N}){2,}|${N}(?:[:-]${N}| ?h ?${N}(?! ?min))+`,
      String.raw`(?<fraction>(?:${N} (?=${N}\/))?${N} ?\/ ?${N})`,
      String.raw`(?<power>(?:${N} ?[×x*] ?)?${N} ?\^ ?(?:${N}|\(${N}\)))`,
      N,
    ].join("|") +
    String.raw`)(?: ?(?<scale>${SCALES.map(([, names]) => names).join("|")})${END})?` +
    String.raw`(?:(?:[ -]| d[e'] ?)?(?<unit>${UNITS.map(([, , names]) => names).join("|")})${END}(?![${N}/^]| carr| cube))?`,
  "giu",
);

function fraction(parts: number[]): number {
  const [below = 1, above = 0, whole = 0] = parts.toReversed();
  return whole + ((whole < 0 ? -1 : 1) * above) / below;
}

function power(parts: number[]): number {
  const [exponent = 1, base = 0, factor = 1] = parts.toReversed();
  return Number((factor * Math.sign(base) * Math.abs(base) ** exponent).toPrecision(15));
}

function otherReading({ value }: WrittenNumber, written: string): { otherwise?: number } {
  if (!/^\D*[1-9]\d{0,2}[.,]\d{3}$/.test(written)) return {};
  return { otherwise: written.includes(".") ? Math.round(asNumber(value)! * 1000) : asNumber(value)! / 1000 };
}

export function quantitiesIn(prose: string): Quantity[] {
  const numbers = numbersIn(prose);
  /** For each offset of a number in the outline. */
  const places = new Map<number, number>();
  let outline = "";
  for (const [index, { start }] of numbers.entries()) {
    outline += prose.slice(numbers[index - 1]?.end ?? 0, start).replaceAll(N, " ");
    places.set(outline.length, index);
    outline += N;
  }
  outline += prose.slice(numbers.at(-1)?.end ?? 0).replaceAll(N, " ");

  return Array.from(outline.matchAll(QUANTITY), ({ 0: whole, index: at, groups }) => {
    const { form, currency, scale = "", unit = currency?.trim(), ...joined } = groups!;
    const parts = numbers.slice(places.get(at + whole.indexOf(N)), places.get(at + whole.lastIndexOf(N))! + 1);
    const [first, last] = [parts[0]!, parts.at(-1)!];
    const [start, end] = [first.start - whole.indexOf(N), last.end + whole.length - whole.lastIndexOf(N) - 1];
    const values = parts.map(({ value }) => asNumber(value)!);
    const text = prose.slice(start, end);
    // The sign of -€8 comes with its number.
    const name = unit ?? /[$€£]/.exec(text)?.[0];
    return {
      value: form === N ? first.value : joined.fraction ? fraction(values) : joined.power ? power(values) : null,
      ...(form === N && otherReading(first, prose.slice(first.start, first.end))),
      scale: (scale && SCALE_NAMES.find(({ pattern }) => pattern.test(scale))?.scale) || 1,
      unit: name === undefined ? undefined : UNIT_NAMES.find(({ pattern }) => pattern.test(name))?.unit,
      text,
      start,
      end,
    };
  });
}
