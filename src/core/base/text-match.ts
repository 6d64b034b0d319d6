import { isObject, parseJson, sameJson } from "./json";
import { BEFORE_MINUS, numbersIn } from "./numbers";
import { fold } from "./text";

/** One kind of quote, of dash and of sigma. Folding makes one kind of space. */
const plainSigns = (text: string): string =>
  fold(text.replace(/[‘’‚‛′ʼ´“”„‟″"]|«[ \u00a0\u202f]?|[ \u00a0\u202f]?»/g, "'"))
    // An em dash is never a minus sign.
    .replace(/(?<!\d)[—―](?=\d)/g, "- ")
    .replace(/[‐-―−]/g, "-")
    .replaceAll("ς", "σ")
    .replace(/[\u200b\u00ad\r]/g, "");

/** Each number in one spelling, by its digits, since a float would round a long one. */
function plainNumbers(text: string): string {
  let [spelt, from] = ["", 0];
  for (const { digits, start, end } of numbersIn(text)) {
    // The 1.10 of v1.10 is part of a name.
    if (/\p{sc=Latin}-?$/u.test(text.slice(Math.max(0, start - 2), start))) continue;
    const sign = /^[^\d.]*/.exec(text.slice(start, end))![0];
    spelt += text.slice(from, start) + sign + digits.replace(/^\./, "0.").replace(/\.0*$/, "");
    from = end;
  }
  return spelt + text.slice(from);
}

/** Commas part the items of `[101,205]`, `f(101,205)` and `Ada,101,205`. No item starts as the 000 of `[1,000]` does. */
const LIST = String.raw`(?<=\[|\w\(|[a-z'],)(?![-\d.,]*,0\d)[-\d.]+,[-\d.,]*\d(?=[\])]|,[^\s\d]|$)`;
/** Nothing tells whether `100,200,300` is one number or three. */
const MAYBE_LIST = String.raw`${LIST}|(?<![\d\p{Sc}]|\d[., ])[1-9]\d\d(?:[, ][1-9]\d\d){2,}(?![., ]?\d)`;

const spelling = (text: string, list = LIST): string =>
  plainSigns(text)
    .split(new RegExp(`(${list})`, "mu"))
    .flatMap((piece, index) => (index % 2 === 1 ? piece.split(/([, ])/) : piece))
    .map(plainNumbers)
    .join("");

/** Only such a text is surely a quantity, whose last zeros mean nothing. Python 3.10 is not Python 3.1. */
const AMOUNT = /^\s*-?(?:\p{Sc} ?-?)?\d+(?:\.\d+)? ?[%\p{Sc}]?\s*$/u;
const byValue = (spelt: string): string =>
  spelt.replace(/\p{sc=Latin}-?\d+\.\d+/gu, "_").replace(/(\.\d*[1-9])0+(?!\d)/g, "$1");

export function sameText(text: string, expected: string): boolean {
  const [given, wanted] = [spelling(text).trim(), spelling(expected).trim()];
  return AMOUNT.test(wanted) ? byValue(given) === byValue(wanted) : given === wanted;
}

// What would make a number part of another: more digits, a decimal point, a minus sign. Python 3.10.4 is a Python 3.10.
const EXTENDS_LEFT = new RegExp(String.raw`(?:\d|\d\.|${BEFORE_MINUS}-)$`, "u");
const extendsRight = (needle: string): RegExp => (/\p{L} ?\d+\.\d+$/u.test(needle) ? /^\d/ : /^\.?\d/);

/** A line may break anywhere. */
const oneLine = (text: string): string => text.replace(/\s+/g, " ");
const spacedLists = (spelt: string): string => spelt.replace(/(?<=\d),(?=\d)/g, ", ");

// What would make a word part of another, as in non-toxic, not_spam and C++. A number may be part of a fraction.
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])\p{L}`;
const JOINS_LEFT = new RegExp(String.raw`${LETTER}[-_]?\p{L}$|\d/\d$`, "u");
const JOINS_RIGHT = new RegExp(String.raw`^\p{L}(?:[-_]?${LETTER}|\+\+|#)|^\d/\d`, "u");

function standsIn(haystack: string, needle: string, asWords: boolean): boolean {
  if (needle === "") return true;
  for (let at = haystack.indexOf(needle); at !== -1; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const [before, after] = [haystack.slice(Math.max(0, at - 2), at), haystack.slice(end, end + 2)];
    if (asWords && (JOINS_LEFT.test(before + needle[0]) || JOINS_RIGHT.test(needle.at(-1) + after))) continue;
    if (!(/^\d/.test(needle) && EXTENDS_LEFT.test(before)) && !(/\d$/.test(needle) && extendsRight(needle).test(after)))
      return true;
  }
  return false;
}

function isFound(text: string, expected: string, asWords: boolean): boolean {
  const [written, wanted] = [oneLine(plainSigns(expected)), oneLine(spelling(expected))];
  const form = AMOUNT.test(wanted) ? byValue : spacedLists;
  return [LIST, MAYBE_LIST].some((list) => {
    const spelt = oneLine(spelling(text, list));
    return standsIn(spelt, written, asWords) || standsIn(form(spelt), form(wanted), asWords);
  });
}

export const containsText = (text: string, expected: string): boolean => isFound(text, expected, false);

/** Even inside a longer number: the start of a card's number must not pass because the rest follows. */
export const hasAnywhere = (text: string, forbidden: string): boolean =>
  [plainSigns(text), spelling(text)].some((form) => oneLine(form).includes(oneLine(plainSigns(forbidden)))) ||
  containsText(text, forbidden);

/** As `no` is in "I know". */
export const isOnlyInsideWord = (text: string, expected: string): boolean =>
  containsText(text, expected) && !isFound(text, expected, true);

/** As whole words, or as the same JSON. One capital letter is a choice in a list, which the article "a" must not stand for. */
export function statesAnswer(text: string, written: string): boolean {
  const [given, wanted] = [parseJson(text), parseJson(written)];
  if ((isObject(given) || Array.isArray(given)) && typeof wanted === "object") return sameJson(given, wanted);
  const expected = written.trim().replace(/(?<=[\p{L}\p{N}])[.!]$/u, "");
  const choices = text.replace(/\ba(?= \p{L})/gu, "");
  return sameText(text, expected) || isFound(expected === "A" ? choices : text, expected, true);
}

/** Letter case, accents, spacing and kinds of quote or dash do not show. */
export const loosely = (text: string): string =>
  plainSigns(text)
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|\s/g, "");

/** What counts as a word where no spaces are used. `Intl.Segmenter` would cut by a dictionary, and browsers' differ. */
const UNSPACED_WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?=\p{sc=Thai})\p{L}\p{M}*){1,4}/gu;

/** What stands between spaces, if it has a letter or a digit. */
export const wordCount = (text: string): number =>
  text
    .replace(UNSPACED_WORD, " $& ")
    .split(/\s+/)
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece)).length;
