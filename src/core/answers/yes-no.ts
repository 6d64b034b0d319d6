// Which of yes and no a reply asserts.

import { fold } from "../base/text";
import { ABSTAINS, anyOf, CONCLUDES, declarationsBy, isNegated, sentencesIn } from "./prose";
import { unsure, wrong, type Reader } from "./reading";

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

/** Each yes and no of a sentence. A question, or "true or false:", asserts nothing. */
function assertedIn(sentence: string): boolean[] {
  const text = sentence.replace(/^\W*(?:true or false|yes or no|vrai ou faux|oui ou non) ?[:,]/i, "");
  if (text.endsWith("?") && text.includes(" ")) return [];
  return [...new Set(Array.from(text.matchAll(WORDS), ({ 1: yes, index }) => Boolean(yes) !== isNegated(text, index)))];
}

/** A sentence that starts with "Yes," is a yes, whatever it goes on to call false. */
function saidBy(sentence: string): boolean[] {
  const [lead = ""] = sentence.split(/[,;] (?!(?:or|ou|and|et) )/i, 1);
  return lead.split(" ").length <= 2 && assertedIn(lead).length > 0 ? assertedIn(lead) : assertedIn(sentence);
}

const declarationsIn = declarationsBy(["verdict", "conclusion"]);

export const readYesNo: Reader = (reply, keys) => {
  const pair = PAIRS.find((each) => each.includes(wordOf(keys[0]!)))!;
  const verdict = (said: readonly boolean[]) => ({
    read: said.map((isYes) => pair[Number(isYes)]).join(", "),
    pass: said.length === 1 && keys.some((key) => yesNoKey(key) === said[0]),
  });
  for (const declared of declarationsIn(reply)) {
    const said = saidBy(sentencesIn(declared.slice(0, 500))[0] ?? "");
    if (said.length > 0) return verdict(said);
  }
  const sentences = sentencesIn(reply);
  const saying = sentences.filter((sentence) => saidBy(sentence).length > 0);
  const [first, last] = [saying[0], saying.at(-1)];
  // "Paris is in France" may well answer the question.
  if (first === undefined || last === undefined)
    return ABSTAINS.test(reply) || reply === "" ? wrong(null) : unsure(null);
  if (CONCLUDES.test(last)) return verdict(saidBy(last));
  const all = [...new Set(saying.flatMap(saidBy))];
  const isBare = (sentence: string) => !sentence.includes(" ");
  const leads = first === sentences[0] && /^\W*\p{L}+ ?[,.!:;-]/u.test(first) && !isBare(last);
  if (all.length === 1 || leads) return verdict(saidBy(first));
  if (isBare(last) && !isBare(first)) return verdict(saidBy(last));
  return saying.length === 1 ? verdict(all) : unsure(verdict(all).read);
};
