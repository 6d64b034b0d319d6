// The number that a reply declares, or else its last.

import { asNumber } from "../base/json";
import { isWithin, type Numeric } from "../base/numbers";
import { withDigits } from "./number-words";
import { anyOf, declarationsBy, isNegated, plainProse, sentencesIn } from "./prose";
import { quantitiesIn, type Quantity, type Unit } from "./quantities";
import { unsure, wrong, type Reader } from "./reading";

/** A key that is one number, with a unit of one word or none, or working that ends in `#### 18`. */
export function numberKey(key: string): Quantity | null {
  const prose = plainProse(/####([^\n#]*)$/.exec(key.trimEnd())?.[1] ?? key).replace(/\.$/, "");
  // A zero in front makes it a code.
  if (!/^[-+$€£ ]*\.?\d/.test(prose) || /^0\d/.test(prose)) return null;
  const [only, ...others] = quantitiesIn(prose.replace(/^\+/, ""));
  const rest = prose.replace(/^\+/, "").slice(only?.end);
  return only?.start === 0 && only.value !== null && others.length === 0 && UNIT.test(rest) ? only : null;
}

/** "12 Angry Men" and "2nd" are no quantities. */
const UNIT = /^(?: ?°| \p{Ll}+\d?)?\d?(?:\/\p{Ll}+\d?)?$/u;

/** A quantity in its sentence. */
interface Mention extends Quantity {
  before: string;
  after: string;
  previous?: Mention;
}

const NUMBERING = new RegExp(`${anyOf("step|étape|question|option|method|méthode")} $`, "iu");
const OPERATOR = /^[ )]*(?:[+×*÷x-]|plus|minus|moins|times|fois)[ (]*$/;

function mentionsIn(sentence: string): Mention[] {
  const mentions: Mention[] = [];
  const quantities = quantitiesIn(sentence);
  for (const [index, quantity] of quantities.entries()) {
    const before = sentence.slice(quantities[index - 1]?.end ?? 0, quantity.start);
    const after = sentence.slice(quantity.end, quantities[index + 1]?.start);
    const isListed = quantity.start === 0 && /^[.)] \S/.test(after);
    const isFootnote = /\S ?\[$/.test(before) && after.startsWith("]");
    if (!isListed && !isFootnote && !NUMBERING.test(before.slice(-12)) && !isNegated(sentence, quantity.start))
      mentions.push({ ...quantity, before, after, previous: mentions.at(-1) });
  }
  return mentions;
}

const PREPOSITION = new RegExp(
  `${anyOf(
    "in|for|after|per|over|on|of|with|by|at|from|among|within|during|across|using|than|when|if|" +
      "en|pour|après|par|sur|de|des|avec|à|aux|dans|pendant|parmi|si",
  )}(?: (?:the|all|these|those|a|an|each|les|ces|un|une))* $`,
  "iu",
);
/** What follows is an aside, a reason or another way to say it. */
const ASIDE = new RegExp(
  `[(]|${anyOf("because|since|which|that is|i\\.e|or about|car|parce|puisque|soit|ce qui|c'est-à-dire")}`,
  "iu",
);
const EITHER = new RegExp(`^,? ?(?:or|ou|to|à)(?: (?:maybe|perhaps|possibly|peut-être|bien))? $`, "i");
const BETWEEN = /(?:between|entre) $/i;

/** "7 or 8" gives two answers. "90 minutes or 1.5 hours" gives one. */
const isHedge = ({ previous, before, unit }: Mention): boolean =>
  previous !== undefined &&
  (EITHER.test(before) || (BETWEEN.test(previous.before) && /^ (?:and|et) $/.test(before))) &&
  !/(?:from|de) $/i.test(previous.before) &&
  (previous.unit ?? unit) === unit;

/** The one that a sentence comes to, and those that it might be said to come to as well. */
function concluded(mentions: readonly Mention[], given: readonly Quantity[]): Mention[] {
  const isGiven = ({ value }: Mention) => given.some((each) => each.value === value);
  const isIncidental = ({ before }: Mention) => PREPOSITION.test(before.slice(-40)) || ASIDE.test(before);
  // "She earns $18 in 5 days" only recalls the question's 5.
  const end = mentions.findLastIndex((each) => !isGiven(each) || !isIncidental(each));
  const kept = end === -1 ? mentions : mentions.slice(0, end + 1);
  const start = kept.findLastIndex((each, index) => index === 0 || !isIncidental(each));
  return [...kept.slice(start).toReversed(), ...mentions.slice(kept.length)];
}

const declarationsIn = declarationsBy(["final result", "résultat final"]);
const ROUGHLY =
  /^(?:about|approximately|roughly|exactly|equal to|environ|exactement|de|égale? à|[≈~="'($ ]|\p{L} ?=)*$/iu;

/** The number that a text starts with, or that its first calculation gives. */
function opening(sentence: string): Mention | undefined {
  const mentions = mentionsIn(sentence);
  if (!mentions[0] || mentions[0].start > 40 || !ROUGHLY.test(sentence.slice(0, mentions[0].start))) return undefined;
  const length = mentions.findIndex(
    (each, index) => index > 0 && !OPERATOR.test(each.before) && !/^[ )]*[=≈] ?$/.test(each.before) && !isHedge(each),
  );
  const chain = length === -1 ? mentions : mentions.slice(0, length);
  const isOperand = ({ before, after }: Mention) => OPERATOR.test(before) || OPERATOR.test(after);
  return chain.findLast((each) => !isOperand(each));
}

const EXPLANATION =
  /^(?:explanation|explication|justification|reasoning|raisonnement|check|verification|vérification|note|this is because|here's (?:how|why)|en effet|voici (?:comment|pourquoi))\b/i;

/** The reply's number first, and then others that a reader might take for it. */
function candidatesIn(prose: string, given: readonly Quantity[]): Mention[] {
  const declarations = declarationsIn(prose).map(sentencesIn);
  for (const [first = ""] of declarations) if (opening(first)) return [opening(first)!];
  const sentences = declarations.find((each) => each.some((one) => mentionsIn(one).length > 0)) ?? sentencesIn(prose);
  const first = sentences.findIndex((sentence) => mentionsIn(sentence).length > 0);
  const explanation = sentences.findIndex((sentence, index) => index > first && EXPLANATION.test(sentence));
  const last = (explanation === -1 ? sentences : sentences.slice(0, explanation)).findLast(
    (each) => mentionsIn(each).length > 0,
  );
  if (last === undefined) return [];
  const early = concluded(mentionsIn(sentences[first]!), given);
  return [...concluded(mentionsIn(last), given), ...early.slice(0, 1)];
}

const isClose = (a: number, b: number, tolerance: number): boolean =>
  isWithin(Number(a.toPrecision(14)), Number(b.toPrecision(14)), tolerance);

/** A side that names no unit may mean the other's. "5 million" is then 5 as well as 5,000,000, and 15% is 15 or 0.15. */
function isEqual(key: Quantity, value: Numeric | null, { unit, scale }: Quantity, tolerance: number): boolean {
  if (value === null || key.value === null) return false;
  const [wanted, given] = [asNumber(key.value)! * key.scale, asNumber(value)! * scale];
  if (key.unit && unit && key.unit !== unit)
    return key.unit.measures === unit.measures && isClose(wanted, (given * unit.size) / key.unit.size, tolerance);
  const shareOf = (each?: Unit) => (each?.measures === "share" ? each.size : 1);
  const [keyFactor, factor] = [key.scale * shareOf(key.unit), scale * shareOf(unit)];
  return (
    ((key.scale === scale || key.scale === 1 || scale === 1) && isWithin(key.value, value, tolerance)) ||
    (keyFactor !== factor && isClose(wanted * shareOf(key.unit), given * shareOf(unit), tolerance))
  );
}

/** 0.33 for 1/3, or 3.14159 for 3.14: only the user knows how many digits matter. */
function isRounding({ value: a }: Quantity, { value: b }: Quantity): boolean {
  if (typeof a !== "number" || typeof b !== "number") return false;
  const decimals = Math.min(...[a, b].map((each) => String(each).split(".")[1]?.length ?? 0));
  return decimals >= 2 && String(a).length !== String(b).length && Math.abs(a - b) <= 0.5 * 10 ** -decimals;
}

const ENGLISH = new RegExp(anyOf("the|is|are|was|of|and|it|so|has|about|answer"), "iu");

export const readNumber: Reader = (reply, keys, { question, tolerance }) => {
  const wanted = keys.flatMap((key) => numberKey(key) ?? []);
  const [mention, ...others] = candidatesIn(withDigits(reply), quantitiesIn(withDigits(plainProse(question))));
  if (!mention) return wrong(null);
  if (isHedge(mention)) return wrong(mention.previous!.text + mention.before + mention.text);
  const read = mention.text;
  const isKey = (each: Quantity, value = each.value) => wanted.some((key) => isEqual(key, value, each, tolerance));
  if (isKey(mention)) return { read, pass: true };
  if (isKey(mention, mention.otherwise ?? null))
    return /\p{L}/u.test(reply) && !ENGLISH.test(reply) ? { read, pass: true } : unsure(read);
  return others.some((each) => isKey(each)) || wanted.some((key) => isRounding(key, mention))
    ? unsure(read)
    : wrong(read);
};

/** For the check `number`. */
export const lastNumberIn = (text: string): Quantity | undefined => quantitiesIn(plainProse(text)).at(-1);
