// A phrase among others: the options of "Mars or Venus?", the names of a passage, or those of a reply that hedges.

import { firstSentence, plainProse, sentencesIn } from "./prose";
import { contentOf, isAmong, isNumber, isSmallWord, isStated, lookup, wordsIn, type Word } from "./words";

export interface Question {
  whole: Word[];
  /** Without a passage that comes with it. */
  asking: Word[];
  /** As in "Which is not a planet?" */
  isNegative: boolean;
}

export function readQuestion(question: string): Question {
  const prose = plainProse(question);
  const sentences = sentencesIn(prose).filter((sentence) => /[?؟]["')]*$/.test(sentence));
  const whole = wordsIn(prose);
  const asking = sentences.length > 0 ? wordsIn(sentences.join("\n")) : whole;
  return { whole, asking, isNegative: asking.some(({ text }) => /^(?:not|t|pas)$/.test(text)) };
}

const isOr = (word?: Word): boolean => /^(?:or|ou)$/i.test(word?.written ?? "");
const isName = ({ written }: Word): boolean => /^\p{Lu}/u.test(written);

/** The words that stand in a list with an "or". */
function optionsAmong(words: readonly Word[]): Word[] {
  const kept = words.filter((word) => isOr(word) || !isSmallWord(word));
  const isListed = (word: Word, at: number) =>
    isOr(kept[at - 1]) || isOr(kept[at + 1]) || (word.gap.includes(",") && kept[at + 1]?.gap.includes(","));
  return kept.some(isOr) ? kept.filter((word, at) => !isOr(word) && isListed(word, at)) : [];
}

/** In a longer reply, "or" more often gives another name for the same thing. */
const LONGEST_HEDGE = 6;

const mixes = (options: readonly Word[], keys: readonly string[]): boolean => {
  const accepted = options.length > 0 ? keys.flatMap((key) => wordsIn(key)) : [];
  return options.some((word) => isAmong(word, accepted)) && options.some((word) => !isAmong(word, accepted));
};

/** "Rome or Milan". */
export const isHedge = (keys: readonly string[], said: readonly Word[]): boolean =>
  contentOf(said).length <= LONGEST_HEDGE && mixes(optionsAmong(said), keys);

/** "Labels: positive, negative". "Paris, France" is one answer, and so may a longer list of names be. */
export function isList(keys: readonly string[], said: readonly Word[]): boolean {
  const items = said.slice(
    Math.max(
      0,
      said.findLastIndex(({ gap }) => gap.includes(":")),
    ),
  );
  const [, ...others] = items;
  return (
    others.every(({ gap }) => /[,/]/.test(gap)) && (others.length > 1 || !others.some(isName)) && mixes(items, keys)
  );
}

/** What else the text offers in the key's place: its other options, or else its other names or numbers. */
function rivalsOf(key: readonly Word[], text: readonly Word[]): Word[] {
  const options = optionsAmong(text);
  const isAlike = (word: Word) => !isSmallWord(word) && [isNumber, isName].some((is) => is(word) && is(key[0]!));
  const rivals = key.some((word) => isAmong(word, options)) ? options : text.filter(isAlike);
  return rivals.filter((word) => !isAmong(word, key));
}

/** The words of a key that the input holds prove nothing, unless the reply picks them out. */
export function pickedOut(key: readonly Word[], reply: string, said: readonly Word[], { whole, asking }: Question) {
  const isAsked = key.every((word) => isAmong(word, asking));
  const rivals = isAsked ? rivalsOf(key, asking) : rivalsOf(key, whole).filter((word) => !isAmong(word, asking));
  const hasRival = (words: readonly Word[]) =>
    rivals.some((rival) => lookup(words, rival).some((use) => !use.isNegated()));
  // "Mars is larger than Venus" answers "Which is larger?" with what comes before "than".
  const opening = wordsIn(firstSentence(reply).split(/ (?:than|que) /, 1)[0]!);
  const asks = contentOf(asking).filter((word) => !isAmong(word, key) && !isAmong(word, rivals));
  const answers = asks.length > 0 && asks.every((word) => lookup(opening, word).some((use) => !use.isDoubted()));
  if (answers && isStated(key, opening) !== hasRival(opening)) return hasRival(opening) ? "none" : "all";

  const isEcho = said.length >= whole.length && whole.every((word) => isAmong(word, said));
  // Asked for the plural of "city", a reply must have that very form.
  const hasForms = key.every(
    ({ text }) => whole.some((word) => word.text === text) || said.some((word) => word.text === text),
  );
  return isStated(key, said) && hasForms && !isEcho && !hasRival(said) ? "all" : "some";
}
