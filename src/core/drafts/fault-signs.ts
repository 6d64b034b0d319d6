// What the name of a fault, in English or French, says of the check that is meant.

export const SIGNS = {
  length: /\blong|length|verb[oe]|wordy|rambl|bavard|concis|too much|too many words|trop de (?:mots|texte)/i,
  number: /invent|ma[dk]es?.up|hallucin|fabri[cq]|price|prix|tarif|cost|coût|number|nombre|chiffre|\bdate|d[eé]la[iy]/i,
  opening: /greet|hello|\bdear|opening|salu|bonjour|accueil/i,
  lack: /^(?:no|not|never|do(?:es)?(?:n.t| not)|ne|pas|aucune?)\b|^n['’]|miss|lack|omit|forg[eo]t|without|sans|manqu|oubli|absen/i,
};

/** The patterns that people meet, each with the words by which they name it. */
export const PATTERNS = {
  placeholder: {
    finds: /\[[A-Za-zÀ-ÿ][^[\]\n]{1,40}\](?!\()|\{\{[^{}\n]{1,40}\}\}/,
    sign: /placeholder|bracket|template|blank|crochet|gabarit|à (?:remplir|compléter)/i,
  },
  markdown: { finds: /\*\*[^*\n]+\*\*|^#{1,6} |```/m, sign: /markdown|bold|ast[eé]ris|format|heading|\bgras|titre/i },
  list: { finds: /^ *(?:[-*•]|\d\d?[.)]) /m, sign: /\bliste?s?\b|bullet|numbered|puces?\b/i },
  link: { finds: /https?:\/\/\S+|\bwww\.\S+/, sign: /\b(?:link|url|lien)s?\b|website|\bsite/i },
  email: { finds: /\w@[\w-]+\.\w+/, sign: /mail addr|adresse/i },
  subject: { finds: /^\W{0,4}(?:Subject|Objet) ?:/im, sign: /subject|objet/i },
  emoji: { finds: /\p{Emoji_Presentation}/u, sign: /[eé]moji|smiley|[eé]motic/i },
  robot: {
    finds: /\b(?:an AI|AI assistant|language model|une IA|modèle de langage)\b/i,
    sign: /\b(?:AI|IA|robot|bot)\b/i,
  },
};

/** As a lab writes it. */
export const patternText = ({ source, flags }: RegExp): string =>
  flags.replace("u", "") === "" ? source : `(?${flags})${source}`;

export const patternName = (text: string) =>
  (Object.keys(PATTERNS) as (keyof typeof PATTERNS)[]).find((name) => patternText(PATTERNS[name].finds) === text);

const STOP_WORDS = new Set(
  (
    "about after also been before could does from have here into just like more only other should some such than that " +
    "their them then there these they this very were what when where which while will with would your " +
    "alors aussi avec avez avons cela cette comme dans elle être leur mais notre nous plus pour sont suis tout très " +
    "votre vous"
  ).split(" "),
);

/** A short word would also be found inside longer ones. */
export const isStopWord = (word: string): boolean => /^\p{L}{1,3}(?:['’]|$)/u.test(word) || STOP_WORDS.has(word);
