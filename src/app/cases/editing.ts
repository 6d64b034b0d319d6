import { withCell, type CellEdit } from "../../core/lab/case-cells";
import { columnsOf, writeCaseRows, type CaseRows } from "../../core/lab/case-rows";
import { inputColumn } from "../../core/lab/columns";
import { withCasesFile, withFile } from "../../core/lab/edit";
import { attempt } from "../../core/problem";
import { edit } from "../lab/editing";
import { openLab } from "../lab/store";
import { viewOf, type LabView } from "../lab/view";

export function inputColumnOf({ manifest, cases: { table } }: LabView): string {
  const chosen = manifest?.input ?? null;
  return (table && attempt(() => inputColumn(columnsOf(table), chosen)).value) ?? chosen ?? "input";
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
  return editRows((table) =>
    edits.reduce((next, cell) => withCell(next, cell, inputColumnOf(view), view.cases.properties), table),
  );
}

export const removeRow = (index: number): boolean =>
  editRows((table) => ({ ...table, rows: table.rows.toSpliced(index, 1) }));
