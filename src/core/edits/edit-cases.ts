// Edits of the cases file. `view` is the reading of the same `lab`.
import { jsonText, type Json } from "../base/json";
import { attempt, fail } from "../base/problem";
import { cellText, withCells, withColumnNames, type CellEdit, type CellPath } from "../cases/case-cells";
import type { CaseRows, Row } from "../cases/case-rows";
import { cellRoles, withPlainCells } from "../cases/cell-values";
import { checkIn, columnNamer, fieldColumn, fieldIn, isAnswerName, UNCONFIRMED } from "../cases/column-names";
import { inputColumn, typedField } from "../cases/columns";
import { isBlank } from "../cases/row-expect";
import { INPUT_VARIABLE } from "../cases/variables";
import { writeCaseRows } from "../cases/write-rows";
import { stemOf } from "../lab/course";
import type { LabFiles } from "../lab/lab-files";
import type { CasesView, LabView } from "../lab/read-lab";
import { columnsIn, takesInput } from "../lab/variable-use";
import { freePath, withCasesFile, withFile, withManifestValue } from "./edit";

/** The cells of the column that has this name in the format, as the file spells it. */
export function pathNamed(cases: CasesView, name: string): CellPath | undefined {
  const nameOf = columnNamer(cases);
  const isExpected = ([first]: CellPath) => first === "expected" && cases.variables.includes(name);
  return columnsIn(cases).find(
    (path) => path[0] !== "expect" && nameOf(path.at(-1) ?? "") === name && !(path.length > 1 && isExpected(path)),
  );
}

/** The input's column. In a lab that has none, the first variable's stands for the case. */
export function inputPathOf(view: LabView): CellPath {
  const { cases } = view;
  const nameOf = columnNamer(cases);
  const names = columnsIn(cases).flatMap((path) => (path[0] === "expect" ? [] : nameOf(path.at(-1) ?? "")));
  const found = attempt(() => inputColumn(names, cases)).value;
  const name = found ?? cases.chosenInput ?? (takesInput(view) ? INPUT_VARIABLE : cases.variables[0]!);
  return pathNamed(cases, name) ?? [name];
}

function withRows(start: LabFiles, view: LabView, change: (table: CaseRows) => CaseRows): LabFiles {
  const table = view.cases.table ?? fail(view.problem ?? view.cases.problems[0] ?? { code: "no-cases" });
  if (table.foreign) fail({ code: "foreign-cases" });
  const { lab, path } = withCasesFile(start);
  return withFile(lab, path, writeCaseRows(change(table)));
}

/** Columns that no schema names are expected fields only while the table has no check, so the first one spells them out. */
export function withCaseCells(lab: LabFiles, view: LabView, edits: readonly CellEdit[]): LabFiles {
  const { cases } = view;
  const addsCheck = edits.some(({ path: [name = ""], text }) => text !== "" && (checkIn(name) ?? fieldIn(name)));
  const free = (addsCheck ? (cases.columns?.fields ?? []) : []).filter(
    (name) => !cases.properties.has(name) && !(name === cases.columns?.answer && isAnswerName(name)),
  );
  const names = new Map(free.map((name) => [pathNamed(cases, name)?.join() ?? name, fieldColumn(name)]));
  return withRows(lab, view, (table) => {
    const edited = withCells(table, edits, inputPathOf(view), cases);
    return names.size > 0 ? withColumnNames(edited, names) : edited;
  });
}

/** The edits that confirm every model-labelled case. */
export const confirmations = ({ table }: CasesView): CellEdit[] =>
  (table?.rows ?? []).flatMap(({ values }, row) =>
    isBlank(values[UNCONFIRMED]) ? [] : { row, path: [UNCONFIRMED], text: "" },
  );

export const withoutCase = (lab: LabFiles, view: LabView, row: number): LabFiles =>
  withRows(lab, view, (table) => ({ ...table, rows: table.rows.toSpliced(row, 1) }));

/**
 * For each row, the place that it had among the earlier rows, or -1. A row is recognised by all its values, failing
 * that by its id, and failing that by its input.
 */
function earlierPlaces(before: readonly Row[], after: readonly Row[], input: CellPath): number[] {
  const places = after.map(() => -1);
  const taken = new Set<number>();
  for (const path of [[], ["id"], input]) {
    const free = new Map<string, number[]>();
    for (let place = before.length - 1; place >= 0; place--) {
      const mark = taken.has(place) ? "" : cellText(before[place]!.values, path);
      if (mark !== "") (free.get(mark) ?? free.set(mark, []).get(mark)!).push(place);
    }
    for (const [index, { values }] of after.entries())
      if (places[index] === -1) taken.add((places[index] = free.get(cellText(values, path))?.pop() ?? -1));
  }
  return places;
}

/**
 * Keys that stay with their cases from one reading to the next, and one more for the row that adds a case. A row that
 * is not recognised is the one that stood in its place, edited, if that one has gone and no row has come.
 */
export function rowKeys(
  before: { rows: readonly Row[]; keys: readonly number[] },
  rows: readonly Row[],
  input: CellPath,
): number[] {
  const places = earlierPlaces(before.rows, rows, input);
  const taken = new Set(places);
  const count = before.rows.length;
  const isInPlace = (index: number) =>
    !taken.has(index) && (rows.length === count || (index === count && rows.length === count + 1));
  let next = before.keys.reduce((a, b) => Math.max(a, b)) + 1;
  const keys = places.map((place, index) => before.keys[place === -1 && isInPlace(index) ? index : place] ?? next++);
  return [...keys, keys.includes(before.keys[count]!) ? next : before.keys[count]!];
}

/** Where the row at this place has gone, or null if it was deleted. One past the last row is the one that adds a case. */
export function movedPlace(
  before: readonly Row[],
  after: readonly Row[],
  input: CellPath,
  place: number,
): number | null {
  if (before.length === after.length) return place;
  const moved = rowKeys({ rows: before, keys: [...before.keys(), before.length] }, after, input).indexOf(place);
  return moved === -1 ? null : moved;
}

/** Writes cases of another format as JSON Lines, which the page can edit. Their file stays as it is. */
export function withConvertedCases(lab: LabFiles, view: LabView): LabFiles {
  const { manifest, cases } = view;
  const { table } = cases;
  const path = freePath(lab, "", stemOf(manifest?.cases ?? "cases"), "jsonl");
  const isTable = table?.format === "table";
  const nameOf = columnNamer(cases);
  const roles = table && cases.columns && cellRoles(table, cases.columns, cases.variables);
  const plain = roles && withPlainCells(table.rows, { ...roles, nameOf, paths: cases.paths });
  const rows = ((plain ?? table)?.rows ?? [])
    .map(({ values }) => Object.entries(values).filter(([, value]) => !isTable || !isBlank(value)))
    .filter((cells) => cells.length > 0);
  // A cell has no type of its own, and gets the one that it was read with.
  const typed = (column: string, value: Json) =>
    isTable && typeof value === "string" && cases.columns?.fields.includes(nameOf(column))
      ? typedField(value.trim(), cases.paths.get(nameOf(column)))
      : value;
  const text = rows
    .map((cells) => `${jsonText(Object.fromEntries(cells.map(([column, value]) => [column, typed(column, value)])))}\n`)
    .join("");
  return withManifestValue(withFile(lab, path, text), ["cases"], path);
}

export const isReadOnly = ({ manifest, cases }: LabView): boolean =>
  Boolean(manifest?.lockCases || cases.table?.foreign);
