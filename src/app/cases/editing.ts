import { cellColumns, withCells, type CellEdit, type CellPath } from "../../core/lab/case-cells";
import { type CaseRows } from "../../core/lab/case-rows";
import { namerFor } from "../../core/lab/cases";
import { inputColumn } from "../../core/lab/columns";
import { withCasesFile, withFile } from "../../core/lab/edit";
import { writeCaseRows } from "../../core/lab/write-rows";
import { attempt } from "../../core/problem";
import { edit } from "../lab/editing";
import { openLab } from "../lab/store";
import { viewOf, type LabView } from "../lab/view";

/** The input's column as the file spells it. */
export function inputPathOf({ manifest, cases: { table, properties } }: LabView): CellPath {
  const chosenInput = manifest?.input ?? null;
  const nameOf = namerFor({ chosenInput, properties });
  const paths = (table ? cellColumns(table) : []).filter(([first]) => first !== "expect");
  const names = paths.map((path) => nameOf(path.at(-1) ?? ""));
  const input = attempt(() => inputColumn(names, chosenInput)).value;
  return paths[names.findIndex((name) => name === input)] ?? [chosenInput ?? "input"];
}

function editRows(change: (table: CaseRows) => CaseRows): boolean {
  const { table } = viewOf(openLab()).cases;
  return (
    table !== undefined &&
    edit((before) => {
      const { lab, path } = withCasesFile(before);
      return withFile(lab, path, writeCaseRows(change(table)));
    })
  );
}

export function editCells(edits: readonly CellEdit[]): boolean {
  const view = viewOf(openLab());
  return editRows((table) => withCells(table, edits, inputPathOf(view), view.cases.properties));
}

export const removeRow = (index: number): boolean =>
  editRows((table) => ({ ...table, rows: table.rows.toSpliced(index, 1) }));
