// Text that Établi adds for a model. It belongs to lab format 1: changing a word changes scores.
import { jsonText, type Json } from "./json";
import { LIMITS } from "./limits";
import { MODEL_LANGUAGES, phrasebook, type ModelLanguage } from "./model-language";
import { head } from "./text";

/** By their English. An exported program takes this table with it. */
export const FRENCH_PHRASES = {
  "Reply with JSON only. It must satisfy this JSON Schema:\n{}":
    "Réponds uniquement en JSON, conformément à ce schéma JSON :\n{}",

  "Your reply was not accepted:": "Ta réponse n'a pas été acceptée :",
  "Reply again with the corrected JSON and nothing else.": "Réponds de nouveau, avec le JSON corrigé et rien d'autre.",
  "Reply again.": "Réponds de nouveau.",
  "it is a tool call written as text, not an answer": "c'est un appel d'outil écrit en texte, et non une réponse",
  "it could not be read as an answer or as a tool call":
    "elle ne se lit ni comme une réponse ni comme un appel d'outil",
  "the JSON is inside a code fence; remove the fence": "le JSON est dans un bloc de code ; retire le bloc",
  "there is text around the JSON; remove it": "il y a du texte autour du JSON ; retire-le",
  "it is not valid JSON": "ce n'est pas du JSON valide",
  "it repeats the schema; give values that satisfy it": "elle répète le schéma ; donne des valeurs qui le respectent",
  "it was cut off at the token limit; be shorter": "elle a été coupée à la limite de jetons ; fais plus court",
  "it is empty": "elle est vide",
  "it contains your reasoning; give only the answer": "elle contient ton raisonnement ; ne donne que la réponse",
  "the value": "la valeur",
  ", but the time zone is missing (as in 09:30:00Z or 09:30:00+01:00)":
    ", mais il manque le fuseau horaire (comme dans 09:30:00Z ou 09:30:00+01:00)",

  "error: {}": "erreur : {}",
  none: "aucun",
  'no tool named "{}". Available: {}': 'aucun outil ne s\'appelle "{}". Outils : {}',
  "no parameter named {}. Parameters: {}": "aucun paramètre ne s'appelle {}. Paramètres : {}",
  "the arguments are not valid JSON: {}": "les arguments ne sont pas du JSON valide : {}",
  "invalid arguments: {}": "arguments invalides : {}",
  "the user refused this call": "l'utilisateur a refusé cet appel",
  "this tool needs approval, and none was given": "cet outil demande un accord, qui n'a pas été donné",
  "this tool has no implementation": "cet outil n'a pas d'implémentation",
  "the script has no default export that is a function": "le script n'exporte pas de fonction par défaut",
  "the script's promise never settled": "la promesse du script est restée en attente",
  "the script returned something that is not text or JSON": "le script n'a renvoyé ni du texte ni du JSON",
  "\n[cut at {} characters; the whole has {}]": "\n[coupé à {} caractères, sur {}]",
  "[{}, {} bytes, not shown]": "[{}, {} octets, non montré]",
  "[resource {}: {}]": "[ressource {} : {}]",
  "[the result is left out of this example]": "[le résultat est omis dans cet exemple]",

  "no notes": "aucune note",
  "no match": "aucun résultat",
  '"{}" must be text, and not empty': '"{}" doit être un texte non vide',
  'no note named "{}"': 'aucune note ne s\'appelle "{}"',
  "[{} more not shown]": "[{} de plus, non montrés]",

  "Gives the full instructions of one skill. Call it before you answer a request that a skill covers.":
    "Donne les instructions complètes d'une compétence. Appelle-le avant de répondre à une demande qu'une compétence couvre.",
  "The skill's name": "Le nom de la compétence",
  "Only to read one of the skill's other files: its path, as the skill lists it":
    "Seulement pour lire un autre fichier de la compétence : son chemin, tel qu'elle le donne",
  'This skill has other files. To read one, call {} with its path as "file": {}':
    'Cette compétence a d\'autres fichiers. Pour en lire un, appelle {} avec son chemin dans "file" : {}',
  'no file named "{}". Files: {}': 'aucun fichier ne s\'appelle "{}". Fichiers : {}',
  "When a request fits one of these skills, call {} first, then follow what it says.":
    "Quand une demande relève de l'une de ces compétences, appelle d'abord {}, puis suis ses instructions.",
};
export type Phrase = keyof typeof FRENCH_PHRASES;

export const say = phrasebook(FRENCH_PHRASES);

/** A tool's failure may be one of `TOOL_TEXT`. A script's or a server's own words stay as they are. */
export const sayIfOurs = (language: ModelLanguage | undefined, text: string): string =>
  Object.hasOwn(FRENCH_PHRASES, text) && Object.values<string>(TOOL_TEXT).includes(text)
    ? say(language, text as Phrase)
    : text;

export const schemaRequest = (schema: Json, language?: ModelLanguage): string =>
  say(language, "Reply with JSON only. It must satisfy this JSON Schema:\n{}", jsonText(schema));

export const listOrNone = (names: readonly string[], language?: ModelLanguage): string =>
  names.join(", ") || say(language, "none");

export const toolError = (reason: string, language?: ModelLanguage): string => say(language, "error: {}", reason);

/** How a failure's text begins, in each language. */
export const ERROR_OPENINGS = MODEL_LANGUAGES.map((language) => toolError("", language));

export const reasonIn = (error: string): string =>
  error.slice(ERROR_OPENINGS.find((opening) => error.startsWith(opening))?.length);

/** Whether this is the text of that failure, in any language. */
export const isError = (text: string, reason: Phrase): boolean =>
  MODEL_LANGUAGES.some((language) => text === toolError(say(language, reason), language));

export function cappedResult(text: string, language?: ModelLanguage): string {
  const limit = LIMITS.toolResultCharacters;
  if (text.length <= limit) return text;
  const notice = say(language, "\n[cut at {} characters; the whole has {}]", limit, text.length);
  return head(text, limit - notice.length) + notice;
}

export const SKILL_TEXT = {
  tool: "load_skill",
  heading: (tool: string, language?: ModelLanguage) =>
    say(language, "When a request fits one of these skills, call {} first, then follow what it says.", tool),
  line: ({ name, description }: { name: string; description: string }) => `- ${name}: ${description}`,
} as const;

/** The reasons that are given in one place and recognised in another. */
export const TOOL_TEXT = {
  refused: "the user refused this call",
  unapproved: "this tool needs approval, and none was given",
  manual: "this tool has no implementation",
  // This one ends the run, so no model reads it.
  scriptTimeout: `the script ran for more than ${LIMITS.scriptMs / 1000} s`,
  noDefaultExport: "the script has no default export that is a function",
  neverSettled: "the script's promise never settled",
  unreadableResult: "the script returned something that is not text or JSON",
} as const;
