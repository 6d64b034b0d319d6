// A table whose first line is already a case.
import Papa from "papaparse";
import { fail } from "../base/problem";
import { extensionOf } from "../files/files";
import { findHeader, NO_HEADING, parseTable, type CaseRows } from "./case-rows";
import { columnNamer, isAnswerName, type OwnNames } from "./column-names";

const SAMPLE_ROWS = 200;

/** The first rows, if the first has no known name, and has a cell that is no heading or that its column repeats. */
export function headlessSample(
  file: string,
  text: string,
  names: OwnNames,
): { rows: string[][]; delimiter: string } | null {
  const extension = extensionOf(file);
  if (!["csv", "tsv", "xlsx"].includes(extension) || names.chosenInput !== null || findHeader(text, names).isKnown)
    return null;
  const { data: rows, meta } = Papa.parse<string[]>(text.replace(/\r\n?/g, "\n"), {
    delimiter: extension === "tsv" ? "\t" : "",
    delimitersToGuess: ["\t", ";", ","],
    skipEmptyLines: "greedy",
    preview: SAMPLE_ROWS,
  });
  const [first = [], ...others] = rows;
  const isName = (cell: string) =>
    isAnswerName(cell) || names.properties.has(columnNamer(names)(cell)) || cell.startsWith("__");
  const isData = (cell: string, column: number) =>
    NO_HEADING.test(cell.trim()) || (cell !== "" && others.some((row) => row[column] === cell));
  // pandas numbers the columns that have no name.
  const isHeader = first.some(isName) || first.every((cell, column) => cell === String(column));
  const isHeadless = first.some(isData) && !isHeader && others.every((row) => row.length === first.length);
  return isHeadless ? { rows, delimiter: meta.delimiter } : null;
}

/** The input is the first column of prose, or else the first. What more than two columns hold cannot be guessed. */
export function parseHeadless(file: string, text: string, names: OwnNames): CaseRows | null {
  const sample = headlessSample(file, text, names);
  if (!sample) return null;
  const { rows, delimiter } = sample;
  const isProse = (column: number) => rows.filter((row) => /\S\s+\S/.test(row[column] ?? "")).length > rows.length / 2;
  const [answer = "answer", ...more] = names.properties.keys();
  const filled = [...rows[0]!.keys()].filter((column) => rows.some((row) => row[column]?.trim()));
  if (filled.length > (more.length > 0 ? 1 : 2)) fail({ code: "no-header", at: { file, line: 1 } });
  const input = filled.find(isProse) ?? filled[0];
  const header = rows[0]!.map((_, column) => (column === input ? "input" : filled.includes(column) ? answer : ""));
  return { ...parseTable(file, text, names, { header, delimiter }), foreign: ["headless"] };
}
