// Which of its numbers a reply gives as its answer: the one that it declares, or else its last.

import { declarationsBy } from "./declarations";
import { withWholeNumbers } from "./number-words";
import { anyOf, CONCLUDES, EXPLANATION, plainProse, sentencesIn } from "./prose";
import { quantitiesIn, type Quantity } from "./quantities";
import { isNegated } from "./stance";

/** A quantity in its sentence, with the text that parts it from its neighbours. */
interface Mention extends Quantity {
  before: string;
  after: string;
}

const NUMBERING = new RegExp(`${anyOf("step|étape|question|option|method|méthode|out of")} $`, "iu");
const OPERATOR = /^[ )]*(?:[+×*÷x-]|plus|minus|moins|times|fois)[ (]*$/;
const EITHER = /^,? ?(?:or|ou|to|à)(?: (?:maybe|perhaps|possibly|peut-être|bien))? $/i;

/** "7 or 8" gives two answers. "90 minutes or 1.5 hours" gives one, and so does "from 7 to 8". */
function isHedge(first: Mention, { before, unit, value }: Mention): boolean {
  const isJoined = /(?:between|entre) $/i.test(first.before) ? /^ (?:and|et) $/.test(before) : EITHER.test(before);
  const isRestated = first.value === value || (unit?.measures === "share" && first.value === Number(value) / 100);
  return isJoined && !/(?:from|passe de) $/i.test(first.before) && (first.unit ?? unit) === unit && !isRestated;
}

/** Two at once are one mention, which has no value. */
function mentionsIn(sentence: string): Mention[] {
  const mentions: Mention[] = [];
  const quantities = quantitiesIn(sentence);
  for (const [index, quantity] of quantities.entries()) {
    const before = sentence.slice(quantities[index - 1]?.end ?? 0, quantity.start).slice(-60);
    const after = sentence.slice(quantity.end, quantities[index + 1]?.start).slice(0, 60);
    const [mention, previous] = [{ ...quantity, before, after }, mentions.at(-1)];
    if (NUMBERING.test(before) || isNegated(sentence, quantity.start)) continue;
    if (previous && isHedge(previous, mention))
      Object.assign(previous, {
        value: null,
        otherwise: undefined,
        text: previous.text + before + mention.text,
        after,
      });
    else mentions.push(mention);
  }
  return mentions;
}

const ROUGHLY =
  /^(?:about|approximately|roughly|exactly|equal to|environ|exactement|de|égale? à|[≈~="'($ ]|\p{L} ?=)*$/iu;
const isOperand = ({ before, after }: Mention): boolean => OPERATOR.test(before) || OPERATOR.test(after);

const CALCULATES = /[+×*÷]| x |plus|minus|moins|times|fois|multipli|divi[ds]/;
const GIVES = /(?:[=≈]|equals|is equal to|which is|gives|égale|font|soit) ?$/;

/** The number that a sentence starts with, or that its first calculation gives. */
function opening(sentence: string): Mention | undefined {
  const mentions = mentionsIn(sentence);
  const [first] = mentions;
  if (!first || first.start > 40 || !ROUGHLY.test(first.before)) return undefined;
  const isCalculation =
    mentions.length > 1 && (isOperand(first) || CALCULATES.test(first.after) || first.value === null);
  return isCalculation ? mentions.findLast((each) => GIVES.test(each.before) && !isOperand(each)) : first;
}

const PREPOSITION = new RegExp(
  `${anyOf(
    "in|for|after|per|over|on|of|with|by|at|from|among|within|during|across|using|than|when|if|to|before|without|" +
      "en|pour|après|par|sur|de|des|avec|à|aux|dans|pendant|parmi|si|depuis|avant|sans",
  )}(?: \\p{L}+){0,2} $`,
  "iu",
);
/** What follows is a reason, or another way to say it. */
const ASIDE = new RegExp(
  anyOf("because|since|which|that is|i\\.e|or|car|parce|puisque|soit|ou|ce qui|c'est-à-dire"),
  "iu",
);
const BRACKETS = /(?<=[\p{L}\d%€$.]) ?(?:\([^()]{1,60}\)|\[\d{1,2}\])(?=[.,!]*$|[.,]? \p{L})/gu;

/** The one that a sentence comes to, and then those that it might be said to come to. */
function concluded(sentence: string, question: string): Mention[] {
  // What is in brackets only explains the number before it.
  const outside = mentionsIn(sentence.replace(BRACKETS, ""));
  const all = outside.length > 0 && !isOperand(outside.at(-1)!) ? outside : mentionsIn(sentence);
  // In "42 = 7 × 6", the result comes first.
  const mentions = /^ ?=/.test(all[0]!.after) && all.slice(1).every(isOperand) ? all.slice(0, 1) : all;
  const aside = mentions.findIndex((each, index) => index > 0 && ASIDE.test(each.before));
  const isIncidental = (each: Mention, index: number) =>
    index > 0 && (PREPOSITION.test(each.before) || (aside !== -1 && index >= aside && !each.before.includes("=")));
  if (!mentions.some(isIncidental)) return mentions.slice(-1);
  // "She earns $18 in 5 days" only recalls the question's 5, and "8 books for 3 weeks" says how many books.
  const recalled = quantitiesIn(withWholeNumbers(plainProse(question))).map(({ value }) => value);
  const counted = /(?:how many|combien d[e']) ?(\p{L}+)/iu.exec(plainProse(question))?.[1];
  const counts = ({ text, after }: Mention) =>
    counted !== undefined && `${text}${after}`.split(/[ .,]/, 2)[1] === counted;
  const main = mentions.findLastIndex((each, index) => !isIncidental(each, index));
  const isSettled = counts(mentions[main]!) && !mentions.slice(main + 1).some(counts);
  const last = isSettled
    ? main
    : mentions.findLastIndex((each, index) => index === main || !recalled.includes(each.value));
  return [...mentions.slice(main, last + 1).toReversed(), ...mentions.slice(last + 1)];
}

const declarationsIn = declarationsBy(["final result", "résultat final", String.raw`(?<=^|\n)A(?=:)`]);

/** The sentences that have a number. A note is beside the point. */
const statementsAmong = (sentences: readonly string[]): string[] =>
  sentences.filter(
    (each, at) => /\d/.test(each) && mentionsIn(each).length > 0 && (at === 0 || !/^(?:note|remarque)\b/i.test(each)),
  );

const isBare = (sentence: string): boolean => mentionsIn(sentence)[0]!.text === sentence.replace(/[.!]$/, "");

/** The reply's answer first, and then others that a reader might take for it. */
export function numbersGiven(reply: string, question: string): Quantity[] {
  const prose = /^2[.)] /m.test(reply) ? reply.replace(/^ ?\d+[.)] /gm, "") : reply;
  const declarations = declarationsIn(prose);
  for (const declared of declarations) {
    const [first = "", ...rest] = sentencesIn(declared.slice(0, 1000));
    // "Answer:" may only be the heading of some working.
    const isWorking = first.includes("=") && statementsAmong(rest).length > 0 && /^\S+ ?:/.test(prose);
    const number = isWorking ? undefined : opening(first);
    if (number) return [number];
  }
  const sentences = [...declarations, prose].map(sentencesIn).find((each) => statementsAmong(each).length > 0) ?? [];
  const [first, ...others] = statementsAmong(sentences);
  if (first === undefined) return [];
  const explanation = sentences.findIndex((each, at) => EXPLANATION.test(each) && at > sentences.indexOf(first));
  const end = others.at(-1) ?? first;
  const last = explanation === -1 ? end : statementsAmong(sentences.slice(0, explanation)).at(-1)!;
  if (isBare(first) && prose.startsWith(first) && !isBare(last) && !CONCLUDES.test(last)) return mentionsIn(first);
  // A reply may give its answer first, and then say more. A calculation there is only a first step.
  const early = first.includes("=") || CONCLUDES.test(last) ? [] : concluded(first, question).slice(0, 1);
  return [...concluded(last, question), ...early, ...(last === end ? [] : concluded(end, question).slice(0, 1))];
}
