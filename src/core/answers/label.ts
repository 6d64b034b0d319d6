// The one label that a reply asserts.

import { memo } from "../base/memo";
import { CONCLUDES, declarationsBy, firstSentence, plainProse, sentencesIn } from "./prose";
import { unsure, type Reader } from "./reading";
import { isNearWord, isSameWord, placesOf, wordsIn, type Word } from "./words";

const wordsOfLabel = (label: string): Word[] => wordsIn(plainProse(label.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")));

/** Equal for `Card_arrival` and "card arrival". */
export const labelKey = (label: string): string =>
  wordsOfLabel(label)
    .map(({ text }) => text)
    .join(" ") || label.trim();

/** The longest first, so that "very good" is not also "good". */
const spellingsOf = memo((labels: readonly string[]) =>
  labels
    .flatMap((label) => [wordsOfLabel(label), wordsIn(plainProse(label))].map((words) => ({ label, words })))
    .toSorted((a, b) => b.words.length - a.words.length),
);

/** A French adjective agrees with its noun. */
const isSameOrFeminine = (wanted: Word, said: Word): boolean =>
  isSameWord(wanted, said) || wanted.text.replace(/f$/, "v").replace(/x$/, "s") + "e" === said.text.replace(/s$/, "");

function assertedIn(prose: string, labels: readonly string[], isSame = isSameOrFeminine): string[] {
  const said = wordsIn(prose);
  const taken = new Set<number>();
  const found: [at: number, label: string][] = [];
  const opposite = (label: string) =>
    labels.find(
      (other) => labelKey(other).replace(/^(?:not|non|no|pas(?: de)?) /, "") === labelKey(label) && other !== label,
    );
  const isExact = (wanted: Word, word: Word) => wanted.text === word.text;
  for (const matches of [isExact, isSame])
    for (const { label, words } of spellingsOf(labels))
      for (const at of placesOf(words, said, matches)) {
        const places = words.map((_, index) => at + index);
        if (places.some((place) => taken.has(place))) continue;
        for (const place of places) taken.add(place);
        // The "spam" of `spam_like` is part of another label.
        const isPiece = said[at]!.gap === "_" || said[at + words.length]?.gap === "_";
        const meant = said[at]!.isDenied() ? opposite(label) : label;
        if (meant !== undefined && !isPiece) found.push([at, meant]);
      }
  const signs = labels.filter((label) => wordsOfLabel(label).length === 0 && prose.includes(label));
  return [...new Set([...found.toSorted(([a], [b]) => a - b).map(([, label]) => label), ...signs])];
}

const declarationsIn = declarationsBy(
  ["label|category|class|classification|intent|sentiment|verdict|topic|étiquette|catégorie|classe|intention"],
  ["(?:classif(?:y|ied)|categori[sz]ed?|labell?ed|class[ée]e?)(?: it| this(?: \\p{L}+)?)? (?:as|comme)"],
);

/** What follows the first clause explains it. */
const firstClause = (sentence: string): string =>
  sentence.split(/ \(| - |[;—]|,? (?:because|since|as it|with|although|car|parce|puisque|avec)\b/, 1)[0]!;

function ledBy(text: string, labels: readonly string[]): string[] {
  const first = assertedIn(firstClause(firstSentence(text)), labels);
  return first.length > 0 ? first : assertedIn(firstSentence(text), labels);
}

/** It is a label alone, or it ends on "is" and a label. */
function isClaim(sentence: string, labels: readonly string[]): boolean {
  const end = firstClause(sentence).replace(/^.*(?:\bis|'s|\best)(?: (?:an?|une?|du))? (?=.)/, "");
  return labels.some((label) => [end, end.split(":", 1)[0]!].some((text) => isStatedAlone(wordsOfLabel(label), text)));
}

function isStatedAlone(words: readonly Word[], text: string): boolean {
  const said = wordsIn(text);
  return said.length === words.length && placesOf(words, said, isSameOrFeminine).length > 0;
}

export const readLabel: Reader = (reply, keys, { labels }) => {
  const wanted = keys.map(labelKey);
  const verdict = (said: readonly string[]) => ({
    read: said.join(", ") || null,
    pass: said.length === 1 && wanted.includes(labelKey(said[0]!)),
  });
  const all = assertedIn(reply, labels);
  if (all.length === 0) {
    const near = verdict(assertedIn(reply, labels, isNearWord));
    return near.pass ? unsure(null) : verdict([]);
  }
  if (all.length === 1) return verdict(all);
  const declared = declarationsIn(reply)
    .map((text) => ledBy(text, labels))
    .find((said) => said.length > 0);
  if (declared) return verdict(declared);
  const sentences = sentencesIn(reply).filter((sentence) => assertedIn(sentence, labels).length > 0);
  const [first = "", last = ""] = [sentences[0], sentences.at(-1)];
  if (CONCLUDES.test(last)) return verdict(ledBy(last, labels));
  const claims = sentences.filter((sentence) => isClaim(sentence, labels));
  if (claims.length > 0) return verdict([...new Set(claims.flatMap((sentence) => ledBy(sentence, labels)))]);
  const isSingledOut = [first, last].some((sentence) => verdict(ledBy(sentence, labels)).pass);
  return isSingledOut ? unsure(verdict(all).read) : verdict(all);
};
