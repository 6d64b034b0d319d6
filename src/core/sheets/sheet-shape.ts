// What the cells of a sheet tell of it, where its headings are not the format's own.
import { fold, slug } from "../base/text";
import { NO_HEADING } from "../cases/case-rows";
import { isAboutRecord, isAnswerName } from "../cases/column-names";

type Rows = readonly (readonly string[])[];

const SAMPLE_ROWS = 200;
const INPUT_WORDS =
  /^(input|entree|message|question|prompt|texte?|review|avis|comment|commentaire|verbatim|feedback|request|demande|requete|query|sentence|phrase|tweet|e-?mail|courriel|body|content|contenu|description)s?(-|$)/;
const LABEL_WORDS = /^(sentiment|category|categorie|class|classe|intent|intention|etiquette|topic|theme|rating)s?$/;

const HANDLING =
  /^(agent|assignee|assigned-to|owner|conseiller|responsable|traite-par|(n|no|num|numero)-.+|date-.+|.+-date)$/;

/** A heading such as "Date" or "Agent", which a help desk's export has beside the message and its category. */
export const isBookkeeping = (heading: string): boolean => isAboutRecord(heading) || HANDLING.test(slug(heading));

export const valuesIn = (rows: Rows, column: number): string[] =>
  rows
    .slice(0, SAMPLE_ROWS)
    .map((row) => fold(row[column] ?? "").trim())
    .filter(Boolean);

const isMostly = (values: readonly string[], fits: (value: string) => boolean): boolean =>
  2 * values.filter(fits).length > values.length;

const isNumber = (value: string): boolean => /^[-+$€£]?\d[\d\s.,:/%€-]*$/.test(value);

export const areNumbers = (values: readonly string[]): boolean => isMostly(values, isNumber);

export const areLabels = (values: readonly string[]): boolean =>
  isMostly(values, (value) => values.indexOf(value) !== values.lastIndexOf(value));

const isCapitalised = (cell: string): boolean => /^\s*\p{Lu}/u.test(cell);

const isProse = (values: readonly string[]): boolean => isMostly(values, (value) => /\S\s+\S/.test(value));

/** A heading that people give to what is sent, such as "Avis" or "Texte de la demande". */
const headsInput = (cell: string): boolean =>
  INPUT_WORDS.test(slug(cell)) && cell.split(" ").length <= 4 && !/[.!?,]/.test(cell);

export const isUsualHeading = (cell: string): boolean =>
  (headsInput(cell) && !NO_HEADING.test(cell)) ||
  LABEL_WORDS.test(slug(cell)) ||
  isAnswerName(cell) ||
  /^q$/i.test(cell);

/**
 * Each column has a say. A first cell that is like those below it is a case's, and one that stands out from repeated
 * labels or from numbers is a heading. `isNamed` tells the columns whose first cell is a name that the lab knows.
 */
export function startsWithHeader(first: readonly string[], rows: Rows, isNamed: (column: number) => boolean): boolean {
  // Sheets that were put end to end repeat their header.
  const others = first.some(isUsualHeading) ? rows.filter((row) => row.join() !== first.join()) : rows;
  const hasPhrase = first.some((cell) => cell.trim().split(/\s+/).length > 2 && !headsInput(cell));
  function say(written: string, column: number): number {
    const [cell, values] = [written.trim(), valuesIn(others, column)];
    if (cell === "") return 0;
    if (values.includes(fold(cell))) return -3;
    if (isNamed(column)) return 4;
    // A lone column has nothing else to tell "Message" from a message that starts with that word.
    if (isUsualHeading(cell) && (first.length > 1 || !cell.includes(" "))) return 3;
    if (isNumber(cell)) return -2;
    if (NO_HEADING.test(cell) && !headsInput(cell)) return isProse(values) ? -2 : 0;
    // Beside a phrase, a word that is written like the labels may be one that comes only once.
    const isLikeLabels = hasPhrase && isCapitalised(cell) === isCapitalised(others[0]?.[column] ?? "");
    return first.length > 1 && (areNumbers(values) || (areLabels(values) && !isLikeLabels)) ? 2 : 0;
  }
  return first.map(say).reduce((sum, each) => sum + each, 0) > 0;
}

/** Of these columns, the longest of those that hold prose under an input's heading; failing that, the longest. */
export function likeliestInput(columns: readonly number[], header: readonly string[], rows: Rows): number | undefined {
  const headed = columns.filter((column) => headsInput(header[column] ?? "") && isProse(valuesIn(rows, column)));
  const length = (column: number) => valuesIn(rows, column).join("").length;
  return (headed.length > 0 ? headed : columns).toSorted((a, b) => length(b) - length(a))[0];
}
