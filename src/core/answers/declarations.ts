// The places where a reply says "the answer is".

import { anyOf } from "./prose";
import { isDoubted } from "./stance";

const ADVERBS =
  "therefore|thus|then|hence|so|simply|clearly|indeed|actually|definitely|probably|most likely|likely|" +
  "donc|alors|ainsi|bien|simplement|clairement|probablement|plutôt";
const IS = "is|would be|should be|must be|will be|seems to be|est|serait|sera|semble être";
const QUALIFIER = String.raw`finale?|correcte?|exacte?|here|ici|choice|\([^()\n]{1,80}\)|(?:to|for|of|à|de|du|pour) [^.:\n]{1,80}?`;
/** As in "C. Actually, D." More words than that are a second thought, and not yet an answer. */
const CORRECTION = String.raw`(?<=[.!?\n] ?)(?:actually|on reflection|(?:no, )?wait|correction|en fait|finalement)[,:]?(?: it's| it is| c'est)?(?= [^ ]{1,20}(?:\n|$))`;
/** Before the word "answer", they show that none is being given. */
const NOT_GIVEN = new RegExp(
  `${anyOf("wrong|incorrect|mauvaise|this|that|cette|(?:find|get|trouver|obtenir) (?:the|la)")} $`,
  "iu",
);
const SUPPOSES = /(?:^|[.\n]) ?(?:if|si) [^.\n]*$/i;
const TAKEN_BACK = /\b(?:wait,? no|no,? wait)\b/i;

/** Keeps a reply that repeats itself from taking quadratic time. */
const MOST_DECLARATIONS = 5;

/**
 * Gives a function that finds what follows each declaration of an answer, the last first. `nouns` stand where "answer"
 * does in "the answer is", and `verbs` are followed by the answer.
 */
export function declarationsBy(nouns: string[] = [], verbs: string[] = []): (prose: string) => string[] {
  const named = String.raw`${anyOf(["answer", "r[ée]ponse", ...nouns].join("|"))}(?: (?:${QUALIFIER})){0,2}"?`;
  const markers = [
    String.raw`${named}(?:,?(?: (?:${ADVERBS}),?)? ${anyOf(IS)}| ?[:=\n])`,
    CORRECTION,
    ...verbs.map(anyOf),
  ];
  const pattern = new RegExp(String.raw`(?:${markers.join("|")})(?:[\s:,]|- |${anyOf(ADVERBS)})*`, "giu");
  return (prose) => {
    const found = [...prose.matchAll(pattern)]
      .slice(-MOST_DECLARATIONS)
      .filter(({ index }) => !isDoubted(prose, index))
      .map(({ 0: whole, index }) => ({
        before: prose.slice(Math.max(0, index - 120), index),
        rest: prose.slice(index + whole.length),
      }))
      .filter(({ before, rest }) => !NOT_GIVEN.test(before) && !TAKEN_BACK.test(rest));
    // "If she sold them all, the answer would be" gives way to one with no condition.
    const firm = found.filter(({ before }) => !SUPPOSES.test(before));
    return (firm.length > 0 ? firm : found).map(({ rest }) => rest).toReversed();
  };
}
