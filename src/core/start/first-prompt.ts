// The prompt of a first variant, for a user who has not said what they want done. It is shown before it is used.
import { labelKey } from "../answers/label";
import { phrasebook, type ModelLanguage } from "../base/model-language";
import { columnNamer, isAnswerName, NO_OWN_NAMES } from "../cases/column-names";
import { ownColumns, rowsOf, type Preview } from "../sheets/column-preview";
import { areLabels, valuesIn } from "../sheets/sheet-shape";
import { bareLab, textsOf, viewOf, type Draft } from "./draft";

const say = phrasebook({
  "Help the user. Call a tool whenever one fits the request.":
    "Aide l'utilisateur. Appelle un outil dès que l'un d'eux convient à la demande.",
  "Read the message, and reply with a JSON object that has these fields: {}.":
    "Lis le message, et réponds par un objet JSON qui a ces champs : {}.",
  "Read the message, and give its “{}”.": "Lis le message, et indique « {} ».",
  "Classify the message.": "Classe le message.",
  "Reply with one of these labels, and nothing else: {}.": "Réponds par l'une de ces étiquettes, et rien d'autre : {}.",
  "Reply with that alone.": "Ne réponds rien d'autre.",
  "Answer the question briefly, and end with your answer.": "Réponds brièvement, et termine par ta réponse.",
  "Summarise the text in two sentences.": "Résume le texte en deux phrases.",
  "Reply to the message in a few sentences.": "Réponds au message en quelques phrases.",
});

const MOST_LABELS = 100;
const LONGEST_LABEL = 60;
/** A text of more characters is more likely to be read than answered. */
const LONG_TEXT = 600;

/** Sorted, and each in the spelling that comes first. Empty if the column holds something else. */
function labelsIn(rows: readonly string[][], column: number): string[] {
  const values = rows.map((row) => row[column]?.trim() ?? "").filter(Boolean);
  const labels = [...new Map(values.toReversed().map((value) => [labelKey(value), value])).values()];
  const areFew = labels.length > 1 && labels.length <= Math.min(MOST_LABELS, values.length / 2);
  const areNames =
    labels.every(({ length }) => length <= LONGEST_LABEL) && labels.some((label) => /\p{L}/u.test(label));
  return areFew && areNames && areLabels(valuesIn(rows, column)) ? labels.toSorted() : [];
}

function promptForSheet(preview: Preview, language: ModelLanguage): string | undefined {
  const { roles, header, hasHeader } = preview;
  const rows = rowsOf(preview);
  const { expected } = ownColumns(preview);
  if (expected.length === 0) return undefined;
  if (expected.length > 1)
    return say(
      language,
      "Read the message, and reply with a JSON object that has these fields: {}.",
      expected.map(columnNamer(NO_OWN_NAMES)).join(", "),
    );
  const column = roles.indexOf(expected[0]!);
  const heading = hasHeader && !isAnswerName(header[column]!) ? header[column]!.trim() : "";
  const asked = heading && say(language, "Read the message, and give its “{}”.", heading);
  const labels = labelsIn(rows, column).join(", ");
  if (labels)
    return `${asked || say(language, "Classify the message.")}\n${say(language, "Reply with one of these labels, and nothing else: {}.", labels)}`;
  return asked
    ? `${asked} ${say(language, "Reply with that alone.")}`
    : say(language, "Answer the question briefly, and end with your answer.");
}

export function firstPrompt(draft: Draft, language: ModelLanguage): string {
  const { sheet, parts, offered } = draft;
  if (parts.tools || offered !== null)
    return say(language, "Help the user. Call a tool whenever one fits the request.");
  const fields = parts.schema ? [...viewOf(bareLab(draft)).cases.properties.keys()].join(", ") : "";
  if (fields) return say(language, "Read the message, and reply with a JSON object that has these fields: {}.", fields);
  const texts = textsOf(draft);
  const forSheet = sheet && promptForSheet(sheet.preview, language);
  if (forSheet || (!sheet && texts.length === 0)) return forSheet || "";
  return texts.some(({ name, text }) => name !== "" || text.length > LONG_TEXT)
    ? say(language, "Summarise the text in two sentences.")
    : say(language, "Reply to the message in a few sentences.");
}
