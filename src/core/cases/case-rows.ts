import Papa from "papaparse";
import { closingOffset, parseJson, type JsonObject } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail, type FormatName } from "../base/problem";
import { lineCounter } from "../base/text";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { extensionOf } from "../files/files";
import { parseJsonLines } from "../files/json-lines";
import { locate } from "../schema/locate";
import { BOOKKEEPING, CHECK_COLUMNS, columnNamer, INPUT_NAMES, type OwnNames } from "./column-names";
import { rowsPath } from "./nested-rows";

export interface Row {
  line: number;
  values: JsonObject;
  /** The row as it is written, and what parts it from the row before, so that an edit of another row leaves both. */
  text?: string;
  gap?: string;
}

/** The text before the first row and after the last, and what parts two rows. */
export interface RowDelimiters {
  start: string;
  gap: string;
  end: string;
}

/** A cases file as rows, before any column has a meaning. */
export type CaseRows = {
  rows: Row[];
  frame?: RowDelimiters;
  /** What it was recognised as, if not a format of ours. It is then read, and never written. */
  foreign?: FormatName[];
  /** The same rows as the file has them, if they were put into our form. */
  written?: CaseRows;
} & (
  | { format: "lines" | "array" }
  | {
      format: "table";
      delimiter: string;
      /** A column with no name holds nothing, but keeps its place. */
      header: string[];
      headerLine: number;
      /** A title, or anything else above the header. */
      preamble: string;
    }
);

interface FoundRow extends Row {
  start: number;
  end: number;
}

function framed(text: string, found: readonly FoundRow[], separator = ""): Pick<CaseRows, "rows" | "frame"> {
  const rows = found.map(({ line, values, start, end }, index) => ({
    line,
    values,
    text: text.slice(start, end),
    gap: index === 0 ? undefined : text.slice(found[index - 1]!.end, start),
  }));
  const [first, last] = [found[0], found.at(-1)];
  if (!first || !last) return { rows };
  const start = text.slice(0, first.start);
  const gap = separator + (/\r\n|\r|\n/.exec(text)?.[0] ?? "\n") + (separator && /[ \t]*$/.exec(start.slice(-80))![0]);
  return { rows, frame: { start, gap, end: text.slice(last.end) } };
}

function parseArray(file: string, text: string, path: string[] = []): FoundRow[] {
  const items = path.reduce((field, key) => field.at(key), new Field(parseJsonFile(file, text))).items();
  const lineAt = lineCounter(text);
  let end = path.length > 0 ? locate(text, [...path, 0]).start : 0;
  // Rows are counted by the caller, so a flood of them is not looked at one by one.
  return items.slice(0, LIMITS.cases + 1).map((item) => {
    const values = item.object();
    const start = text.indexOf("{", end);
    end = closingOffset(text, start);
    return { line: lineAt(start), values, start, end };
  });
}

const DELIMITERS = [",", ";", "\t"];
const MOST_PREAMBLE_LINES = 10;

/** The header decides, since prose in the cells is full of commas. */
function delimiterOf(header: string, fallback: string): string {
  if (fallback === "\t" && header.includes("\t")) return fallback;
  const count = (delimiter: string) => header.replace(/"[^"]*"/g, "").split(delimiter).length;
  return DELIMITERS.reduce((best, next) => (count(next) > count(best) ? next : best), fallback);
}

const cellsOf = (line: string, delimiter: string): string[] =>
  (Papa.parse<string[]>(line, { delimiter }).data[0] ?? [])
    .map((cell) => cell.replaceAll('"', "").trim())
    .filter(Boolean);

/** A sentence, a number, or anything else that no one names a column. */
export const NO_HEADING = /\S(\s+\S+){3}|[?!.]$|^[-\d]/;

/**
 * A spreadsheet pads a title with empty cells, and an export or a chat marks it. The header is the first fuller line, if
 * no cell of it looks like a case's.
 */
function underTitle(lines: readonly RegExpExecArray[]): { text: string; offset: number; isKnown: true } | undefined {
  if (!/[,;\t]$|^(#|```)/.test(lines[0]?.[0] ?? "")) return undefined;
  const rows = lines.map(([line]) => cellsOf(line, delimiterOf(line, ",")));
  const at = rows.findIndex(({ length }) => length > 1);
  const isData = (cell: string) => NO_HEADING.test(cell) || rows.slice(at + 1).some((row) => row.includes(cell));
  if (at < 1 || at === rows.length - 1 || rows[at]!.some(isData)) return undefined;
  return { text: lines[at]![0], offset: lines[at]!.index, isKnown: true };
}

/**
 * The line with the most known names, one of them the input's; failing that, the first that is not blank. A line that is
 * as full as the header is passed over only for two known names, since it may be a case.
 */
export function findHeader(text: string, own: OwnNames): { text: string; offset: number; isKnown?: true } {
  const inputs = [
    ...(own.chosenInput === null ? [...INPUT_NAMES, "instruction", "Instruction"] : [own.chosenInput]),
    ...own.variables,
  ];
  const known = [...inputs, ...own.properties.keys(), ...BOOKKEEPING, ...CHECK_COLUMNS];
  const nameOf = columnNamer(own);
  const lines = [...text.slice(0, 20_000).matchAll(/[^\r\n]+/g)]
    .filter(([line]) => /[^\s,;]/.test(line))
    .slice(0, MOST_PREAMBLE_LINES);
  const candidates = lines.flatMap(({ 0: line, index: offset }, place) => {
    const delimiter = delimiterOf(line, ",");
    const names = cellsOf(line, delimiter).map(nameOf);
    const score = names.filter((name) => known.includes(name) || name.startsWith("__expected")).length;
    const isUnderTitles = lines.slice(0, place).every(([above]) => cellsOf(above, delimiter).length < names.length);
    const fits = names.some((name) => inputs.includes(name)) && (score > 1 || isUnderTitles);
    return fits ? [{ text: line, offset, isKnown: true as const, rank: score + Number(names.length > 1) / 2 }] : [];
  });
  const [best = underTitle(lines)] = candidates.toSorted((a, b) => b.rank - a.rank);
  return best ?? { text: lines[0]?.[0] ?? "", offset: lines[0]?.index ?? 0 };
}

/** `given` is for a table that has no header of its own. */
export function parseTable(
  file: string,
  whole: string,
  names: OwnNames,
  given?: { header: string[]; delimiter: string },
): CaseRows {
  const found = findHeader(whole, names);
  const [preamble, text] = [whole.slice(0, found.offset), whole.slice(found.offset)];
  const headerLine = lineCounter(whole)(found.offset);
  const delimiter = given?.delimiter ?? delimiterOf(found.text, extensionOf(file) === "tsv" ? "\t" : ",");
  const lineAt = lineCounter(text);
  const rows: FoundRow[] = [];
  let header = given?.header;
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    // Line ends may be mixed, so rows end at LF and the CR is taken off each.
    newline: text.includes("\n") ? "\n" : "\r",
    step({ data, errors, meta }, parser) {
      const endsBare = /(?<!\r")\r\n$/.test(text.slice(Math.max(start, meta.cursor - 4), meta.cursor));
      const cells = endsBare ? data.with(-1, data.at(-1)!.replace(/\r$/, "")) : data;
      const at = { file, line: headerLine - 1 + lineAt(start) };
      const written = text.slice(start, meta.cursor).replace(/\r\n$|[\r\n]$/, "");
      const span = { start: found.offset + start, end: found.offset + start + written.length };
      // A table copied from a chat comes inside a code fence.
      const isEmptyLine = /^ *$/.test(written) || (written.trim() === "```" && preamble.includes("```"));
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
      // pandas and R write their row numbers in a first column with no name.
      const isStray = (cell: string, index: number) =>
        !columns[index] && cell.trim() !== "" && !(index === 0 && /^\d+$/.test(cell.trim()));
      const stray = cells.findIndex(isStray);
      if (stray !== -1 && stray < columns.length - 1 && cells.length <= columns.length)
        fail({ code: "unnamed-column", column: stray + 1, at });
      if (stray !== -1) {
        fail({ code: "extra-cells", cells: cells.length, columns: columns.filter(Boolean).length, at });
      }
      const entries = columns.flatMap((column, index) => (column ? [[column, cells[index] ?? ""] as const] : []));
      rows.push({ line: at.line, values: Object.fromEntries(entries), ...span });
      if (rows.length > LIMITS.cases) parser.abort();
    },
  });
  const gap = /\r\n|\r|\n/.exec(whole)?.[0] ?? "\n";
  const bare = header && { start: /[\r\n]$/.test(whole) ? whole : whole + gap, gap, end: gap };
  return {
    format: "table",
    frame: bare,
    ...framed(whole, rows),
    delimiter,
    header: header ?? [],
    headerLine,
    preamble,
  };
}

export function parseJsonRows(file: string, text: string, names: OwnNames): CaseRows {
  if (text.trimStart().startsWith("[")) return { format: "array", ...framed(text, parseArray(file, text), ",") };
  const path = rowsPath(parseJson(text), file, names);
  if (path) return { format: "lines", rows: parseArray(file, text, path), foreign: ["nested"] };
  const rows = parseJsonLines(file, text, LIMITS.cases + 1).map(({ data, ...row }) => ({
    ...row,
    values: new Field(data).object(),
  }));
  return { format: "lines", ...framed(text, rows) };
}

export function columnsOf(table: CaseRows): string[] {
  const columns = new Set(table.format === "table" ? table.header.filter(Boolean) : []);
  for (const row of table.rows) for (const column of Object.keys(row.values)) columns.add(column);
  return [...columns];
}
