// Numbers in words, in English and French.

import { anyOf } from "./prose";

const counted = (words: string, first: number, step: number) =>
  words.split(" ").map((word, index) => [word, first + index * step] as const);

const VALUES = new Map([
  ...counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0, 1),
  ...counted("sixteen seventeen eighteen nineteen", 16, 1),
  ...counted("twenty thirty forty fifty sixty seventy eighty ninety hundred", 20, 10),
  ...counted("zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 0, 1),
  ...counted("vingt trente quarante cinquante soixante septante huitante nonante cent", 20, 10),
  ...counted("thousand mille", 1000, 0),
]);

const WORD = `(?:${[...VALUES.keys()].join("|")})(?:(?<=vingt|cent)s)?`;
const SPELT = new RegExp(
  anyOf(`${WORD}(?:(?:[ -]|[ -]et[ -](?=un|onze)|(?<=hundred|thousand),? (?:and )?)${WORD})*`),
  "giu",
);

/** Alone, these are more often something else: an article, a coin, "new", a month, or the scale of another number. */
const AMBIGUOUS = /^(?:one|un|cents?|seize|thousand|hundred)$/i;

function valueOf(words: string): number {
  let [thousands, rest] = [0, 0];
  for (const word of words.toLowerCase().split(/[ ,-]+/)) {
    const value = VALUES.get(word) ?? VALUES.get(word.slice(0, -1)) ?? 0;
    if (value === 1000) [thousands, rest] = [(rest || 1) * 1000, 0];
    else if (value === 100) rest = (rest || 1) * 100;
    // Quatre-vingts.
    else rest += value === 20 && rest % 100 === 4 ? 76 : value;
  }
  return thousands + rest;
}

/** It is the whole answer, as in "One." or "It is one." */
const standsAlone = (before: string, after: string): boolean =>
  /(?:^|:|\bis|\best) ?$/.test(before) && /^[.!]?$/.test(after);

export const withDigits = (prose: string): string =>
  prose.replace(SPELT, (words, at: number) => {
    const [before, after] = [prose.slice(Math.max(0, at - 10), at), prose.charAt(at + words.length)];
    return AMBIGUOUS.test(words) && !standsAlone(before, after) ? words : String(valueOf(words));
  });

/** Also signs, halves and times that are said in words. "These two" only points back. */
export const withWholeNumbers = (prose: string): string =>
  withDigits(prose.replace(/\b(?:these|those|both|ces) (?:two|three|deux|trois)\b/gi, ""))
    .replace(/(?<=^|[^\d)] )(?:negative|minus|moins) (?=\d)(?<!(?:\d \p{L}+|au) \p{L}+ )/giu, "-")
    .replace(/(?<![\d.,])(\d+)( \p{L}+)? (?:and a half|et demie?)\b/gu, "$1.5$2")
    .replace(
      /(?<![\d.,])(\d+) (hours?|heures?),? (?:and |et )?(\d\d?) minutes/g,
      (_, hours, unit, minutes) => `${Number(hours) + minutes / 60} ${unit}`,
    );
