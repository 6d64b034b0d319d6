import { parseTree } from "jsonc-parser";
import Papa from "papaparse";
import { plain, type JsonObject } from "../json";
import { LIMITS } from "../limits";
import { fail } from "../problem";
import { parseJsonFile } from "./document";
import { Field } from "./field";
import { extensionOf } from "./files";
import { parseJsonLines } from "./json-lines";

export interface Row {
  line: number;
  values: JsonObject;
  /** The line as it was written, kept until the row is edited. */
  text?: string;
}

/** A cases file as rows, before any column has a meaning. */
export type CaseRows =
  | { format: "lines" | "array"; rows: Row[] }
  | { format: "table"; rows: Row[]; delimiter: string; header: string[] };

/** Turns offsets, given in rising order, into lines without rescanning the text. */
function lineCounter(text: string): (offset: number) => number {
  const breaks = text.matchAll(/\r\n|\r|\n/g);
  let next = breaks.next();
  let line = 1;
  return (offset) => {
    for (; !next.done && next.value.index < offset; next = breaks.next()) line++;
    return line;
  };
}

function parseArray(file: string, text: string): Row[] {
  const items = new Field(parseJsonFile(file, text)).items();
  const nodes = parseTree(text)?.children ?? [];
  const lineAt = lineCounter(text);
  return items.map((item, index) => ({ line: lineAt(nodes[index]?.offset ?? 0), values: item.object() }));
}

/** The header decides, since prose in the cells is full of commas. */
function delimiterOf(text: string, fallback: string): string {
  const header = (/\S.*/.exec(text)?.[0] ?? "").replace(/"[^"]*"/g, "");
  const count = (delimiter: string) => header.split(delimiter).length;
  return [",", ";", "\t"].reduce((best, next) => (count(next) > count(best) ? next : best), fallback);
}

function parseTable(file: string, text: string): CaseRows {
  const delimiter = delimiterOf(text, extensionOf(file) === "tsv" ? "\t" : ",");
  const lineAt = lineCounter(text);
  const rows: Row[] = [];
  let header: string[] | undefined;
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    // Line ends may be mixed, so rows end at LF and the CR is taken off each.
    newline: text.includes("\n") ? "\n" : "\r",
    step({ data, errors, meta }) {
      const endsBare = /(?<!")\r\n$/.test(text.slice(Math.max(start, meta.cursor - 3), meta.cursor));
      const cells = endsBare ? data.with(-1, data.at(-1)!.replace(/\r$/, "")) : data;
      const at = { file, line: lineAt(start) };
      const isEmptyLine = /^[ \r\n]*$/.test(text.slice(start, meta.cursor));
      start = meta.cursor;
      if (errors[0]) fail({ code: "csv-syntax", detail: errors[0].message, at });
      // A row of empty cells is no case, but stays a row: it may be one that is being retyped.
      if (isEmptyLine || (!header && cells.every((cell) => cell.trim() === ""))) return;
      if (!header) {
        header = cells.map((cell) => cell.trim());
        const name = header.find((column, index, all) => column !== "" && all.indexOf(column) !== index);
        if (name !== undefined) fail({ code: "duplicate-name", name, at });
        return;
      }
      const columns = header;
      if (cells.some((cell, index) => !columns[index] && cell.trim() !== "")) {
        fail({ code: "extra-cells", cells: cells.length, columns: columns.filter(Boolean).length, at });
      }
      const entries = columns.flatMap((column, index) => (column ? [[column, cells[index] ?? ""] as const] : []));
      rows.push({ line: at.line, values: Object.fromEntries(entries) });
    },
  });
  return { format: "table", rows, delimiter, header: (header ?? []).filter(Boolean) };
}

function parseAnyFormat(file: string, text: string): CaseRows {
  if (["csv", "tsv"].includes(extensionOf(file))) return parseTable(file, text);
  if (text.trimStart().startsWith("[")) return { format: "array", rows: parseArray(file, text) };
  const rows = parseJsonLines(file, text).map(({ data, ...row }) => ({ ...row, values: new Field(data).object() }));
  return { format: "lines", rows };
}

export function parseCaseRows(file: string, text: string): CaseRows {
  const parsed = parseAnyFormat(file, text);
  const over = parsed.rows[LIMITS.cases];
  if (over) fail({ code: "too-many-cases", limit: LIMITS.cases, at: { file, line: over.line } });
  return parsed;
}

export function columnsOf(table: CaseRows): string[] {
  const columns = new Set(table.format === "table" ? table.header : []);
  for (const row of table.rows) for (const column of Object.keys(row.values)) columns.add(column);
  return [...columns];
}

export function writeCaseRows(table: CaseRows): string {
  if (table.format === "table") {
    const fields = columnsOf(table);
    const data = table.rows.map((row) => fields.map((column) => plain(row.values[column] ?? "")));
    return `${Papa.unparse([fields, ...data], { delimiter: table.delimiter, newline: "\n", quotes: (cell: string) => cell.trim() === "" && fields.length === 1 })}\n`;
  }
  const lines = table.rows.map((row) => row.text ?? JSON.stringify(row.values));
  return table.format === "array" ? `[\n${lines.join(",\n")}\n]\n` : lines.map((line) => `${line}\n`).join("");
}
