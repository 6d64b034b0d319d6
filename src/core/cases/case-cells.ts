// A cases file as a table of text cells, for editing.
import { asObject, isObject, own, parseJson, plain, sameJson, valueAt, type Json, type JsonObject } from "../base/json";
import { attempt } from "../base/problem";
import { CHECKS, typedCheck } from "../checks/expect";
import { anyItem } from "../checks/json-paths";
import { modified } from "../files/document-edit";
import { columnsOf, type CaseRows, type Row } from "./case-rows";
import { checkIn, fieldIn, UNCONFIRMED, WRAPPERS } from "./column-names";
import { typedField, type Properties } from "./columns";
import { withCellText, writeCaseRows } from "./write-rows";

/** The keys that lead to a cell: `["message"]`, or `["expect", "fields", "category"]`. */
export type CellPath = readonly string[];

/** Every column, with `expect` and its `fields` spread over columns of their own. */
export function cellColumns(table: CaseRows): CellPath[] {
  function spread(path: CellPath): CellPath[] {
    const values = table.rows.flatMap(({ values: row }) => valueAt(row, path) ?? []);
    const nests = ["expect", "expect/fields", ...WRAPPERS].includes(path.join("/")) && values.every(isObject);
    const keys = nests ? [...new Set(values.flatMap((value) => Object.keys(asObject(value))))] : [];
    return keys.length > 0 ? keys.flatMap((key) => spread([...path, key])) : [path];
  }
  return columnsOf(table).flatMap((column) => spread([column]));
}

export function cellText(values: JsonObject, path: CellPath): string {
  const value = valueAt(values, path);
  if (value === null && CHECKS.get(checkIn(path.at(-1) ?? "") ?? "")?.takesNull) return "none";
  return value === undefined ? "" : plain(value);
}

type Typing = { paths: Properties; variables: readonly string[] };

function cellValue(text: string, path: CellPath, inputPath: CellPath, { paths, variables }: Typing): Json {
  const key = path.at(-1) ?? "";
  const isField = path.length === 3;
  if (sameJson([...path], [...inputPath])) return text;
  if (!isField && ["id", "note", UNCONFIRMED].includes(key)) return text;
  if (path[0] !== "expect" && variables.includes(key)) return text;
  if (!isField && (key === "history" || key === "turns") && text.startsWith("[")) return parseJson(text) ?? text;
  const check = isField ? undefined : path[0] === "expect" ? key : checkIn(key);
  return check ? typedCheck(check, text) : typedField(text, paths.get(anyItem(fieldIn(key) ?? key)));
}

function withMember(values: JsonObject, [key = "", ...rest]: CellPath, value: Json | undefined): JsonObject {
  const member = rest.length > 0 ? withMember(asObject(own(values, key)), rest, value) : value;
  if (member !== undefined) return { ...values, [key]: member };
  return Object.fromEntries(Object.entries(values).filter(([other]) => other !== key));
}

export interface CellEdit {
  /** One past the last row adds a row. */
  row: number;
  path: CellPath;
  text: string;
  /** What the text stands for, for a file that has types. By default it is read from the text. */
  value?: Json;
}

/** A row of JSON with only that value changed, if its text can be edited so. */
function editedText({ text }: Row, path: CellPath, values: JsonObject): string | undefined {
  if (text === undefined) return undefined;
  const edited = attempt(() => modified(text, path, valueAt(values, path))).value;
  return edited !== undefined && sameJson(parseJson(edited), values) ? edited : undefined;
}

export function withCells(table: CaseRows, edits: readonly CellEdit[], inputPath: CellPath, typing: Typing): CaseRows {
  const rows = [...table.rows];
  const isTable = table.format === "table";
  for (const { row, path, text, value: given } of edits) {
    const keepsEmpty = isTable || sameJson([...path], [...inputPath]);
    const value = isTable ? text : given === undefined ? cellValue(text, path, inputPath, typing) : given;
    const old = rows[row] ?? { line: 0, values: withMember({}, inputPath, "") };
    const values = withMember(old.values, path, text === "" && !keepsEmpty ? undefined : value);
    const written = isTable
      ? old.text && withCellText(old.text, table.delimiter, table.header.indexOf(path[0] ?? ""), text)
      : editedText(old, path, values);
    rows[Math.min(row, rows.length)] = { ...old, values, text: written || undefined };
  }
  return { ...table, rows };
}

/** Gives top-level columns other names. */
export function withColumnNames(table: CaseRows, names: ReadonlyMap<string, string>): CaseRows {
  const renamed = (column: string) => names.get(column) ?? column;
  const rows = table.rows.map((row) => {
    const values = Object.fromEntries(Object.entries(row.values).map(([column, value]) => [renamed(column), value]));
    return { ...row, values, text: table.format === "table" || sameJson(values, row.values) ? row.text : undefined };
  });
  if (table.format !== "table") return { ...table, rows };
  const next = { ...table, header: table.header.map(renamed), rows };
  const start = writeCaseRows({ ...next, rows: [], frame: undefined }).replace(/\n$/, table.frame?.gap ?? "\n");
  return { ...next, frame: table.frame && { ...table.frame, start } };
}
