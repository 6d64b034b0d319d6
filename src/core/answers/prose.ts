// A reply as a person sees it: without its markup, in sentences, with the places where it says "the answer is".

/** Unicode has the ten digits of each script in a row, from zero. */
function asciiDigit(digit: string): string {
  let count = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0)! - count - 1))) count++;
  return String(count % 10);
}

const TEX_SIGNS: Record<string, string> = {
  times: "×",
  cdot: "×",
  div: "÷",
  approx: "≈",
  sqrt: "√",
  pi: "π",
  euro: "€",
};

/** In this order. Whatever marks an answer becomes "Answer:". */
const RESPELLINGS: [RegExp, string | ((whole: string, part: string) => string)][] = [
  // Normalising would make 28 of 2⁸, and 11/2 of 1½.
  [/(?<=\d)⁻?[⁰¹²³⁴-⁹]+/g, "^$&"],
  [/[¼-¾⅐-⅞]/g, " $&"],
  [/[^\0-\x7f]+/g, (signs) => signs.normalize("NFKC").replace(/\p{Nd}(?<!\d)/gu, asciiDigit)],
  [/[‘’‚ʼ´]/g, "'"],
  [/[“”„]|« ?| ?»/g, '"'],
  [/[‐‑‒–−]/g, "-"],
  [/[⁄∕]/g, "/"],
  [/٫/g, "."],
  [/[\u200b\u00ad\r٬]/g, ""],
  // The notes of GSM8K's calculator, and a search engine's footnotes.
  [/<<[^<>\n]*>>|\[\^\d+\^?\](?:\[\d+\])?/g, ""],
  [/\{,\}/g, ","],
  [/\\(?:text|math|operatorname|mbox)[a-z]*\{([^{}]*)\}/g, "$1"],
  [/\^\{?\\circ\}?/g, "°"],
  [/\^\{([^{}]*)\}/g, "^$1"],
  [/\\sqrt\{([^{}]*)\}/g, "√$1"],
  [/(?<=\d)(?=\\[dt]?frac)/g, " "],
  [/\\[dt]?frac(?:\{([^{}]*)\}|(\d))(?:\{([^{}]*)\}|(\d))/g, "$1$2/$3$4"],
  [/\\(?:boxed|fbox)\{([^{}]*)\}/g, "\nAnswer: $1\n"],
  [/\\[,;: ]/g, " "],
  [/\\(?:[()[\]!]|left|right|(?=[%$]))|\$\$/g, ""],
  [/\\(times|cdot|div|approx|sqrt|pi|euro)\b/g, (_, name) => TEX_SIGNS[name]!],
  [/<(?:final_)?(?:answer|r[ée]ponse)>|^#### *(?=[^\p{L}\n]*\d(?!\. )[^\p{L}\n]*$)/gimu, "\nAnswer: "],
  [/(?<=\d)\*\*(?=\d)/g, "^"],
  [/<\/[\w-]+>|\*\*|__|`+|^#+ +|^ *[*•] +|(?<![\p{L}\d)])[*_](?=\S)|(?<=\S)[*_](?![\p{L}\d( ])/gmu, ""],
  [/[ \t]{2,}|\t/g, " "],
];

export const plainProse = (text: string): string =>
  RESPELLINGS.reduce(
    (next, [written, meant]) =>
      typeof meant === "string" ? next.replace(written, meant) : next.replace(written, meant),
    text,
  ).trim();

export const sentencesIn = (prose: string): string[] =>
  prose
    .split(/\n|(?<=[。؟।])|(?<=[.!?]["')]?) (?![\p{Ll}(])(?<!\b(?:[A-Z]|Mr|Mrs|Ms|Dr|St|Mt|No|vs)\. )/u)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

export const firstSentence = (prose: string): string => sentencesIn(prose.slice(0, 1000))[0] ?? "";

/** As whole words, in any letter case. `\b` knows no accents. */
export const anyOf = (words: string): string => String.raw`(?<![\p{L}\d])(?:${words})(?![\p{L}\d])`;

const ADVERBS =
  "therefore|thus|then|hence|so|simply|clearly|indeed|actually|definitely|probably|most likely|likely|" +
  "donc|alors|ainsi|bien|simplement|clairement|probablement|plutôt";
const IS = "is|would be|should be|must be|will be|seems to be|est|serait|sera|semble être";
const QUALIFIER = String.raw`finale?|correcte?|exacte?|here|ici|choice|(?:to|for|of|à|de|du|pour) [^.:\n]{1,80}?`;
/** As in "C. Actually, D." More words than that are a second thought, and not yet an answer. */
const CORRECTION = String.raw`(?<=[.!?\n] ?)(?:actually|on reflection|(?:no, )?wait|correction|en fait|finalement)[,:]?(?: it's| it is| c'est)?(?= [^ ]{1,20}(?:\n|$))`;
const SUPPOSED = anyOf("if|whether|si|wrong|incorrect|mauvaise|not the|pas la");

/**
 * Gives a function that finds what follows each declaration of an answer, the last first. `nouns` stand where "answer"
 * does in "the answer is", and `verbs` are followed by the answer.
 */
export function declarationsBy(nouns: string[] = [], verbs: string[] = []): (prose: string) => string[] {
  const noun = anyOf(["answer", "r[ée]ponse", ...nouns].join("|"));
  const named = String.raw`(?<!${SUPPOSED} (?:\p{L}+ )?)${noun}(?: (?:${QUALIFIER})){0,2}"?`;
  const marker = [
    String.raw`${named}(?:,?(?: (?:${ADVERBS}),?)? ${anyOf(IS)}| ?[:=\n])`,
    CORRECTION,
    ...verbs.map(anyOf),
  ];
  const pattern = new RegExp(String.raw`(?:${marker.join("|")})(?:[\s:,]|- |${anyOf(ADVERBS)})*`, "giu");
  return (prose) =>
    Array.from(prose.matchAll(pattern), ({ 0: whole, index }) => prose.slice(index + whole.length))
      .slice(-MOST_DECLARATIONS)
      .toReversed();
}

/** Keeps a reply that repeats itself from taking quadratic time. */
const MOST_DECLARATIONS = 5;

const NEGATIONS =
  "not|never|neither|nor|cannot|rather than|instead of|unlike|without|pas|ni|jamais|sans|aucune?|plut[oô]t qu[e']|au lieu d[eu']";
/** They may stand between a negation and what it denies. */
const LIGHT_WORDS =
  "an?|the|any|as|be|is|it's|it|this|that|really|quite|exactly|considered|classified|seem|appear|look|like|to|about|option|" +
  "think|believe|express|contain|show|une?|le|la|les|du|des?|tout|vraiment|comme|que|ce|soit";
const NEGATED = new RegExp(
  String.raw`(?:(?:${anyOf(NEGATIONS)}|n't)(?:[ "(-]+(?:${LIGHT_WORDS}))*|${anyOf("no|non")})` +
    String.raw`(?: \p{L}+ (?:or|ou))?[ "'(-]*(?: [dl]')?$`,
  "iu",
);

/** Whether what starts at this offset is denied, as in "not a bug". */
export const isNegated = (prose: string, at: number): boolean => NEGATED.test(prose.slice(Math.max(0, at - 60), at));

/** The sentence that draws the conclusion starts so. */
export const CONCLUDES = new RegExp(
  `^${anyOf(
    "so|therefore|thus|hence|overall|actually|wait|on reflection|correction|in conclusion|in short|in summary|finally|" +
      "donc|ainsi|alors|bref|en fait|finalement|en conclusion|conclusion|en résumé|par conséquent",
  )}`,
  "iu",
);

export const ABSTAINS = new RegExp(
  anyOf(
    "(?:do not|don't|cannot|can't|unable to) (?:know|tell|say|answer|determine)|not sure|no idea|it depends|maybe|" +
      "ne (?:sais|peux) pas|pas sûre?|aucune idée|(?:ça|cela) dépend|peut-être",
  ),
  "iu",
);
