// Rows into cases.
import type { Answers } from "../answers/kinds";
import type { Message } from "../base/chat";
import { asList, own, plain, type Json, type JsonObject } from "../base/json";
import { isNumeric, type Numeric } from "../base/numbers";
import { attempt, fail, placed, type FormatName, type Problem } from "../base/problem";
import { hash } from "../base/text";
import { keysIn } from "../checks/answer-check";
import { structured } from "../checks/check-values";
import { withDecimals, type Rules } from "../checks/compare";
import { readExpect, typedCheck, withoutDisabled, withShared, type Expect } from "../checks/expect";
import { Field } from "../files/field";
import type { FileSource } from "../files/files";
import { readMessageFile, readMessages } from "../files/message-list";
import { withAnswers } from "./answer-column";
import { columnsOf, type CaseRows, type Row } from "./case-rows";
import { caseWarnings, leftOutWarning } from "./case-warnings";
import { cellRoles, withPlainCells } from "./cell-values";
import {
  BARE_CHECKS,
  BOOKKEEPING,
  columnNamer,
  INPUT_NAMES,
  isAnswerName,
  LEFT_OUT,
  namedValues,
  recordColumns,
  UNCONFIRMED,
  type OwnNames,
} from "./column-names";
import { inputColumn, interpretColumns, type Columns, type Shapes } from "./columns";
import { withIsoDates } from "./dates";
import { isBlank, NO_COLUMNS, writtenExpect } from "./row-expect";
import { askedIn, expectationsKey, hasOnlySharedChecks, type Case, type Task, type Turn } from "./task";
import { INPUT_VARIABLE } from "./variables";

export interface ReadCases {
  /** Without those that a model suggested and the user has yet to confirm. */
  cases: Case[];
  /** One for each row that is not a case. */
  problems: Problem[];
  warnings: Problem[];
  /** Missing where there is no row, or no telling. */
  columns?: Columns;
}

export interface CaseContext extends Omit<OwnNames, "properties">, Shapes {
  source: FileSource;
  file: string;
  /** What every case gets. */
  checks: Expect;
  compare: Rules;
  answers: Answers;
  /** A model can then find what its input does not say. */
  hasTools: boolean;
}

/** `1.50` is sent as that. */
const asWritten = (value: Numeric, row: string): string =>
  row.match(/(?<=:\s*)-?\d[\d.eE+-]*/g)?.find((digits) => Number(digits) === value) ?? plain(value);

function historyOf(field: Field, readFile: (path: string) => Message[]): Message[] {
  if (!field.isSet || isBlank(field.value)) return [];
  if (typeof field.value !== "string") return readMessages(field.items());
  if (field.value.trimStart().startsWith("[")) return readMessages(field.holding(structured(field.value)).items());
  return field.withFile(readFile);
}

/** Twins get `-2`, `-3`; an id that a row spells out is never taken from it. */
function idMaker(rows: readonly Row[]): (row: Field, content: string) => string {
  const spelt = new Set(rows.map((row) => plain(row.values.id ?? "")));
  const used = new Set<string>();
  const twins = new Map<string, number>();
  return (row, content) => {
    const field = row.at("id");
    if (field.isSet && !isBlank(field.value)) {
      const id = isNumeric(field.value) ? plain(field.value) : field.text();
      if (used.has(id)) field.fail({ code: "duplicate-name", name: id });
      used.add(id);
      return id;
    }
    const base = hash(content).slice(0, 8);
    let count = twins.get(base) ?? 0;
    let id: string;
    do id = ++count === 1 ? base : `${base}-${count}`;
    while (spelt.has(id));
    twins.set(base, count);
    return id;
  };
}

function withFormatNames(table: CaseRows, file: string, names: OwnNames): CaseRows {
  const nameOf = columnNamer(names);
  const rows = table.rows.map(({ line, text, values }) => ({
    line,
    text,
    values: placed(
      () => ({ file, line }),
      () => namedValues(values, nameOf, names.variables),
    ),
  }));
  return table.format === "table" ? { ...table, rows, header: table.header.map(nameOf) } : { ...table, rows };
}

function turnsAre({ rows }: CaseRows, { properties }: Shapes): "turns" | "lists" | "other" {
  const given = rows.flatMap(({ values: { turns } }) => (turns === undefined ? [] : [typedCheck("turns", turns)]));
  if (!given.some(Array.isArray)) return "other";
  const isField = properties.has("turns") && !rows.some(({ values }) => values.expect !== undefined);
  return !isField && given.flatMap(asList).some((turn) => own(turn, "input") !== undefined) ? "turns" : "lists";
}

/** Beside rows that have `expect`, some have only an answer. */
const hasFlatRows = ({ rows }: CaseRows): boolean =>
  rows.some(
    ({ values }) =>
      isBlank(values.expect) && Object.keys(values).some((column) => isAnswerName(column) && !isBlank(values[column])),
  );

/** A first column that only numbers the rows, as a data frame's index does. */
function isRowNumber({ rows }: CaseRows, column: string): boolean {
  if (!/^(unnamed: \d+|index|idx|level_0|#|n°|no\.)$/i.test(column)) return false;
  const numbers = rows
    .filter(({ values }) => !Object.values(values).every(isBlank))
    .map(({ values }) => plain(own(values, column) ?? ""));
  return numbers.every((number) => /^\d+$/.test(number)) && new Set(numbers).size === numbers.length;
}

/** Without those that say nothing: row numbers, and empty ones that would only stand in the way of a lone answer. */
function tellingColumns(table: CaseRows, { properties, variables, chosenInput }: CaseContext): string[] {
  const columns = columnsOf(table);
  const isOwn = (column: string) => properties.has(column) || variables.includes(column) || column === chosenInput;
  const isEmpty = (column: string) => table.rows.every(({ values }) => isBlank(own(values, column)));
  const isIdle = (column: string) =>
    columns.some(isAnswerName) &&
    ![...INPUT_NAMES, ...BARE_CHECKS].includes(column) &&
    !isAnswerName(column) &&
    isEmpty(column);
  return columns.filter((column, at) => isOwn(column) || !((at === 0 && isRowNumber(table, column)) || isIdle(column)));
}

/** A heading such as `expected_ticket` is not as it is `written`, and says that it is an answer. */
function recordsAmong(columns: string[], table: CaseRows, written: string[], context: CaseContext): string[] {
  const { properties, variables, hasTools } = context;
  const input = attempt(() => inputColumn(columns, context)).value;
  const others = columns.filter(
    (column) =>
      column !== input && !variables.includes(column) && !properties.has(column) && !BOOKKEEPING.includes(column),
  );
  const rows = table.rows.slice(0, 200).map(({ values }) => {
    const cell = (column: string) => plain(own(values, column) ?? "");
    return { input: [input ?? "", ...variables, "history"].map(cell).join("\n"), cell };
  });
  return hasTools ? [] : recordColumns(others, rows).filter((column) => written.includes(column));
}

function inputOf(cell: Field, text: string): string {
  if (!cell.isSet || isBlank(cell.value)) cell.fail({ code: "empty-input", column: cell.path.join(".") });
  return isNumeric(cell.value) ? asWritten(cell.value, text) : cell.text();
}

const SETS_WITH_KEYS: FormatName[] = ["openai-evals", "chat", "instructions"];

/** Stored baselines know the key of an imported set as the check `states`. */
const asStated = ({ answer, ...others }: Expect): Expect =>
  answer === undefined ? others : { ...others, states: keysIn(answer) };

export function readCases(given: CaseRows, context: CaseContext): ReadCases {
  const { source, file, variables, paths } = context;
  const compare = withDecimals(context.compare, paths);
  const table = withFormatNames(given, file, context);
  const [first] = table.rows;
  if (!first) return { cases: [], problems: [], warnings: [] };
  const isTable = table.format === "table";
  const top = { file, line: isTable ? table.headerLine : first.line };
  const telling = tellingColumns(table, context);
  const records = recordsAmong(telling, table, columnsOf(given), context);
  const columns = placed(
    () => top,
    () =>
      interpretColumns(
        telling.filter((column) => !records.includes(column)),
        context,
        {
          turnsAre: turnsAre(table, context),
          hasFlatRows: hasFlatRows(table),
        },
      ),
  );
  const isImported = table.foreign?.some((format) => SETS_WITH_KEYS.includes(format));
  const idOf = idMaker(table.rows);
  const historyFiles = new Map<string, Message[]>();
  const historyFile = (path: string): Message[] =>
    historyFiles.get(path) ?? historyFiles.set(path, readMessageFile(source, path)).get(path)!;

  /** JSON can say that a value is the empty text. An empty cell cannot. */
  function valuesOf(row: Field, text: string, input: string): JsonObject {
    const valueOf = (name: string): Json => {
      const value = row.at(name).value ?? (name === INPUT_VARIABLE && input !== "" ? input : null);
      if (value === null || (isTable && isBlank(value))) return row.fail({ code: "missing-variable", name });
      if (isTable) return plain(value).trim();
      return isNumeric(value) && asWritten(value, text) !== plain(value) ? asWritten(value, text) : value;
    };
    return Object.fromEntries(variables.map((name) => [name, valueOf(name)]));
  }

  function laterTurns(list: Field, text: string): Turn[] {
    if (!columns.hasTurns || !list.isSet || isBlank(list.value)) return [];
    return list
      .holding(typedCheck("turns", list.value ?? []))
      .items()
      .map((item) =>
        typeof item.value === "string" ? item.holding({ input: item.value }) : item.only(["input", "expect"]),
      )
      .map((turn) => ({
        input: inputOf(turn.at("input"), text),
        expect: readExpect(writtenExpect(turn, NO_COLUMNS, paths, false), source),
      }));
  }

  function readCase({ line, text = "", values }: Row, index: number): Case {
    const at = { file, line };
    const row = new Field({ value: values, placeOf: () => at });
    const input = columns.input === null ? "" : inputOf(row.at(columns.input), text);
    const turns = laterTurns(row.at("turns"), text);
    const expect = readExpect(writtenExpect(row, columns, paths, isTable), source);
    const written = isImported ? asStated(expect) : expect;
    const checks = withoutDisabled(withShared(written, context.checks));
    const disabled = Object.keys(written).filter((key) => !(key in checks));
    const shared = Object.keys(checks).filter((key) => !(key in written));
    const task: Task = {
      input,
      history: historyOf(row.at("history"), historyFile),
      expect: checks,
      ...(shared.length > 0 && { shared }),
      ...(disabled.length > 0 && { disabled }),
      ...(variables.length > 0 && { vars: valuesOf(row, text, input) }),
      ...(turns.length > 0 && { turns }),
      ...(compare.size > 0 && { compare }),
      ...(columns.answer !== undefined && { answerField: columns.answer }),
      ...(isImported && expect.answer !== undefined && { isAnswerStated: true }),
    };
    const content = askedIn(task);
    const id = idOf(row, content);
    const unmarkedHash = hash(content + expectationsKey(task));
    const read: Case = { id, ...task, hash: unmarkedHash, unmarkedHash, askedHash: hash(content), at, row: index };
    return hasOnlySharedChecks(task) ? { ...read, readAs: "shared" } : read;
  }

  const filled = table.rows.filter(({ values }) => !isTable || !Object.values(values).every(isBlank));
  const confirmed = filled.filter(({ values }) => isBlank(values[UNCONFIRMED]));
  const places = new Map(table.rows.map((row, index) => [row, index]));
  const { rows: plainRows, doubts } = withPlainCells(confirmed, {
    ...cellRoles(table, columns, variables),
    paths,
    file,
  });
  const rows = withIsoDates(plainRows, columns, paths, file).map((row, index) => ({
    row,
    ...attempt(() => readCase(row, places.get(confirmed[index]!)!)),
  }));
  // With all its checks left out, any reply would pass.
  const isEmptied = ({ row, value }: (typeof rows)[number]) =>
    !isBlank(row.values[LEFT_OUT]) && value !== undefined && Object.keys(value.expect).length === 0;
  const read = rows.flatMap((each) => (isEmptied(each) ? [] : (each.value ?? [])));
  const { cases, problems } = withAnswers(read, context);
  const leftOut = leftOutWarning(confirmed, rows.filter(isEmptied).length, file);
  if (leftOut && rows.every(isEmptied)) fail(leftOut);
  const warnings = [...(leftOut ? [leftOut] : []), ...caseWarnings(table, cases, columns, top, context)];
  warnings.push(...doubts);
  // Beside expected fields, a score could pass for being about these too.
  if (columns.fields.length > 0)
    warnings.push(...records.map((column): Problem => ({ code: "record-column", column, at: top })));
  if (confirmed.length < filled.length)
    warnings.push({ code: "unconfirmed-cases", count: filled.length - confirmed.length, at: { file } });
  return { cases, problems: [...rows.flatMap((row) => row.problem ?? []), ...problems], warnings, columns };
}
