import type { Message } from "../base/chat";
import { canonical, own, parseJson, plain, type Json, type JsonObject } from "../base/json";
import { attempt, placed, type Place, type Problem } from "../base/problem";
import { hash } from "../base/text";
import { columnsOf, type CaseRows, type Row } from "./case-rows";
import { readExpect, typedCheck, type Expect } from "./checks";
import { columnNamer, namedValues, type Namer } from "./column-names";
import { forbids, interpretColumns, typedField, type Columns, type Properties } from "./columns";
import { Field } from "./field";
import type { FileSource } from "./files";
import { readMessageFile, readMessages } from "./message-list";

export interface Case {
  id: string;
  input: string;
  history: Message[];
  expect: Expect;
  /** Covers the expectations too. */
  hash: string;
  at: Place;
}

export interface ReadCases {
  cases: Case[];
  /** One for each row that is not a case. */
  problems: Problem[];
  warnings: Problem[];
}

export interface CaseContext {
  source: FileSource;
  file: string;
  chosenInput: string | null;
  properties: Properties;
}

const MOST_WARNINGS = 5;
const TOTAL = /^((grand )?totals?|total général|totaux|sum|somme)\s*:?$/i;

const isBlank = (value: Json | undefined): boolean =>
  value === undefined || (typeof value === "string" && value.trim() === "");

/** `1.50` is sent as that, and a long number with all its digits. */
const asWritten = (value: number, row: string): string =>
  row.match(/(?<=:\s*)-?\d[\d.eE+-]*/g)?.find((digits) => Number(digits) === value) ?? String(value);

/** A quote that opens in one row and closes in a later one makes one cell of all between. Prose has commas of its own. */
function mergedRows(table: CaseRows, file: string): Problem[] {
  if (table.format !== "table" || table.delimiter === ",") return [];
  const looksMerged = (cell: Json) => {
    const lines = plain(cell).split("\n").slice(0, -1);
    return lines.length > 0 && lines.every((line) => line.includes(table.delimiter));
  };
  return table.rows.flatMap(({ line, values }) =>
    Object.values(values).some(looksMerged) ? [{ code: "merged-rows", at: { file, line } }] : [],
  );
}

function expectOf(row: Field, columns: Columns, properties: Properties, cellsAreText: boolean): Expect {
  const full = row.at("expect");
  const given = isBlank(full.value) || !full.isSet ? {} : full.holding(typedCheck("expect", full.value ?? {})).object();
  const expect: JsonObject = { ...given };
  for (const key of columns.checks) {
    const value = own(row.value, key);
    if (value !== undefined && !isBlank(value)) expect[key] = typedCheck(key, value);
  }
  // JSON has types of its own; text in it is retyped only where the schema would never allow it.
  function typed(name: string, value: Json, isCell: boolean): [string, Json] {
    const schema = properties.get(name);
    const isLoose = isCell || (typeof value === "string" && schema !== undefined && forbids(schema, value));
    return [name, isLoose ? typedField(plain(value).trim(), schema) : value];
  }
  const nested =
    full
      .holding(expect)
      .at("fields")
      .optional((field) => field.object()) ?? {};
  const fields = [
    ...Object.entries(nested).map(([name, value]) => typed(name, value, false)),
    ...columns.fields.flatMap((name) => {
      const value = own(row.value, name);
      return value === undefined || isBlank(value) ? [] : [typed(name, value, cellsAreText)];
    }),
  ];
  if (fields.length > 0) expect.fields = Object.fromEntries(fields);
  return readExpect(full.holding(expect));
}

function historyOf(field: Field, readFile: (path: string) => Message[]): Message[] {
  if (!field.isSet || isBlank(field.value)) return [];
  if (typeof field.value !== "string") return readMessages(field.items());
  if (field.value.trimStart().startsWith("[")) return readMessages(field.holding(parseJson(field.value) ?? "").items());
  return placed(
    () => field.place,
    () => readFile(field.filePath()),
  );
}

/** Twins get `-2`, `-3`; an id that a row spells out is never taken from it. */
function idMaker(rows: readonly Row[]): (row: Field, content: string) => string {
  const spelt = new Set(rows.map((row) => plain(row.values.id ?? "")));
  const used = new Set<string>();
  const twins = new Map<string, number>();
  return (row, content) => {
    const field = row.at("id");
    if (field.isSet && !isBlank(field.value)) {
      const id = typeof field.value === "number" ? String(field.value) : field.text();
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

export const namerFor = ({ chosenInput, properties }: Pick<CaseContext, "chosenInput" | "properties">): Namer =>
  columnNamer([...(chosenInput === null ? [] : [chosenInput]), ...properties.keys()]);

function withFormatNames(table: CaseRows, file: string, nameOf: Namer): CaseRows {
  const rows = table.rows.map(({ line, text, values }) => ({
    line,
    text,
    values: placed(
      () => ({ file, line }),
      () => namedValues(values, nameOf),
    ),
  }));
  return table.format === "table" ? { ...table, rows, header: table.header.map(nameOf) } : { ...table, rows };
}

export function readCases(written: CaseRows, context: CaseContext): ReadCases {
  const { source, file, chosenInput, properties } = context;
  const table = withFormatNames(written, file, namerFor(context));
  const [first] = table.rows;
  if (!first) return { cases: [], problems: [], warnings: [] };
  const top = { file, line: table.format === "table" ? table.headerLine : first.line };
  const columns = placed(
    () => top,
    () => interpretColumns(columnsOf(table), chosenInput, properties),
  );
  const idOf = idMaker(table.rows);
  const historyFiles = new Map<string, Message[]>();
  function historyFile(path: string): Message[] {
    const messages = historyFiles.get(path) ?? readMessageFile(source, path);
    historyFiles.set(path, messages);
    return messages;
  }

  function readCase({ line, text = "", values }: Row): Case {
    const at = { file, line };
    const row = new Field({ value: values, placeOf: () => at });
    const cell = row.at(columns.input);
    if (!cell.isSet || isBlank(cell.value)) cell.fail({ code: "empty-input", column: columns.input });
    const input = typeof cell.value === "number" ? asWritten(cell.value, text) : cell.text();
    const history = historyOf(row.at("history"), historyFile);
    const expect = expectOf(row, columns, properties, table.format === "table");
    const content = canonical([input, history]);
    return { id: idOf(row, content), input, history, expect, hash: hash(content + canonical(expect)), at };
  }

  const filled = table.rows.filter(({ values }) => table.format !== "table" || !Object.values(values).every(isBlank));
  const rows = filled.map((row) => attempt(() => readCase(row)));
  const cases = rows.flatMap((row) => row.value ?? []);
  const forbidden = cases.flatMap(({ expect, at }) =>
    Object.entries(expect.fields ?? {}).flatMap(([field, value]): Problem[] =>
      forbids(properties.get(field) ?? {}, value)
        ? [{ code: "expected-forbidden", field, value: JSON.stringify(value), at }]
        : [],
    ),
  );
  const expected = new Set(cases.flatMap(({ expect }) => Object.keys(expect.fields ?? {})));
  const strangers = [...expected].filter((field) => properties.size > 0 && !properties.has(field));
  const last = cases.at(-1);
  const endsInTotal = table.format === "table" && last && TOTAL.test(last.input.trim());
  return {
    cases,
    problems: rows.flatMap((row) => row.problem ?? []),
    warnings: [
      ...columns.unused.map((column): Problem => ({ code: "unused-column", column, at: top })),
      ...(endsInTotal ? [{ code: "total-row" as const, input: last.input, at: last.at }] : []),
      ...strangers.map((field): Problem => ({ code: "unknown-field", field, at: top })),
      ...mergedRows(table, file).slice(0, MOST_WARNINGS),
      ...forbidden.slice(0, MOST_WARNINGS),
    ],
  };
}
