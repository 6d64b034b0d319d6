// The numbers of a reply that the model was not given. In doubt a number counts as given, since a false alarm costs more.
import { withDigits } from "../answers/number-words";
import { quantitiesIn, type Quantity } from "../answers/quantities";
import { leavesOf, parseJson, plain } from "../base/json";
import { numbersIn, type Numeric } from "../base/numbers";

const MONTHS =
  "jan(?:uary|vier)? feb(?:ruary)?|févr(?:ier)? mar(?:ch|s)? apr(?:il)?|avr(?:il)? ma[iy] june?|juin july?|juil(?:let)? " +
  "aug(?:ust)?|août sept?(?:ember|embre)? oct(?:ober|obre)? nov(?:ember|embre)? d[eé]c(?:ember|embre)?";
/** Beside a number, since "may" and "march" are also verbs. */
const MONTH_NAMES = MONTHS.split(" ").map(
  (name) => new RegExp(String.raw`\d(?:\p{L}{2}(?: of)?)? (?:${name})\b|\b(?:${name})\.? \d`, "iu"),
);
const NUMBERING = /(?<=^[ \t>*#_-]{0,8}|[.:;!?] |(?:step|étape|option) )\(?(\d\d?)(?= ?[.):][*_]*\s+\S)/gim;
/** Commas part the items of `[101,205]` and of `Ada,3,12`. */
const ITEMS = /(?<=[[(]|[\p{L}"],)\d[\d.,]*/gu;

const keyOf = (value: Numeric): string => plain(value).replace("-", "");
const partsOf = (text: string): string[] => numbersIn(text).map(({ value }) => keyOf(value));

/** Of JSON only the values count, without their escapes. */
function proseOf(text: string): string {
  const json = parseJson(text);
  return typeof json === "object" ? leavesOf(json).join("\n") : text;
}

/** Also those that end an id, such as `AB123`. */
const allQuantities = (text: string): Quantity[] => quantitiesIn(text.replace(/(?<=[\p{L}_])(?=\d)/gu, " "));

function valuesOf({ value, otherwise, scale, unit, text }: Quantity): string[] {
  const readings = [value ?? [], otherwise ?? []].flat();
  const values = readings.map((each) => (typeof each === "number" && scale > 1 ? Math.round(each * scale) : each));
  // 2 pm is 14:00.
  const hour = unit?.measures === "afternoon" ? [parseInt(text) + 12] : [];
  return [...values, ...hour].map(keyOf);
}

function knownIn(text: string): string[] {
  const months = MONTH_NAMES.flatMap((name, index) => (name.test(text) ? index + 1 : []));
  const hours = Array.from(text.matchAll(/\b(1[3-9]|2[0-3])(?=:\d\d| ?h)/g), ([hour]) => Number(hour) - 12);
  const one = /\b(?:one|une?)\b/i.test(text) ? [1] : [];
  return [
    ...partsOf(text),
    ...(text.match(ITEMS) ?? []).flatMap((items) => partsOf(items.replaceAll(",", " , "))),
    ...allQuantities(withDigits(text)).flatMap((each) => [...valuesOf(each), ...partsOf(each.text)]),
    ...[...months, ...hours, ...one].map(keyOf),
  ];
}

/** A list counts up from 1, so the 42 of "42. That is all" is a claim. */
function withoutNumbering(text: string): string {
  let highest = 0;
  return text.replace(NUMBERING, (whole, digits: string) => {
    if (Number(digits) > highest + 1) return whole;
    highest = Math.max(highest, Number(digits));
    return "";
  });
}

/** As the reply writes them, each once. */
export function newNumbers(reply: string, given: readonly string[]): string[] {
  const known = new Set(given.map(proseOf).flatMap(knownIn));
  const isKnown = (key: string) => known.has(key);
  const invented = allQuantities(withoutNumbering(proseOf(reply))).filter(
    (each) => !valuesOf(each).some(isKnown) && !partsOf(each.text.replace(/(?:[:h] ?00)+/, "")).every(isKnown),
  );
  return [...new Set(invented.map(({ text }) => text))];
}
