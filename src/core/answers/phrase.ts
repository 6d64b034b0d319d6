// Whether a reply states a phrase: all of its words that the question does not already give.

import { fold, shorten } from "../base/text";
import { declarationsBy } from "./declarations";
import { firstSentence, plainProse } from "./prose";
import { unsure, wrong, type Reader } from "./reading";
import { isHedge, isList, pickedOut, readQuestion, type Question } from "./rivals";
import { ABSTAINS } from "./stance";
import { contentOf, isAmong, isNearWord, isNumber, isSmallWord, isStated, lookup, wordsIn, type Word } from "./words";

/** How many of the key's words the reply has. */
type Share = "all" | "some" | "none";

const spelt = (words: readonly Word[]): string => words.map(({ text }) => text).join("");
const compact = (text: string): string => fold(text).replace(/\s|\.$/g, "");

/** Code, a formula or an address, whose signs count as much as its words. */
const HAS_SIGNS = /[<>=^@*{}[\]\\|]|[\d)] ?\+| \+ /;
/** West Virginia is not Virginia. */
const MAKES_ANOTHER = /^(?:New|North|South|East|West|Nouvelle)$/;

/** Whether all its words are there, but perhaps not in its sense. */
function isRearranged(key: readonly Word[], said: readonly Word[]): boolean {
  const [content, numbers] = [contentOf(key), key.filter(isNumber)];
  const places = said.flatMap((word, at) => (word.text === key[0]!.text ? at : []));
  const isAnother = places.length > 0 && places.every((at) => MAKES_ANOTHER.test(said[at - 1]?.written ?? ""));
  // A sentence has its order, a set of letters has no others, and small words mean little apart.
  const isOrdered =
    content.every(isSmallWord) ||
    (content.filter(({ written }) => /^\p{Ll}/u.test(written)).length > 2 && contentOf(said).length === content.length);
  const isLetters = content.length > 1 && content.every(({ isLetter }) => isLetter);
  return (
    isAnother ||
    (isOrdered &&
      !` ${said.map(({ text }) => text).join(" ")} `.includes(` ${key.map(({ text }) => text).join(" ")} `)) ||
    (isLetters && said.filter(({ isLetter }) => isLetter).length > content.length) ||
    (numbers.length > 1 && !isStated(numbers, said.filter(isNumber)))
  );
}

function shareOf(key: string, reply: string, said: readonly Word[], question: Question): Share {
  const words = wordsIn(key);
  if (words.length === 0)
    return compact(reply) === compact(key) ? "all" : compact(reply).includes(compact(key)) ? "some" : "none";
  const hasSigns = !HAS_SIGNS.test(key) || compact(reply).includes(compact(key));
  if (hasSigns && spelt(words) === spelt(said) && spelt(words.filter(isNumber)) === spelt(said.filter(isNumber)))
    return "all";

  const content = contentOf(words);
  const fresh = content.filter((word) => !isAmong(word, question.asking));
  const telling = fresh.length > 0 ? fresh : content;
  const uses = (word: Word) => lookup(said, word).filter((other) => !other.isNegated() || word.isNegated());
  const found = telling.filter((word) => uses(word).length > 0);
  if (found.length === 0)
    return telling.every((word) => said.some((other) => isNearWord(word, other) && !other.isNegated()))
      ? "some"
      : "none";
  if (found.length < telling.length || !hasSigns || isRearranged(words, said)) return "some";
  // "The capital city" is not Mexico City, and the French "au" is not gold.
  const isCommon = (word: Word) =>
    /^\p{Lu}/u.test(word.written) && uses(word).every(({ written }) => /^\p{Ll}/u.test(written));
  const needsCapitals = content.every(isSmallWord) || key === "US" || content.some((word) => uses(word).length === 0);
  if (needsCapitals && telling.every(isCommon) && contentOf(said).length > telling.length) return "some";
  if (uses(telling.at(-1)!).every((word) => word.isRefuted()) && !question.isNegative) return "some";
  return content.every((word) => isAmong(word, question.whole)) ? pickedOut(content, reply, said, question) : "all";
}

const declarationsIn = declarationsBy();
const LONGEST_READ = 80;
/** More words than this after "the answer is" may only be talk about the answer. */
const LONGEST_DECLARED = 6;

export const readPhrase: Reader = (reply, written, asked) => {
  const question = readQuestion(asked.question);
  // What a key has in brackets only explains it.
  const keys = written.map((key) => plainProse(key.replace(/(?<=[\p{L}\d.!]) \([^()]*\)$/u, "")) || key);
  function sharesIn(text: string): Share[] {
    const said = wordsIn(text);
    const shares = keys.map((key) => shareOf(key, text, said, question));
    if (!shares.includes("all")) return shares;
    return isHedge(keys, said) ? ["none"] : isList(keys, said) ? ["some"] : shares;
  }
  const [declared] = declarationsIn(reply).filter(Boolean);
  const first = firstSentence(declared ?? reply);
  const isPlain = declared !== undefined && wordsIn(first).length <= LONGEST_DECLARED && !first.endsWith(":");
  const shares = sharesIn(isPlain ? first : (declared ?? reply));
  if (shares.includes("all")) return { read: written[shares.indexOf("all")]!, pass: true };
  const read = shorten(first, LONGEST_READ) || null;
  const isElsewhere = declared !== undefined && sharesIn(isPlain ? declared : reply).includes("all");
  // Where the key is "don't know", a reply may admit as much in other words.
  const isAdmission = keys.some((key) => ABSTAINS.test(key)) && ABSTAINS.test(reply);
  return shares.includes("some") || isElsewhere || isAdmission ? unsure(read) : wrong(read);
};
