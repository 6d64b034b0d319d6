// Rows as CSV, in which whatever a model or a lab wrote stays text.
import Papa from "papaparse";

export type Cell = string | number | boolean | null | undefined;

/** What a spreadsheet would run as a formula, or turn into a number, a date or a boolean. */
const NOT_LEFT_AS_TEXT = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r]|^\s*\.?\d[\d\s.,:/%eE+-]*$|^(true|false|vrai|faux)$/iu;

export const keptAsText = (cell: Cell): Cell =>
  typeof cell === "string" && NOT_LEFT_AS_TEXT.test(cell) ? `'${cell}` : cell;

/** A spreadsheet would drop a leading zero, and round past fifteen digits. */
const NUMBER = /^(?!(\D?\d){16})(-?(0|[1-9]\d*)(\.\d+)?%?|(0|[1-9]\d*),\d+%?)$/;
const DATE = /^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})([T ]\d\d:\d\d(:\d\d)?)?$/;

/** A plain number, a date or a boolean is left for the spreadsheet to read, so that it can be sorted and added up. */
export const keptUsable = (text: string): Cell =>
  NUMBER.test(text) || DATE.test(text) || /^(true|false|vrai|faux)$/i.test(text) ? text : keptAsText(text);

/** A French spreadsheet splits cells at a semicolon. */
const quotes = (cell: unknown): boolean => typeof cell === "string" && /^'|;/.test(cell);

/** Each cell has been through one of the two above. */
export const csvLine = (cells: Cell[]): string => `${Papa.unparse([cells], { quotes })}\r\n`;

/** Without the byte-order mark, Excel reads UTF-8 as Windows-1252. */
export const csvHeader = (headings: string[]): string => `\ufeff${csvLine(headings.map(keptUsable))}`;

export const csvOf = (rows: Record<string, Cell>[]): string =>
  csvHeader(Object.keys(rows[0] ?? {})) + rows.map((row) => csvLine(Object.values(row).map(keptAsText))).join("");
