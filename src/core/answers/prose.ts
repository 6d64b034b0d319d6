// A reply as a person sees it: without its markup, and in sentences.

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
  RESPELLINGS.reduce((next, [written, meant]) => next.replace(written, meant as string), text).trim();

export const sentencesIn = (prose: string): string[] =>
  prose
    .split(/\n|(?<=[。؟।])|(?<=[.!?]["')]?) (?![\p{Ll}(](?!\w?\)))(?<!\b(?:[A-Z]|Mr|Mrs|Ms|Dr|St|Mt|No|vs)\. )/u)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

export const firstSentence = (prose: string): string => sentencesIn(prose.slice(0, 1000))[0] ?? "";

/** As whole words, in any letter case. `\b` knows no accents. */
export const anyOf = (words: string): string => String.raw`(?<![\p{L}\d])(?:${words})(?![\p{L}\d])`;

/** The sentence that draws the conclusion starts so. */
export const CONCLUDES = new RegExp(
  `^${anyOf(
    "so|therefore|thus|hence|overall|actually|wait|on reflection|correction|in conclusion|in short|in summary|finally|" +
      "donc|ainsi|alors|bref|en fait|finalement|en conclusion|conclusion|en résumé|par conséquent",
  )}`,
  "iu",
);

/** The rest of the reply explains an answer, if one has been given. */
export const EXPLANATION = new RegExp(
  `^${anyOf(
    "explanation|reasoning|check|verification|this is because|here's (?:how|why)|" +
      "explication|justification|raisonnement|vérification|en effet|voici (?:comment|pourquoi)",
  )}`,
  "iu",
);
