// Whether a reply states a phrase: all of its words that the question does not already give.

import { shorten } from "../base/text";
import { declarationsBy, plainProse, sentencesIn } from "./prose";
import { unsure, wrong, type Reader } from "./reading";
import { contentOf, isNearWord, isSameWord, isSmallWord, isStated, wordsIn, type Word } from "./words";

/** How many of the key's words the reply has. */
type Share = "all" | "some" | "none";

interface Question {
  whole: Word[];
  /** Without a passage that comes with it. */
  asking: Word[];
}

function readQuestion(question: string): Question {
  const prose = plainProse(question);
  const asking = sentencesIn(prose).filter((sentence) => /[?？؟]["')]*$/.test(sentence));
  const whole = wordsIn(prose);
  return { whole, asking: asking.length > 0 ? wordsIn(asking.join("\n")) : whole };
}

const isAmong = (word: Word, words: readonly Word[]): boolean => words.some((other) => isSameWord(word, other));
const isOr = (word?: Word): boolean => /^(?:or|ou)$/i.test(word?.written ?? "");
const isNumber = ({ text }: Word): boolean => /^-?\d/.test(text);
const isName = ({ written }: Word): boolean => /^\p{Lu}/u.test(written);
const spelt = (words: readonly Word[]): string => words.map(({ text }) => text).join("");

/** The words that stand in a list with an "or". */
function optionsAmong(words: readonly Word[]): Word[] {
  const kept = words.filter((word) => isOr(word) || !isSmallWord(word));
  const isListed = (word: Word, at: number) =>
    isOr(kept[at - 1]) || isOr(kept[at + 1]) || (word.gap.includes(",") && kept[at + 1]?.gap.includes(","));
  return kept.some(isOr) ? kept.filter((word, at) => !isOr(word) && isListed(word, at)) : [];
}

/** What else the text offers in the key's place: its other options, or else its other names or numbers. */
function rivalsOf(key: readonly Word[], text: readonly Word[]): Word[] {
  const options = optionsAmong(text);
  const isAlike = (word: Word) => !isSmallWord(word) && [isNumber, isName].some((is) => is(word) && is(key[0]!));
  const rivals = key.some((word) => isAmong(word, options)) ? options : text.filter(isAlike);
  return rivals.filter((word) => !isAmong(word, key));
}

/** The words of a key that the input holds prove nothing, unless the reply picks them out. */
function isPickedOut(key: readonly Word[], said: readonly Word[], { whole, asking }: Question): boolean {
  const isAsked = key.every((word) => isAmong(word, asking));
  const rivals = isAsked ? rivalsOf(key, asking) : rivalsOf(key, whole).filter((word) => !isAmong(word, asking));
  const isEcho = said.length >= whole.length && whole.every((word) => isAmong(word, said));
  return isStated(key, said) && !isEcho && !rivals.some((rival) => isStated([rival], said));
}

/** "Rome or Milan". In a longer reply, "or" more often gives another name for the same thing. */
const LONGEST_HEDGE = 6;

function shareOf(key: string, said: readonly Word[], question: Question): Share {
  const words = wordsIn(plainProse(key));
  const content = contentOf(words);
  if (spelt(words) === spelt(said) && spelt(words.filter(isNumber)) === spelt(said.filter(isNumber))) return "all";
  const fresh = content.filter((word) => !isAmong(word, question.asking));
  const telling = fresh.length > 0 ? fresh : content;
  const has = (word: Word, isSame: typeof isSameWord) =>
    said.some((other) => isSame(word, other) && (!other.isDenied() || word.isDenied()));
  const found = telling.filter((word) => has(word, isSameWord));
  if (found.length === 0) return telling.every((word) => has(word, isNearWord)) ? "some" : "none";
  if (found.length < telling.length) return "some";
  if (content.every((word) => isAmong(word, question.whole)))
    return isPickedOut(content, said, question) ? "all" : "some";
  const options = contentOf(said).length <= LONGEST_HEDGE && !words.some(isOr) ? optionsAmong(said) : [];
  const isHedged = options.some((word) => isAmong(word, content)) && options.some((word) => !isAmong(word, content));
  // 01/02 is not 02/01.
  const numbers = telling.filter(isNumber);
  return isHedged || (numbers.length > 1 && !isStated(numbers, said.filter(isNumber))) ? "some" : "all";
}

/** A key of signs alone, such as `] )`, has no words to look for. */
function shareOfSigns(key: string, reply: string): Share {
  const [wanted, given] = [key.replace(/\s/g, ""), reply.replace(/\s|\.$/g, "")];
  return wanted === given ? "all" : given.includes(wanted) ? "some" : "none";
}

const declarationsIn = declarationsBy();
const LONGEST_READ = 80;

export const readPhrase: Reader = (reply, keys, asked) => {
  const question = readQuestion(asked.question);
  function sharesIn(text: string): Share[] {
    const said = wordsIn(text);
    // What a key has in brackets only explains it.
    const shareOfKey = (key: string) => shareOf(key.replace(/(?<=[\p{L}\d.!]) \([^()]*\)$/u, ""), said, question);
    return keys.map((key) => (/[\p{L}\p{N}]/u.test(key) ? shareOfKey(key) : shareOfSigns(key, text)));
  }
  const [declared = reply] = declarationsIn(reply).filter(Boolean);
  const shares = sharesIn(declared);
  if (shares.includes("all")) return { read: keys[shares.indexOf("all")]!, pass: true };
  const [first = ""] = sentencesIn(declared);
  const read = shorten(first, LONGEST_READ) || null;
  // "The answer is in the text" declares nothing.
  const isVague = declared !== reply && wordsIn(first).length > LONGEST_HEDGE && sharesIn(reply).includes("all");
  return shares.includes("some") || isVague ? unsure(read) : wrong(read);
};
