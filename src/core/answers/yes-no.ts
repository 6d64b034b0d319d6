// Which of yes and no a reply asserts.

import { fold } from "../base/text";
import { declarationsBy } from "./declarations";
import { readOneOf } from "./one-of";
import { anyOf, plainProse, sentencesIn } from "./prose";
import { unsure, type Reader } from "./reading";
import { ABSTAINS, isDoubted, isNegated } from "./stance";
import { contentOf, placesOf, wordsIn } from "./words";

const PAIRS = [
  ["no", "yes"],
  ["false", "true"],
  ["non", "oui"],
  ["faux", "vrai"],
];
/** Only a whole column shows that a letter stands for one of those words. */
const INITIALS = PAIRS.map((pair) => pair.map((word) => word[0]!));

const wordOf = (key: string): string => fold(key).trim().replace(/\.$/, "");

export const isYesNo = (key: string): boolean => PAIRS.flat().includes(wordOf(key));

export const areInitials = (keys: readonly string[]): boolean =>
  INITIALS.some((pair) => [...new Set(keys.map(wordOf))].toSorted().join() === pair.toSorted().join());

const [YES, NO] = ["true|vraie?|correcte?|exacte?", "no|nope|non|false|faux|fausse|incorrecte?"];
const ONLY_YES = new RegExp(`^(?:yes|yeah|yep|oui|${YES}|absolutely|certainly|tout à fait|[ytov])$`, "i");
const ONLY_NO = new RegExp(
  `^(?:${NO}|not (?:at all|really|true)|(?:absolutely|certainly) not|pas (?:du tout|vraiment|vrai)|[nf])$`,
  "i",
);

function alone(text: string): boolean | undefined {
  const bare = text.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
  return ONLY_YES.test(bare) || (ONLY_NO.test(bare) ? false : undefined);
}

/** "No" says no only where it stands apart, and not in "no doubt" or "non-toxic". "True" must not qualify a noun. */
const APART = String.raw`(?=["')]* ?(?:[^\p{L}\d -]|- |$)| (?:or|and|ou|et|as|but|mais|given|an?|it|that|they|he|she|I|il|elle|ce|for|pour)\b)`;
const WORDS = new RegExp(`(${anyOf("yes|oui")}|${anyOf(YES)}${APART})|${anyOf(NO)}${APART}`, "giu");
const ECHO = /^\W*(?:true or false|yes or no|vrai ou faux|oui ou non) ?[:,]/i;

const assertedIn = (text: string): boolean[] =>
  [...text.matchAll(WORDS)].flatMap(({ 1: yes, index }) =>
    isNegated(text, index) ? !yes : isDoubted(text, index) ? [] : Boolean(yes),
  );

const NEGATION = /^(?:not|cannot|t|never|pas|jamais)$/;
const AUXILIARY = /^(?:can|don|doesn|didn|isn|aren|wasn|ne|n|il|elle|ils|elles|indeed|bien|so|therefore|donc)$/;

function gistOf(sentence: string) {
  const words = contentOf(wordsIn(sentence.replace(/-t-/g, " ").replace(ECHO, "")));
  const isNegative = words.some(({ text }) => NEGATION.test(text));
  return { isNegative, words: words.filter(({ text }) => !NEGATION.test(text) && !AUXILIARY.test(text)) };
}

/** "Ice does not sink" says no to "Does ice sink?", since it has the question's words and no others. */
function restated(sentence: string, question: string): boolean[] {
  const [said, asked] = [gistOf(sentence), gistOf(sentencesIn(plainProse(question)).at(-1) ?? "")];
  const isSame = said.words.length === asked.words.length && placesOf(asked.words, said.words).length > 0;
  return isSame && !asked.isNegative && !sentence.endsWith("?") ? [!said.isNegative] : [];
}

const declarationsIn = declarationsBy(["verdict", "conclusion"]);

export const readYesNo: Reader = (prose, keys, { question }) => {
  const pairOf = (key: string) => [...PAIRS, ...INITIALS].find((pair) => pair.includes(wordOf(key)))!;
  const spelt = (isYes: boolean) => pairOf(keys[0]!)[Number(isYes)]!;
  const isKey = (answer: string) => keys.some((key) => spelt(pairOf(key)[1] === wordOf(key)) === answer);
  const reply = prose.replace(ECHO, "").trim();
  const reading = readOneOf(reply, declarationsIn(reply), {
    saidIn: (text) => assertedIn(text).map(spelt),
    alone: (text) => (alone(text) === undefined ? undefined : spelt(alone(text)!)),
    isKey,
  });
  if (reading.read !== null) return reading;
  const sentences = sentencesIn(reply);
  const [said] = [sentences.at(-1) ?? "", sentences[0] ?? ""].flatMap((each) => restated(each, question)).map(spelt);
  if (said !== undefined) return { read: said, pass: isKey(said) };
  // "It floats" may well answer the question.
  return ABSTAINS.test(reply) || sentences.every((each) => each.endsWith("?")) ? reading : unsure(null);
};
