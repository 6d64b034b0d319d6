// Edits of the cases file. `view` is the reading of the same `lab`.
import { attempt, fail } from "../base/problem";
import { cellColumns, cellText, withCells, type CellEdit, type CellPath } from "./case-cells";
import type { CaseRows, Row } from "./case-rows";
import { namerFor } from "./cases";
import { inputColumn } from "./columns";
import { withCasesFile, withFile, type LabFiles } from "./edit";
import type { LabView } from "./read-lab";
import { writeCaseRows } from "./write-rows";

/** The input's column as the file spells it. */
export function inputPathOf({ manifest, cases: { table, properties } }: LabView): CellPath {
  const chosenInput = manifest?.input ?? null;
  const nameOf = namerFor({ chosenInput, properties });
  const paths = (table ? cellColumns(table) : []).filter(([first]) => first !== "expect");
  const names = paths.map((path) => nameOf(path.at(-1) ?? ""));
  const input = attempt(() => inputColumn(names, chosenInput)).value;
  return paths[names.findIndex((name) => name === input)] ?? [chosenInput ?? "input"];
}

function withRows(start: LabFiles, view: LabView, change: (table: CaseRows) => CaseRows): LabFiles {
  const table = view.cases.table ?? fail(view.problem ?? view.cases.problems[0] ?? { code: "no-cases" });
  const { lab, path } = withCasesFile(start);
  return withFile(lab, path, writeCaseRows(change(table)));
}

export const withCaseCells = (lab: LabFiles, view: LabView, edits: readonly CellEdit[]): LabFiles =>
  withRows(lab, view, (table) => withCells(table, edits, inputPathOf(view), view.cases.properties));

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
