// The one label that a reply asserts.

import { memo } from "../base/memo";
import { declarationsBy } from "./declarations";
import { readOneOf } from "./one-of";
import { plainProse } from "./prose";
import { unsure, type Reader } from "./reading";
import { isNearWord, isSameWord, placesOf, wordsIn, type Word } from "./words";

const wordsOfLabel = (label: string): Word[] => wordsIn(plainProse(label.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")));

/** Equal for `Card_arrival` and "card arrival". */
export const labelKey = (label: string): string =>
  wordsOfLabel(label)
    .map(({ text }) => text)
    .join(" ") || label.trim();

/** The longest first, so that "very good" is not also "good". To deny `spam` is to assert `not spam`, if that is a label. */
const spellingsOf = memo((labels: readonly string[]) => {
  const denials = new Map(
    labels.map((label) => [/^(?:not|non|no|pas(?: de)?) (.*)/.exec(labelKey(label))?.[1], label]),
  );
  return labels
    .flatMap((label) =>
      [wordsOfLabel(label), wordsIn(plainProse(label))].map((words) => ({
        label,
        words,
        opposite: denials.get(labelKey(label)),
      })),
    )
    .toSorted((a, b) => b.words.length - a.words.length);
});

const isExact = (wanted: Word, said: Word): boolean => wanted.text === said.text;

/** A French adjective agrees with its noun. */
const isInflected = (wanted: Word, said: Word): boolean =>
  isSameWord(wanted, said) || wanted.text.replace(/f$/, "v").replace(/x$/, "s") + "e" === said.text.replace(/s$/, "");

function assertedIn(text: string, labels: readonly string[], isSame = isInflected): string[] {
  const said = wordsIn(text);
  const taken = new Set<number>();
  const found: [at: number, label: string][] = [];
  for (const matches of [isExact, isSame])
    for (const { label, words, opposite } of spellingsOf(labels))
      for (const at of placesOf(words, said, matches)) {
        const places = words.map((_, index) => at + index);
        if (places.some((place) => taken.has(place))) continue;
        for (const place of places) taken.add(place);
        const [start, end] = [said[at]!, said[places.at(-1)!]!];
        // The "spam" of `spam_like` is part of another label.
        const isPiece = start.gap === "_" || said[at + words.length]?.gap === "_";
        const meant = start.isNegated() ? opposite : start.isDoubted() || end.isRefuted() ? undefined : label;
        if (meant !== undefined && !isPiece) found.push([at, meant]);
      }
  const signs = labels.filter((label) => !/[\p{L}\d]/u.test(label) && text.includes(label));
  return [...found.toSorted(([a], [b]) => a - b).map(([, label]) => label), ...signs];
}

function labelAlone(text: string, labels: readonly string[]): string | undefined {
  const said = wordsIn(text);
  const whole = spellingsOf(labels).filter(({ words }) => words.length === said.length);
  const find = (matches: typeof isExact) => whole.find(({ words }) => placesOf(words, said, matches).length > 0);
  return (find(isExact) ?? find(isInflected))?.label;
}

const declarationsIn = declarationsBy(
  ["label|category|class|classification|intent|sentiment|verdict|topic|étiquette|catégorie|classe|intention"],
  ["(?:classif(?:y|ied)|categori[sz]ed?|labell?ed|class[ée]e?)(?: it| this(?: \\p{L}+)?)? (?:as|comme)"],
);

export const readLabel: Reader = (prose, keys, { labels }) => {
  const wanted = keys.map(labelKey);
  const isKey = (label: string) => wanted.includes(labelKey(label));
  // "Spam: no" asserts no label.
  const reply = prose.replace(/^[\p{L}_ ]{1,40} ?[:?] ?(?:no|non)\.?$/gimu, "");
  const reading = readOneOf(reply, declarationsIn(reply), {
    saidIn: (text) => assertedIn(text, labels),
    alone: (text) => labelAlone(text, labels),
    isKey,
  });
  const near = reading.read === null && !reply.includes("?") ? assertedIn(reply, labels, isNearWord) : [];
  return near.length > 0 && near.every(isKey) ? unsure(null) : reading;
};
