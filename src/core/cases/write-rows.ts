// Rows back into their file. Whatever was not edited stays as it was written.
import Papa from "papaparse";
import { jsonText, own, plain } from "../base/json";
import { columnsOf, type CaseRows, type Row, type RowDelimiters } from "./case-rows";

function joined(rows: readonly Row[], { start, gap, end }: RowDelimiters, write: (row: Row) => string): string {
  return start + rows.map((row, index) => (index === 0 ? "" : (row.gap ?? gap)) + write(row)).join("") + end;
}

function writeTable(table: Extract<CaseRows, { format: "table" }>): string {
  const { header, delimiter, preamble, rows, frame } = table;
  const added = columnsOf(table).filter((column) => !header.includes(column));
  const fields = [...header, ...added];
  // A French spreadsheet splits cells at a semicolon, and a row of one empty cell would be a blank line.
  const quotes = (cell: string) => cell.includes(";") || (cell.trim() === "" && fields.length === 1);
  const line = (cells: string[]) => Papa.unparse([cells], { delimiter, quotes });
  const gap = frame?.gap ?? "\n";
  const start = frame && added.length === 0 ? frame.start : preamble + line(fields) + gap;
  const padding = delimiter.repeat(added.length);
  return joined(rows, { start, gap, end: rows.length === 0 ? "" : (frame?.end ?? gap) }, ({ text, values }) =>
    text === undefined ? line(fields.map((column) => plain(own(values, column) ?? ""))) : text + padding,
  );
}

export function writeCaseRows(table: CaseRows): string {
  if (table.format === "table") return writeTable(table);
  const [start, gap, end] = table.format === "array" ? ["[\n", ",\n", "\n]\n"] : ["", "\n", "\n"];
  return joined(table.rows, table.frame ?? { start, gap, end }, (row) => row.text ?? jsonText(row.values));
}

/** A table's row with one cell changed and the others as they were written, if it has that cell. */
export function withCellText(text: string, delimiter: string, column: number, cell: string): string | undefined {
  const cells = text.match(
    new RegExp(`(?<=^|${delimiter})(?:"(?:[^"]|"")*"[^${delimiter}]*|[^${delimiter}]*)(?=${delimiter}|$)`, "g"),
  );
  const old = cells?.[column];
  if (old === undefined || cells?.join(delimiter) !== text) return undefined;
  const quotes = old.startsWith('"') || cell.includes(";") || (cells.length === 1 && cell.trim() === "");
  return cells.with(column, Papa.unparse([[cell]], { delimiter, quotes })).join(delimiter);
}
