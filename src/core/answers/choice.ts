// The option that a reply declares last.

import { anyOf, CONCLUDES, declarationsBy, firstSentence, isNegated, plainProse, sentencesIn } from "./prose";
import { unsure, wrong, type Reader } from "./reading";
import { isStated, wordsIn, type Word } from "./words";

export const choiceKey = (key: string): string | null =>
  /^[([]?([a-z])[)\].:]?$/i.exec(key.trim())?.[1]!.toUpperCase() ?? null;

const OPTION =
  "(?:[Oo]ption|[Cc]hoice|[Cc]hoix|[Ll]etter|[Ll]ettre|[Ss]tatement|[Pp]hrase|[Pp]roposition|[Rr]éponse|[Aa]nswer)s?";
/** Words that follow a letter, and never the article "a", the pronoun "I" or the B of "B cells". */
const FOLLOWS = "is|seems|because|since|as|and|or|but|fits|est|semble|car|parce|et|ou|mais";

/** "C'est", "B-cell" and "E. coli" have none. */
const APART = String.raw`(?![\p{sc=Latin}\d+#&]|['.-]\p{L}|\. \p{Ll})`;
const LETTER = new RegExp(
  String.raw`(?<![\p{sc=Latin}\d°.'&-])(?:[([][A-Za-z][)\]]|[A-Za-z]\)|(?<=${OPTION} )I${APART}|` +
    String.raw`(?<=\p{Ll} )[A-HJ-Z]${APART}|[A-Z]${APART}(?! (?!${anyOf(FOLLOWS)})\p{Ll}))`,
  "gu",
);

type Mention = { letter: string; start: number; end: number };

const mentionsIn = (prose: string): Mention[] =>
  Array.from(prose.matchAll(LETTER), ({ 0: whole, index: start }) => ({
    letter: whole.replace(/\W/g, "").toUpperCase(),
    start,
    end: start + whole.length,
  }));

const LEAD = new RegExp(String.raw`^(?:["'$ ]|the |la |le |l'|${OPTION} |: )*`, "i");
const JOINED = new RegExp(
  String.raw`^["' ]*(?:[,/&]|,? ?(?:or|and|ou|et)(?: maybe| perhaps| peut-être)?)["' ]*(?:la |l')?(?:${OPTION} )?$`,
);
const DENIED = /^(?: ?[:,-])? (?:is|are|est|sont|n'est) (?:not|pas|wrong|incorrect|false|faux|fausse)/i;

/** The letter that a text starts with, and those that are joined to it, as in "A or B". */
function opening(text: string, isDeclared: boolean): string[] {
  const line = text.slice(0, 200).replace(LEAD, "").split("\n", 1)[0]!;
  const mentions = mentionsIn(line);
  // After "the answer is", a letter needs less around it.
  const bare = (isDeclared ? /^(?:[a-z](?=[.!"']*$|[,.] )|[B-HJ-Z](?=\.? ))/ : /^[a-z](?=[.!"']*$)/).exec(line);
  if (mentions[0]?.start !== 0) return bare ? [bare[0].toUpperCase()] : [];
  const isDenied = ({ end }: Mention) => DENIED.test(line.slice(end));
  const count = mentions.findIndex((each, at) => at > 0 && !JOINED.test(line.slice(mentions[at - 1]!.end, each.start)));
  const joined = count === -1 ? mentions : mentions.slice(0, count);
  return joined.filter((each) => !isDenied(each)).map(({ letter }) => letter);
}

const asserted = (prose: string): string[] =>
  mentionsIn(prose)
    .filter(({ start, end }) => !isNegated(prose, start) && !DENIED.test(prose.slice(end, end + 30)))
    .map(({ letter }) => letter);

type Option = { letter: string; text: string; words: Word[] };

function optionsIn(question: string): Option[] {
  const [, ...parts] = plainProse(question).split(/(?<=^|\s)\(?([A-Za-z])[).:] /);
  const options: Option[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const [letter, text] = [parts[at]!.toUpperCase(), parts[at + 1]!.split("\n", 1)[0]!];
    if (letter === String.fromCharCode(65 + options.length)) options.push({ letter, text, words: wordsIn(text) });
  }
  return options.length > 1 ? options : [];
}

/** By their letters, or else by their texts. One that is part of another, as "Rome" is of "Rome and Milan", gives way. */
function chosenIn(sentence: string, options: readonly Option[]): string[] {
  const said = options.length > 0 ? wordsIn(sentence) : [];
  const quoted = options.filter(({ words }) => isStated(words, said));
  // "Vitamin C" is the text of an option, and not the option C.
  const letters = asserted(sentence).filter((letter) => !quoted.some(({ text }) => asserted(text).includes(letter)));
  const isPiece = (each: Option) => quoted.some((other) => other !== each && isStated(each.words, other.words));
  return [...new Set(letters.length > 0 ? letters : quoted.flatMap((each) => (isPiece(each) ? [] : each.letter)))];
}

const declarationsIn = declarationsBy(
  [
    "(?:correct|right|best|bon|bonne|meilleure?) (?:option|choice|choix|statement|one)",
    "(?:option|choix) correcte?",
    "choice",
    "choix",
  ],
  ["I(?:'d|'ll| would| will)? (?:choose|pick|select|say|go with|go for)", "je (?:choisis|dirais|réponds)"],
);
const PRAISED =
  /^(?: (?:(?![A-Z]\b)[^.\n]){0,80}?)?[ ,-]*(?:is|est|\() ?(?:the |la |le |l')?(?:most )?(?:correct|right|best|answer|bonne|bon|juste|exacte?|réponse)/;

export const readChoice: Reader = (reply, keys, { question }) => {
  const wanted = keys.map(choiceKey);
  function verdict(letters: readonly string[]) {
    const distinct = [...new Set(letters)];
    return { read: distinct.join(", ") || null, pass: distinct.length === 1 && wanted.includes(distinct[0]!) };
  }
  for (const declared of declarationsIn(reply)) {
    const named = opening(declared, true);
    const letters = named.length > 0 ? named : chosenIn(firstSentence(declared), optionsIn(question));
    if (letters.length > 0 || /^(?:none|neither|aucune?|ni) /i.test(declared)) return verdict(letters);
  }
  const praised = mentionsIn(reply).filter(({ end }) => PRAISED.test(reply.slice(end, end + 120)));
  if (praised.length > 0) return verdict(praised.map(({ letter }) => letter));

  const options = optionsIn(question);
  const sentences = sentencesIn(reply)
    .map((text) => ({ text, letters: chosenIn(text, options) }))
    .filter(({ letters }) => letters.length > 0);
  const [first, last] = [sentences[0], sentences.at(-1)];
  if (last && CONCLUDES.test(last.text)) return verdict(last.letters);
  const heads = reply.split("\n").flatMap((line) => opening(line, false));
  // A reply that goes through the options starts with the first of them.
  const isList = heads[0] === "A" && heads[1] === "B";
  if (!isList && opening(reply, false).length > 0) return verdict(opening(reply, false));
  const all = verdict(sentences.flatMap(({ letters }) => letters));
  const isSingledOut = [first, last].some((each) => each && verdict(each.letters).pass);
  return all.pass ? all : isSingledOut && !isList ? unsure(all.read) : wrong(all.read);
};
