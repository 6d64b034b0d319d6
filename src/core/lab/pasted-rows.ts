// Rows from elsewhere, such as a spreadsheet's clipboard, as a grid of text with a guess at what each column is.
import Papa from "papaparse";
import { asList, plain } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail } from "../base/problem";
import { fold } from "../base/text";
import { cellColumns, cellText } from "./case-cells";
import { parseCaseRows } from "./case-rows";
import { EXPECT_KEYS } from "./checks";
import { BOOKKEEPING, INPUT_NAMES, namedValues, type Namer } from "./column-names";
import type { Properties } from "./columns";

/** The role of the input's column. Any other role is a column's name, and "" leaves the column out. */
export const INPUT_ROLE = "input";

export interface Grid {
  header: string[];
  /** Only the clipboard may lack a header, and then `header` is the first row. */
  mayLackHeader?: boolean;
  rows: string[][];
}

/** A spreadsheet puts tabs between cells, and need not have copied a header. */
function clipboardGrid(file: string, text: string): Grid {
  const parse = (quoteChar: string) =>
    Papa.parse<string[]>(text, { delimiter: "\t", quoteChar, skipEmptyLines: "greedy", preview: LIMITS.cases + 2 });
  const quoted = parse('"');
  // Some leave a cell that starts with a quote as it is.
  const [header = [], ...rows] = (quoted.errors.length === 0 ? quoted : parse("\0")).data;
  if (rows.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases, at: { file } });
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), header.length);
  return { header: Array.from({ length: width }, (_, column) => header[column] ?? ""), rows, mayLackHeader: true };
}

export function gridOf(file: string, text: string, nameOf: Namer): Grid {
  const isJson = /^\s*(\[\s*)?\{/.test(text);
  if (file === "" && !isJson && !hasCsvHeader(text, nameOf)) return clipboardGrid(file, text);
  const written = parseCaseRows(file || (isJson ? "pasted.jsonl" : "pasted.csv"), text);
  const table =
    written.format === "table"
      ? written
      : { ...written, rows: written.rows.map((row) => ({ ...row, values: namedValues(row.values, nameOf) })) };
  const paths = cellColumns(table);
  const rows = table.rows.map(({ values }) => paths.map((path) => cellText(values, path)));
  return { header: paths.map((path) => path.at(-1) ?? ""), rows: rows.filter((row) => row.join("").trim() !== "") };
}

function hasCsvHeader(text: string, nameOf: Namer): boolean {
  const names = (text.trimStart().split("\n", 1)[0] ?? "")
    .split(/[,;]/)
    .map((cell) => nameOf(cell.replaceAll('"', "").trim()));
  return !text.includes("\t") && names.length > 1 && names.some((name) => INPUT_NAMES.includes(name));
}

export const rolesFor = (properties: Properties): string[] => [
  ...new Set([...properties.keys(), ...EXPECT_KEYS, ...BOOKKEEPING.filter((name) => name !== "expect")]),
];

/** By the header's names where it has known ones; otherwise by which enum the values belong to, and by their length. */
export function guessRoles(
  { header, rows, mayLackHeader }: Grid,
  nameOf: Namer,
  properties: Properties,
  inputNames: readonly string[] = INPUT_NAMES,
): { roles: string[]; hasHeader: boolean } {
  const known = rolesFor(properties);
  const named = header
    .map((cell) => nameOf(cell.trim()))
    .map((name) => (inputNames.includes(name) ? INPUT_ROLE : known.includes(name) ? name : ""));
  const hasHeader = !mayLackHeader || named.some(Boolean);
  const sample = (hasHeader ? rows : [header, ...rows]).slice(0, 200);
  const valuesOf = (column: number) => sample.map((row) => fold(row[column] ?? "").trim()).filter(Boolean);
  const roles = named.map((role, column) => (named.indexOf(role) === column ? role : ""));
  for (const [name, schema] of properties) {
    const choices = asList(schema.enum).map((choice) => fold(plain(choice)));
    const fits = (values: string[]) =>
      values.filter((value) => choices.includes(value)).length >= Math.max(1, values.length / 2);
    const column = roles.findIndex((role, index) => role === "" && fits(valuesOf(index)));
    if (column !== -1 && !roles.includes(name)) roles[column] = name;
  }
  const lengths = roles.map((role, column) => (role === "" ? valuesOf(column).join("").length : -1));
  if (!roles.includes(INPUT_ROLE) && roles.includes("")) roles[lengths.indexOf(Math.max(...lengths))] = INPUT_ROLE;
  return { roles, hasHeader };
}
