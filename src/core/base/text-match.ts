import { isObject, parseJson, sameJson } from "./json";
import { BEFORE_MINUS, numbersIn } from "./numbers";
import { fold } from "./text";

/** One kind of quote and one of dash. Folding makes one kind of space. */
const plainSigns = (text: string): string =>
  fold(text.replace(/[‘’‚‛′ʼ´“”„‟″"]|«[ \u00a0\u202f]?|[ \u00a0\u202f]?»/g, "'"))
    // An em dash is never a minus sign.
    .replace(/(?<!\d)[—―](?=\d)/g, "- ")
    .replace(/[‐-―−]/g, "-")
    .replace(/[\u200b\u00ad\r]/g, "");

/** Each number in one spelling, by its digits, since a float would round a long one. */
function plainNumbers(text: string): string {
  let [spelt, from] = ["", 0];
  for (const { digits, start, end } of numbersIn(text)) {
    // The 1.10 of v1.10 is part of a name.
    if (/\p{sc=Latin}-?$/u.test(text.slice(Math.max(0, start - 2), start))) continue;
    const sign = /^[^\d.]*/.exec(text.slice(start, end))![0];
    spelt += text.slice(from, start) + sign + digits.replace(/^\./, "0.").replace(/\.0*$|(?<=\.\d*[1-9])0+$/, "");
    from = end;
  }
  return spelt + text.slice(from);
}

const spelling = (text: string): string => plainNumbers(plainSigns(text));

export const sameText = (text: string, expected: string): boolean =>
  spelling(text).trim() === spelling(expected).trim();

// What would make a number part of another: more digits, a decimal point, a minus sign.
const EXTENDS_LEFT = new RegExp(String.raw`(?:\d|\d\.|${BEFORE_MINUS}-)$`, "u");
const EXTENDS_RIGHT = /^\.?\d/;

/** A line may break anywhere, and a comma that is still between digits parts the numbers of a list. */
const searchable = (text: string): string =>
  spelling(text)
    .replace(/\s+/g, " ")
    .replace(/(?<=\d),(?=\d)/g, ", ");

// What would make a word part of another, as in non-toxic, not_spam and C++. A number may be part of a fraction.
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])\p{L}`;
const JOINS_LEFT = new RegExp(String.raw`${LETTER}[-_]?\p{L}$|\d/\d$`, "u");
const JOINS_RIGHT = new RegExp(String.raw`^\p{L}(?:[-_]?${LETTER}|\+\+|#)|^\d/\d`, "u");

function isFound(text: string, expected: string, asWords: boolean): boolean {
  const haystack = searchable(text);
  const needle = searchable(expected);
  for (let at = haystack.indexOf(needle); at !== -1; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const [before, after] = [haystack.slice(Math.max(0, at - 2), at), haystack.slice(end, end + 2)];
    if (asWords && (JOINS_LEFT.test(before + needle[0]) || JOINS_RIGHT.test(needle.at(-1) + after))) continue;
    if (!(/^\d/.test(needle) && EXTENDS_LEFT.test(before)) && !(/\d$/.test(needle) && EXTENDS_RIGHT.test(after)))
      return true;
  }
  return false;
}

export const containsText = (text: string, expected: string): boolean => isFound(text, expected, false);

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

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** What stands between spaces, if it has a letter or a digit. Scripts that use no spaces are cut by dictionary. */
export const wordCount = (text: string): number =>
  text
    .split(/\s+/)
    .map((piece) =>
      UNSPACED.test(piece)
        ? [...words.segment(piece)].filter(({ isWordLike }) => isWordLike).length
        : Number(/[\p{L}\p{N}]/u.test(piece)),
    )
    .reduce((sum, count) => sum + count);
