// The words of a text, and whether they state those of another. No dictionary is used, since browsers have different ones.

import { memo } from "../base/memo";
import { numbersIn } from "../base/numbers";
import { withDigits } from "./number-words";
import { isDoubted, isNegated, isRefuted } from "./stance";

export interface Word {
  /** Without capitals or accents. A number has only its digits. */
  text: string;
  written: string;
  /** What parts it from the word before. */
  gap: string;
  /** As the A of "vitamin A" is, and the article is not. */
  isLetter: boolean;
  isNegated: () => boolean;
  isDoubted: () => boolean;
  isRefuted: () => boolean;
}

/** Scripts whose words touch each other, or their endings. */
const JOINING = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"].map(
  (name) => `\\p{scx=${name}}`,
);
const HAS_JOINING = new RegExp(`[${JOINING.join("")}]`, "u");
const WORD = new RegExp(
  [
    String.raw`(?<![\p{L}\d.])-\d+(?:\.\d+)*|\d+(?:[.:/]\d+)*(?:(?:st|nd|rd|th|er|ère|e|ème)(?!\p{L}))?`,
    String.raw`(?:\p{Lu}\.){2,}`,
    ...JOINING.map((script) => String.raw`(?:(?=[\p{L}\p{M}])${script})+`),
    String.raw`(?:(?![${JOINING.join("")}])\p{L}\p{M}*)+(?:\+\+|#|(?<=(?<!\p{L})[ABO]{1,2})[+-](?![\p{L}\d]))?`,
  ].join("|"),
  "gu",
);

const LIGATURES: Record<string, string> = { œ: "oe", æ: "ae", ß: "ss", ø: "o", ł: "l", đ: "d" };

function spelling(word: string): string {
  if (/^-?\d/.test(word)) return word.replace(/\p{L}+$/u, "").replace(/^0(?=\d:)/, "");
  const small = word.toLowerCase().replaceAll(".", "");
  if (!/[^a-z]/.test(small)) return small;
  return small
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[œæßøłđ]/g, (letter) => LIGATURES[letter]!)
    .normalize("NFC");
}

/** 33,573 is one word. */
function ungrouped(prose: string): string {
  let [text, from] = ["", 0];
  for (const { digits, start, end } of numbersIn(prose)) {
    text += prose.slice(from, start) + /^[^\d.]*/.exec(prose.slice(start, end))![0] + digits;
    from = end;
  }
  return text + prose.slice(from);
}

export function wordsIn(prose: string): Word[] {
  const text = ungrouped(withDigits(prose));
  let end = 0;
  return Array.from(text.matchAll(WORD), ({ 0: written, index }) => {
    const gap = text.slice(end, index);
    end = index + written.length;
    const isArticle = gap !== " " && /^ \p{L}/u.test(text.slice(end, end + 2));
    const isLetter = /^[A-Z]$/.test(written) && !isArticle && gap !== "'" && text[end] !== "'";
    return {
      text: spelling(written),
      written,
      gap,
      isLetter,
      isNegated: () => isNegated(text, index),
      isDoubted: () => isDoubted(text, index),
      isRefuted: () => isRefuted(text, index + written.length),
    };
  });
}

const SMALL_WORDS = new Set(
  (
    "a an the of in on at to for from by with and or as is are was were be it its s that this his her their " +
    "what which who where when how does do did between " +
    "le la les l un une du de des d au aux en et ou est sont dans sur par pour ce c qui que qu son sa ses " +
    "quel quelle lequel laquelle entre"
  ).split(" "),
);

export const isSmallWord = ({ text, isLetter }: Word): boolean => !isLetter && SMALL_WORDS.has(text);

/** A text that has only small words has no others to go by. */
export function contentOf(words: readonly Word[]): readonly Word[] {
  const content = words.filter((word) => !isSmallWord(word));
  return content.length > 0 ? content : words;
}

/** "Is", "of" and the like before a word of those scripts, and the particles, copulas and "city" that follow one. */
const JOINS_BEFORE = /(?:^|(?<![不没沒非])(?:[是为為在的于於叫和即属屬]|は|が|คือ|เป็น|ของ|ที่))$/u;
const JOINS_AFTER =
  /^(?:$|[是为為在的了和市城省县縣府都]|です|でした|だ|ครับ|ค่ะ|คือ|เป็น|ฯ|(?:시|광역시|특별시)?(?:입니다|이?었습니다|였습니다|이에요|예요|이?다|이?야|이?요|은|는|이|가|을|를|에|에서|의|으?로|과|와|도)?$)/u;

const singular = (word: string): string =>
  word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<=[sxzoh])es$|(?<=[^s])s$|(?<=u)x$/, "") : word;

export function isSameWord({ text: wanted, isLetter }: Word, word: Word): boolean {
  const said = word.text;
  if (wanted === said) return !isLetter || !isSmallWord(word);
  if (!HAS_JOINING.test(wanted))
    return (
      wanted[0] === said[0] &&
      (singular(wanted) === singular(said) || `${wanted}s` === said || (`${said}s` === wanted && said.length > 2))
    );
  const parts = said.split(wanted);
  return parts.some((after, at) => at > 0 && JOINS_BEFORE.test(parts[at - 1]!) && JOINS_AFTER.test(after));
}

const indexOf = memo((words: readonly Word[]) => {
  const index = new Map<string, Word[]>();
  for (const word of words) if (!index.get(stemOf(word))?.push(word)) index.set(stemOf(word), [word]);
  return index;
});

/** Words that are the same have the same one. */
const stemOf = ({ text }: Word): string => (HAS_JOINING.test(text) ? "" : text.replace(/[eisxy]+$/, ""));

/** Each use of a word. */
export const lookup = (words: readonly Word[], wanted: Word): Word[] =>
  (indexOf(words).get(stemOf(wanted)) ?? []).filter((word) => isSameWord(wanted, word));

export const isAmong = (wanted: Word, words: readonly Word[]): boolean =>
  indexOf(words)
    .get(stemOf(wanted))
    ?.some((word) => isSameWord(wanted, word)) ?? false;

export const isNumber = ({ text }: Word): boolean => /^-?\d/.test(text);

/** It may be the same word, with another ending or spelling. */
export function isNearWord({ text: wanted }: Word, { text: said }: Word): boolean {
  if (HAS_JOINING.test(wanted)) return said.includes(wanted);
  const stem = Math.max(5, Math.min(wanted.length, said.length) - 2);
  return wanted.length >= 5 && !/\d/.test(wanted) && said.startsWith(wanted.slice(0, stem));
}

/** Where these words stand one after the other. */
export const placesOf = (wanted: readonly Word[], said: readonly Word[], isSame = isSameWord): number[] =>
  wanted.length === 0
    ? []
    : [...said.keys()].filter((at) =>
        wanted.every((word, index) => said[at + index] && isSame(word, said[at + index]!)),
      );

/** In their order, and neither denied nor doubted. */
export function isStated(wanted: readonly Word[], said: readonly Word[]): boolean {
  const content = contentOf(said);
  return placesOf(contentOf(wanted), content).some(
    (at) => !content[at]!.isDoubted() && !content[at + contentOf(wanted).length - 1]!.isRefuted(),
  );
}
