import { parseTree } from "jsonc-parser";
import Papa from "papaparse";
import { plain, type JsonObject } from "../json";
import { LIMITS } from "../limits";
import { fail } from "../problem";
import { columnNamer, INPUT_NAMES } from "./column-names";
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
  | {
      format: "table";
      rows: Row[];
      delimiter: string;
      header: string[];
      headerLine: number;
      /** A title, or anything else above the header. */ preamble: string;
    };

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

const DELIMITERS = [",", ";", "\t"];
const MOST_PREAMBLE_LINES = 10;

/** The header decides, since prose in the cells is full of commas. */
function delimiterOf(header: string, fallback: string): string {
  const count = (delimiter: string) => header.replace(/"[^"]*"/g, "").split(delimiter).length;
  return DELIMITERS.reduce((best, next) => (count(next) > count(best) ? next : best), fallback);
}

/** The first line that names an input column beside another; failing that, the first line that is not blank. */
function findHeader(text: string, chosenInput: string | null): { text: string; offset: number } {
  const nameOf = columnNamer(chosenInput === null ? [] : [chosenInput]);
  const lines = [...text.slice(0, 20_000).matchAll(/[^\r\n]*[^\s,;][^\r\n]*/g)].slice(0, MOST_PREAMBLE_LINES);
  const namesInput = (line: string) => {
    const names = line
      .split(delimiterOf(line, ","))
      .map((cell) => nameOf(cell.replaceAll('"', "").trim()))
      .filter(Boolean);
    return names.some((name) => (chosenInput === null ? INPUT_NAMES.includes(name) : name === chosenInput))
      ? names.length
      : 0;
  };
  const [first] = lines;
  const header = first && namesInput(first[0]) > 0 ? first : (lines.find(([line]) => namesInput(line) > 1) ?? first);
  return { text: header?.[0] ?? "", offset: header?.index ?? 0 };
}

function parseTable(file: string, whole: string, chosenInput: string | null): CaseRows {
  const found = findHeader(whole, chosenInput);
  const [preamble, text] = [whole.slice(0, found.offset), whole.slice(found.offset)];
  const headerLine = lineCounter(whole)(found.offset);
  const delimiter = delimiterOf(found.text, extensionOf(file) === "tsv" ? "\t" : ",");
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
      const at = { file, line: headerLine - 1 + lineAt(start) };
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
  return { format: "table", rows, delimiter, header: (header ?? []).filter(Boolean), headerLine, preamble };
}

function parseAnyFormat(file: string, text: string, chosenInput: string | null): CaseRows {
  if (["csv", "tsv"].includes(extensionOf(file))) return parseTable(file, text, chosenInput);
  if (text.trimStart().startsWith("[")) return { format: "array", rows: parseArray(file, text) };
  const rows = parseJsonLines(file, text).map(({ data, ...row }) => ({ ...row, values: new Field(data).object() }));
  return { format: "lines", rows };
}

export function parseCaseRows(file: string, text: string, chosenInput: string | null = null): CaseRows {
  const parsed = parseAnyFormat(file, text, chosenInput);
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
    return `${table.preamble}${Papa.unparse([fields, ...data], { delimiter: table.delimiter, newline: "\n", quotes: (cell: string) => cell.trim() === "" && fields.length === 1 })}\n`;
  }
  const lines = table.rows.map((row) => row.text ?? JSON.stringify(row.values));
  return table.format === "array" ? `[\n${lines.join(",\n")}\n]\n` : lines.map((line) => `${line}\n`).join("");
}
