// Which of yes and no a reply asserts.

import { fold } from "../base/text";
import { ABSTAINS, anyOf, CONCLUDES, declarationsBy, firstSentence, isNegated, plainProse, sentencesIn } from "./prose";
import { unsure, wrong, type Reader } from "./reading";
import { contentOf, placesOf, wordsIn, type Word } from "./words";

const PAIRS = [
  ["no", "yes"],
  ["false", "true"],
  ["non", "oui"],
  ["faux", "vrai"],
];

const wordOf = (key: string): string => fold(key).trim().replace(/\.$/, "");

export function yesNoKey(key: string): boolean | null {
  const pair = PAIRS.find((each) => each.includes(wordOf(key)));
  return pair ? pair[1] === wordOf(key) : null;
}

/** "No" says no only where it stands alone, and not in "no doubt" or "non-toxic". "True" must not qualify a noun. */
const ALONE = String.raw`(?=["')]* ?(?:[^\p{L}\d -]|- |$)| (?:or|and|ou|et|because|since|as|but|car|parce|mais|it|that|they|he|she|I|il|elle|ce|for|pour)\b)`;
const WORDS = new RegExp(
  String.raw`(${anyOf("yes|yeah|yep|oui")}|${anyOf("true|vraie?|correct|exact")}${ALONE})|${anyOf("no|nope|non|false|faux|fausse|incorrect")}${ALONE}`,
  "gimu",
);

const PAIR = "true or false|yes or no|vraie? ou fau(?:x|sse)|oui ou non";
const BOTH = new RegExp(String.raw`^\W*(?:${PAIR}) ?[:,]|(?:${PAIR})(?<=\b(?:if|whether|si)\b.{1,200})`, "i");

/** Each yes and no of a sentence. A question, or "true or false:", asserts nothing. */
function assertedIn(sentence: string): boolean[] {
  const text = sentence.replace(BOTH, "");
  if (text.endsWith("?") && text.includes(" ")) return [];
  return [...new Set(Array.from(text.matchAll(WORDS), ({ 1: yes, index }) => Boolean(yes) !== isNegated(text, index)))];
}

/** A sentence that starts with "Yes," is a yes, whatever it goes on to call false. */
function saidBy(sentence: string): boolean[] {
  const [lead = ""] = sentence.split(/[,;] (?!(?:or|ou|and|et) )/i, 1);
  return lead.split(" ").length <= 2 && assertedIn(lead).length > 0 ? assertedIn(lead) : assertedIn(sentence);
}

const NEGATION = /^(?:not|cannot|t|never|pas|jamais)$/;
const AUXILIARY = /^(?:can|don|doesn|didn|isn|aren|wasn|ne|n|il|elle|ils|elles|indeed|bien|so|therefore|donc)$/;

/** "Ice does not sink" says no to "Does ice sink?", since it has the question's words and no others. */
function restated(sentence: string, question: string): boolean[] {
  const [said, asked] = [
    sentence,
    sentencesIn(plainProse(question).replace(/-t-/g, " ")).at(-1)?.replace(BOTH, "") ?? "",
  ].map((text) => contentOf(wordsIn(text)));
  const core = (words: readonly Word[]) => words.filter(({ text }) => !NEGATION.test(text) && !AUXILIARY.test(text));
  const denies = (words: readonly Word[]) => words.some(({ text }) => NEGATION.test(text));
  const isSame = core(said!).length === core(asked!).length && placesOf(core(asked!), core(said!)).length > 0;
  return isSame && !denies(asked!) && !sentence.endsWith("?") ? [!denies(said!)] : [];
}

const declarationsIn = declarationsBy(["verdict", "conclusion"]);

export const readYesNo: Reader = (reply, keys, { question }) => {
  const pair = PAIRS.find((each) => each.includes(wordOf(keys[0]!)))!;
  const verdict = (said: readonly boolean[]) => ({
    read: said.map((isYes) => pair[Number(isYes)]).join(", "),
    pass: said.length === 1 && keys.some((key) => yesNoKey(key) === said[0]),
  });
  for (const declared of declarationsIn(reply)) {
    const said = saidBy(firstSentence(declared));
    if (said.length > 0) return verdict(said);
  }
  const sentences = sentencesIn(reply);
  const saying = sentences.filter((sentence) => saidBy(sentence).length > 0);
  const [first, last] = [saying[0], saying.at(-1)];
  if (first === undefined || last === undefined) {
    const said = [...new Set([sentences[0] ?? "", sentences.at(-1) ?? ""].flatMap((each) => restated(each, question)))];
    if (said.length > 0) return verdict(said);
    // "It floats" may well answer the question.
    return ABSTAINS.test(reply) || sentences.every((each) => each.endsWith("?")) ? wrong(null) : unsure(null);
  }
  if (CONCLUDES.test(last)) return verdict(saidBy(last));
  const all = [...new Set(saying.flatMap(saidBy))];
  const isBare = (sentence: string) => !sentence.includes(" ");
  const leads = first === sentences[0] && /^\W*\p{L}+ ?[,.!:;-]/u.test(first) && !isBare(last);
  if (all.length === 1 || leads) return verdict(saidBy(first));
  if (isBare(last) && !isBare(first)) return verdict(saidBy(last));
  return saying.length === 1 ? verdict(all) : unsure(verdict(all).read);
};
