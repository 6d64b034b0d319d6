// Whether a reply states a phrase: all of its words that the question does not already give.

import { shorten } from "../base/text";
import { declarationsBy, plainProse, sentencesIn } from "./prose";
import { unsure, wrong, type Reader } from "./reading";
import { contentOf, isNearWord, isSameWord, isStated, wordsIn, type Word } from "./words";

type Finding = "all" | "some" | "none";

const isAmong = (word: Word, words: readonly Word[]): boolean => words.some((other) => isSameWord(word, other));
const isOr = (word?: Word): boolean => word !== undefined && /^(?:or|ou)$/i.test(word.written);
const isName = ({ written }: Word): boolean => /^\p{Lu}/u.test(written);
const joined = (words: readonly Word[]): string => words.map(({ text }) => text).join("");

/** The other options of "X, Y or Z?", and for a name the question's other names. */
function rivalsOf(key: readonly Word[], question: readonly Word[]): Word[] {
  const content = question.filter((word) => isOr(word) || contentOf([word, ...key])[0] === word);
  const isListed = (word: Word, at: number) =>
    isOr(content[at - 1]) || isOr(content[at + 1]) || [word, content[at + 1]].some((each) => each?.gap.includes(","));
  const isLikeKey = (word: Word, at: number) =>
    /^\d/.test(key[0]!.text)
      ? /^\d/.test(word.text)
      : isName(key[0]!) && isName(word) && (at > 0 || !/^(?:wh|how|is|are|do|qu|est|la|le|où|comb)/i.test(word.text));
  const hasOptions = content.some(isOr);
  return content.filter(
    (word, at) => !isOr(word) && !isAmong(word, key) && ((hasOptions && isListed(word, at)) || isLikeKey(word, at)),
  );
}

interface Question {
  all: Word[];
  /** Without a passage that comes with it. */
  asking: Word[];
}

function findingOn(key: string, reply: string, said: readonly Word[], { all, asking }: Question): Finding {
  const words = wordsIn(plainProse(key));
  if (words.length === 0)
    return reply.replace(/\s|\.$/g, "") === key.replace(/\s/g, "") ? "all" : reply.includes(key) ? "some" : "none";
  if (joined(contentOf(words)) === joined(contentOf(said)) && !contentOf(said)[0]!.isDenied()) return "all";
  const content = contentOf(words);
  const isSaid = (word: Word) =>
    said.some((other) => isSameWord(word, other) && (!other.isDenied() || word.isDenied()));
  const isHeld = content.every((word) => isAmong(word, asking));
  const telling = isHeld ? content : content.filter((word) => !isAmong(word, asking));
  const found = telling.filter(isSaid);
  if (found.length === 0)
    return telling.some((word) => said.some((other) => !other.isDenied() && isNearWord(word, other))) ? "some" : "none";
  if (found.length < telling.length) return "some";
  if (isHeld) return isStated(words, said) && !rivalsOf(content, asking).some(isSaid) ? "all" : "some";
  if (
    content.every((word) => isAmong(word, all)) &&
    rivalsOf(content, all).some((word) => isSaid(word) && !isAmong(word, asking))
  )
    return "some";
  return "all";
}

const declarationsIn = declarationsBy();
const LONGEST_READ = 80;

export const readPhrase: Reader = (reply, keys, { question }) => {
  const sentences = sentencesIn(plainProse(question));
  const asked = { all: wordsIn(sentences.join("\n")), asking: wordsIn(sentences.join("\n")) };
  const [declared = reply] = declarationsIn(reply).filter(Boolean);
  const said = wordsIn(declared);
  const findings = keys.map((key) => findingOn(key, declared, said, asked));
  if (findings.includes("all")) return { read: keys[findings.indexOf("all")]!, pass: true };
  const read = shorten(sentencesIn(declared)[0] ?? "", LONGEST_READ) || null;
  return findings.includes("some") ? unsure(read) : wrong(read);
};
