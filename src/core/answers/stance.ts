// Whether a reply stands by a word that it uses.

import { anyOf } from "./prose";

/** German, Dutch, Spanish, Italian, Portuguese, Polish and Russian. Without them, "kein Spam" would assert spam. */
const NOT_ELSEWHERE = "nicht|kein(?:e[mnrs]?)?|niet|geen|no (?:es|son)|non (?:è|sono)|não(?: é)?|nie(?: jest)?|не";
const NOT = String.raw`(?:${anyOf(`not|never|neither|nor|cannot|pas|ni|jamais|${NOT_ELSEWHERE}`)}|n't)`;
const INSTEAD =
  "rather than|instead of|unlike|without|more than|less than|sans|aucune?|plut[oô]t qu[e']|au lieu d[eu']|plus de|moins de";
/** They may stand between a negation and what it denies. */
const LIGHT_WORDS = "an?|the|any|be|really|quite|exactly|option|une?|le|la|les|du|des?|tout|vraiment";
const NEGATED = new RegExp(
  String.raw`(?:(?:${NOT}|${anyOf(INSTEAD)})(?:[ "(-]+(?:${LIGHT_WORDS}))*|${anyOf("no|non")})` +
    String.raw`(?: \p{L}+ (?:or|ou))?[ "'(-]*(?: [dl]')?$`,
  "iu",
);

/** What starts at this offset is denied outright, as in "not a bug". */
export const isNegated = (prose: string, at: number): boolean => NEGATED.test(prose.slice(Math.max(0, at - 60), at));

const REFUTED =
  /^["')]*(?: ?[:,-])? (?:(?:is|are|was|est|sont|n'est) (?:not|pas|wrong|incorrect)|isn't|wasn't)\b(?! (?:only|just|seulement))|^ ?[:?] ?(?:no|non)(?:[.,]|$)/i;

/** What ends at this offset is denied afterwards, as in "B is wrong". */
export const isRefuted = (prose: string, at: number): boolean => REFUTED.test(prose.slice(at, at + 40));

const CLAUSE_START = new RegExp(
  String.raw`^.*(?:[.,;:!?\n—]| - |${anyOf("but|so|and|because|therefore|thus|hence|then|mais|alors|donc|et|car")})`,
  "isu",
);
const DOUBTS = new RegExp(
  String.raw`${NOT}|${anyOf(
    "no(?! doubt)(?= \\p{L})|unlikely|whether|if|than|despite|although|though|while|far from|some say|eliminating|ruling out|(?:might|may|people|many) think|" +
      "aucune?|si|malgré|bien qu[e']",
  )}`,
  "iu",
);

/** Its clause denies it, doubts it or only concedes it, as in "I would not call this spam". */
export const isDoubted = (prose: string, at: number): boolean =>
  isNegated(prose, at) || DOUBTS.test(prose.slice(Math.max(0, at - 120), at).replace(CLAUSE_START, ""));

export const ABSTAINS = new RegExp(
  anyOf(
    "(?:do not|don't|cannot|can't|unable to) (?:know|tell|say|answer|determine|verify)|I need (?:to know|more)|(?:not|doesn't) (?:mention|specify|provide|contain)|no information|unanswerable|not sure|no idea|it depends|maybe|" +
      "ne (?:sais|peux) pas|j'ai besoin|pas sûre?|ne (?:mentionne|précise|contient) pas|aucune (?:idée|information)|(?:ça|cela) dépend|peut-être",
  ),
  "iu",
);
