// The option that a reply declares last.

import { declarationsBy } from "./declarations";
import { readOneOf } from "./one-of";
import { anyOf, plainProse } from "./prose";
import type { Reader } from "./reading";
import { isDoubted, isRefuted } from "./stance";
import { contentOf, isStated, wordsIn, type Word } from "./words";

/** `B`, `(B)`, or `B) Jupiter`. */
export const choiceKey = (key: string): string | null =>
  /^[([]?([a-z])(?:[)\].:]?$|\) \S)/i.exec(key.trim())?.[1]!.toUpperCase() ?? null;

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

const mentionsIn = (prose: string) =>
  Array.from(prose.matchAll(LETTER), ({ 0: whole, index: start }) => ({
    letter: whole.replace(/\W/g, "").toUpperCase(),
    start,
    end: start + whole.length,
  }));

const lettersIn = (prose: string): string[] =>
  mentionsIn(prose)
    .filter(({ start, end }) => !isDoubted(prose, start) && !isRefuted(prose, end))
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
function chosenIn(text: string, options: readonly Option[]): string[] {
  const said = options.length > 0 ? wordsIn(text) : [];
  const quoted = options.filter(({ words }) => isStated(words, said));
  // "Vitamin C" is the text of an option, and not the option C.
  const letters = lettersIn(text).filter((letter) => !quoted.some((each) => lettersIn(each.text).includes(letter)));
  const isPiece = (each: Option) => quoted.some((other) => other !== each && isStated(each.words, other.words));
  return letters.length > 0 ? letters : quoted.flatMap((each) => (isPiece(each) ? [] : each.letter));
}

const ALONE = new RegExp(
  String.raw`^(?:["'$ -]|[Tt]he |[Ll][ae] |[Ll]'|${OPTION} )*(?:[([]?([A-Za-z])[)\]]?[^\p{L}\d+#]*$|[([]?([A-Za-z])(?:[)\]]|(?<=[A-Z])\.(?! \p{Ll})) (?!${anyOf(FOLLOWS)}))`,
  "u",
);

/** A letter, with its option's text or without. Or that text. */
function optionAlone(text: string, options: readonly Option[]): string | undefined {
  const [, bare, heading] = ALONE.exec(text) ?? [];
  const said = options.length > 0 ? wordsIn(text) : [];
  const isText = ({ words }: Option) => contentOf(words).length === contentOf(said).length && isStated(words, said);
  return (bare ?? heading)?.toUpperCase() ?? options.find(isText)?.letter;
}

const declarationsIn = declarationsBy(
  [
    "(?:correct|right|best|my|final|bon|bonne|meilleure?|mon) (?:option|choice|choix|statement|one)",
    "(?:option|choix) correcte?",
  ],
  ["I(?:'d|'ll| would| will)? (?:choose|pick|select|say|go with|go for)", "je (?:choisis|dirais|réponds)"],
);
const PRAISED =
  /^(?:[.:]? (?:(?![A-Z]\b)[^.\n]){0,80}?)?[ ,]*(?:(?:is|est|[(:-]) ?(?:the |la |le |l')?(?:most )?(?:[Cc]orrect|right|best|answer|bonne|bon|juste|exacte?|réponse)|[✅✓])/u;

export const readChoice: Reader = (reply, keys, { question }) => {
  const options = optionsIn(question);
  // "B is correct" declares B.
  const praised = mentionsIn(reply).filter(
    ({ start, end }) => PRAISED.test(reply.slice(end, end + 120)) && !isDoubted(reply, start),
  );
  return readOneOf(reply, [...declarationsIn(reply), praised.map(({ letter }) => letter).join(", ")], {
    saidIn: (text) => chosenIn(text, options),
    alone: (text) => optionAlone(text, options),
    isKey: (letter) => keys.map(choiceKey).includes(letter),
    // A reply that goes through the options starts with the first of them.
    keepsFirst: ([first, second]) => first !== "A" || second !== "B",
  });
};
