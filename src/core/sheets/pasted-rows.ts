// Rows from elsewhere, such as a spreadsheet's clipboard, as a grid of text with a guess at what each column is.
import Papa from "papaparse";
import { asList, plain } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail, type FormatName } from "../base/problem";
import { fold } from "../base/text";
import { cellColumns, cellText, type CellPath } from "../cases/case-cells";
import { parseCaseRows } from "../cases/case-files";
import {
  BOOKKEEPING,
  CHECK_COLUMNS,
  checkColumn,
  checkIn,
  columnNamer,
  fieldColumn,
  fieldIn,
  INPUT_NAMES,
  isAnswerName,
  LEFT_OUT,
  likelyChecks,
  namedValues,
  recordColumns,
  type OwnNames,
} from "../cases/column-names";
import { headlessSample } from "../cases/headless-table";
import { isVariableName } from "../cases/variables";
import { offersTools, type CasesView, type LabView } from "../lab/read-lab";
import { askedVariables } from "../lab/run-input";
import { takesInput } from "../lab/variable-use";
import {
  areLabels,
  areNumbers,
  isBookkeeping,
  isUsualHeading,
  likeliestInput,
  startsWithHeader,
  valuesIn,
} from "./sheet-shape";

/** The role of the input's column. Any other role is a column's name, and "" leaves the column out. */
export const INPUT_ROLE = "input";

/** A column that is to be declared as a variable, under its own heading. */
export const VARIABLE_ROLE = "{{}}";
export const ANSWER_ROLE = "answer";

export interface PastedGrid {
  header: string[];
  /** The clipboard or a table may lack a header, and then `header` is the first row. */
  mayLackHeader?: boolean;
  rows: string[][];
  foreign?: FormatName[];
}

/** A spreadsheet puts tabs between cells. */
export function clipboardRows(text: string, delimiter = "\t", skipEmptyLines: "greedy" | false = false): string[][] {
  const parse = (quoteChar: string) =>
    Papa.parse<string[]>(text, { delimiter, quoteChar, skipEmptyLines, preview: LIMITS.cases + 2 });
  const quoted = parse('"');
  // Some leave a cell that starts with a quote as it is.
  return (quoted.errors.length === 0 ? quoted : parse("\0")).data;
}

/** It need not have copied a header. */
function clipboardGrid(file: string, text: string, delimiter: string): PastedGrid {
  const [header = [], ...rows] = clipboardRows(text, delimiter, "greedy");
  if (rows.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases, at: { file } });
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), header.length);
  return { header: Array.from({ length: width }, (_, column) => header[column] ?? ""), rows, mayLackHeader: true };
}

/** Lines of prose have commas too, so one parts cells only if all rows are as wide, under a header or ending in labels. */
function clipboardDelimiter(text: string): string {
  function partsCells(delimiter: string): boolean {
    const { header, rows } = clipboardGrid("", text, delimiter);
    const isEven = header.at(-1) !== "" && rows.every((row) => row.length === header.length);
    const isSheet = startsWithHeader(header, rows, () => false) || areLabels(valuesIn(rows, header.length - 1));
    return header.length > 1 && rows.length > 0 && isEven && isSheet;
  }
  return (text.includes("\t") ? undefined : [";", ","].find(partsCells)) ?? "\t";
}

export function gridOf(file: string, text: string, names: OwnNames): PastedGrid {
  const nameOf = columnNamer(names);
  const isJson = /^\s*(\[\s*)?\{/.test(text);
  const isYamlList = /^\s*(\w+:\s*\n\s*)?- +[\w-]+:/.test(text);
  const pasted = isJson ? "pasted.jsonl" : isYamlList ? "pasted.yaml" : hasCsvHeader(text, names) ? "pasted.csv" : "";
  if (file === "" && pasted === "") return clipboardGrid(file, text, clipboardDelimiter(text));
  const headless = headlessSample(file, text, names);
  if (headless) return clipboardGrid(file, text, headless.delimiter);
  const written = parseCaseRows(file || pasted, text, {
    ...names,
    chosenInput: null,
  });
  const table =
    written.format === "table"
      ? written
      : {
          ...written,
          rows: written.rows.map((row) => ({ ...row, values: namedValues(row.values, nameOf, names.variables) })),
        };
  const paths = cellColumns(table);
  const rows = table.rows.map(({ values }) => paths.map((path) => cellText(values, path)));
  function headingOf(path: CellPath): string {
    const key = path.at(-1) ?? "";
    if (path[0] !== "expect" || path.length === 1) return key;
    return path.length === 2 ? checkColumn(key) : names.properties.has(key) ? key : fieldColumn(key);
  }
  return {
    foreign: table.foreign,
    header: paths.map(headingOf),
    rows: rows.filter((row) => row.join("").trim() !== ""),
  };
}

function hasCsvHeader(text: string, own: OwnNames): boolean {
  const nameOf = columnNamer(own);
  const names = (text.trimStart().split("\n", 1)[0] ?? "")
    .split(/[,;\t]/)
    .map((cell) => nameOf(cell.replaceAll('"', "").trim()));
  if (names.some((name) => /^(__expected|instruction$)/i.test(name))) return true;
  if (text.includes("\t") || names.length === 1) return false;
  const isNamed = (column: number) => [...INPUT_NAMES, ...own.variables].includes(names[column]!);
  const { header, rows } = clipboardGrid("", text, clipboardDelimiter(text));
  // A first row's label may be "question".
  if (header.length > 1 && !startsWithHeader(header, rows, isNamed)) return false;
  return [...names.keys()].some(isNamed) || names.every(isUsualHeading);
}

/** The column that an answer in words goes to: the one that the table has for it, or a new one. */
function answerRole({ columns, hasSchema, properties }: CasesView, name = ANSWER_ROLE): string {
  if (hasSchema) return properties.size === 1 ? [...properties.keys()].join() : "";
  const isOpen = !columns || columns.checks.length + columns.fields.length + columns.unused.length === 0;
  return columns?.answer ?? (isOpen ? name : columns.checks.includes("equals") ? "equals" : "contains");
}

export const rolesFor = (cases: CasesView): string[] =>
  [
    ...new Set([
      answerRole(cases),
      ...askedVariables(cases),
      ...cases.properties.keys(),
      ...(cases.columns?.fields ?? []),
      ...CHECK_COLUMNS,
      "turns",
      ...BOOKKEEPING.filter((name) => name !== "expect" && !name.startsWith("x-")),
    ]),
  ].filter(Boolean);

/** Those of `rolesFor` that a menu offers first: what this lab has or asks for, and the commonest checks. */
export const likelyRoles = ({ cases, manifest }: LabView): string[] => [
  answerRole(cases),
  ...askedVariables(cases),
  ...cases.properties.keys(),
  ...(cases.columns?.fields ?? []),
  ...(cases.columns?.checks ?? []),
  ...likelyChecks(manifest !== undefined && offersTools(manifest)).map((key) => checkColumn(key)),
  "note",
];

/** By the header's names where it has known ones; otherwise by which enum the values belong to, and by their shape. */
export function guessRoles(
  { header, rows, mayLackHeader }: PastedGrid,
  view: LabView,
  inputNames: readonly string[],
): { roles: string[]; hasHeader: boolean } {
  const { cases } = view;
  const [known, nameOf] = [rolesFor(cases), columnNamer(cases)];
  const names = header.map((cell) => nameOf(cell.trim()));
  const isInput = (name: string) =>
    inputNames.includes(name) && takesInput(view) && !askedVariables(cases).includes(name);
  const named = names.map((name) =>
    isInput(name)
      ? INPUT_ROLE
      : known.includes(name) || name === LEFT_OUT || checkIn(name) || fieldIn(name)
        ? name
        : isAnswerName(name)
          ? answerRole(cases, name)
          : "",
  );
  const hasHeader = !mayLackHeader || startsWithHeader(header, rows, (column) => named[column] !== "");
  const cells = hasHeader ? rows : [header, ...rows];
  const valuesOf = (column: number) => valuesIn(cells, column);
  const roles = named.map((role, column) => (hasHeader && named.indexOf(role) === column ? role : ""));
  for (const [name, schema] of cases.properties) {
    const choices = asList(schema.enum).map((choice) => fold(plain(choice)));
    const fits = (values: string[]) =>
      values.filter((value) => choices.includes(value)).length >= Math.max(1, values.length / 2);
    const column = roles.findIndex((role, index) => role === "" && fits(valuesOf(index)));
    if (column !== -1 && !roles.includes(name)) roles[column] = name;
  }
  const free = [...roles.keys()].filter((column) => roles[column] === "");
  const input = likeliestInput(free, hasHeader ? header : [], cells);
  if (takesInput(view) && !roles.includes(INPUT_ROLE) && input !== undefined) roles[input] = INPUT_ROLE;
  // In French, a "note" is also a rating.
  const note = roles.indexOf("note");
  if (roles.length === 2 && note !== -1 && areNumbers(valuesOf(note))) roles[note] = answerRole(cases) || "note";
  return { roles, hasHeader };
}

/**
 * In a lab with no schema, columns of unknown names are kept too. A lone one is the answer, and so is a column of
 * labels beside dates or names. Beside an answer or a check, they are what the model is to be given. Otherwise they
 * are the fields of a JSON reply, apart from such dates and names as the input does not hold.
 */
export function keepingUnknown(
  grid: PastedGrid,
  guess: { roles: string[]; hasHeader: boolean },
  { cases, manifest }: LabView,
): string[] {
  const { roles, hasHeader } = guess;
  const { header } = grid;
  const rows = hasHeader ? grid.rows : [header, ...grid.rows];
  const isRowNumber = (column: number) =>
    column === 0 && rows.length > 1 && rows.every((row, at) => Number(row[0]) === at + Number(rows[0]?.[0]));
  const unknown = roles.flatMap((role, column) =>
    role === "" && rows.some((row) => row[column]?.trim()) && !isRowNumber(column) ? column : [],
  );
  const isScored = roles.some((role) => isAnswerName(role) || checkIn(role) || cases.columns?.fields.includes(role));
  const isNew = cases.table?.rows.length === 0;
  const nameAt = (column: number) => (hasHeader ? (header[column]?.trim() ?? "") : "");
  const sample = rows.slice(0, 200).map((row) => ({
    input: row[roles.indexOf(INPUT_ROLE)] ?? "",
    cell: (name: string) => row[unknown.find((column) => nameAt(column) === name)!] ?? "",
  }));
  const records = isScored || offersTools(manifest!) ? [] : recordColumns(unknown.map(nameAt), sample);
  const left = unknown.filter((column) => !records.includes(nameAt(column)));
  const isSaid = (column: number) =>
    2 * sample.filter(({ input, cell }) => fold(input).includes(fold(cell(nameAt(column))).trim() || "\0")).length >
    sample.length;
  const telling = left.filter((column) => !isBookkeeping(nameAt(column)) || isSaid(column));
  const [lone, ...more] = left.length === 1 ? left : telling;
  const hasAnswer =
    !isScored && lone !== undefined && more.length === 0 && (left.length === 1 || areLabels(valuesIn(rows, lone)));
  function roleOf(column: number): string {
    const name = nameAt(column);
    // They come back beside the results.
    if (records.includes(name)) return name;
    if (cases.hasSchema) return "";
    if (hasAnswer) return column === lone ? answerRole(cases) : "";
    if (!isNew || name === "") return "";
    if (!isScored) return telling.includes(column) || telling.length === 0 ? name : "";
    return isVariableName(name) && rows.every((row) => row[column]?.trim()) ? VARIABLE_ROLE : "";
  }
  return roles.map((role, column) => (unknown.includes(column) ? roleOf(column) : role));
}
