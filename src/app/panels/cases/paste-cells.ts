// What a paste into the table of cases does.
import type { ClipboardEvent } from "react";
import { parseJson } from "../../../core/base/json";
import type { CellPath } from "../../../core/cases/case-cells";
import { inputPathOf, isReadOnly, withCaseCells } from "../../../core/edits/edit-cases";
import { gridEdits, pastedCells } from "../../../core/sheets/pasted-cells";
import { importRows, reported } from "../../state/library/importing";
import { notify } from "../../state/notices";
import type { Session } from "../../state/session/session";
import { currentWords } from "../../state/words";

function fill({ lab }: Session, text: string, row: number, paths: readonly CellPath[]): void {
  const t = currentWords();
  const { rows, header, width } = pastedCells(lab.view(), text, row, paths);
  if (width > paths.length) return notify({ text: t.cases.tooWide(width, paths.length) });
  const added = Math.max(0, row + rows.length - lab.view().cases.table!.rows.length);
  lab.edit((files, view) => withCaseCells(files, view, gridEdits(view, rows, row, paths.slice(0, width))), {
    label: t.cases.pasted(rows.length, added, header?.join(", ")),
  });
}

/**
 * In the last row, several cells are new cases. Elsewhere they fill down and right, as in a spreadsheet. Lines that
 * no spreadsheet gave stay one text in what is sent, within a cell's text, or if they are JSON.
 */
export function pasteCells(
  event: ClipboardEvent<HTMLTextAreaElement>,
  session: Session,
  row: number,
  paths: readonly CellPath[],
): void {
  const { clipboardData, currentTarget: cell } = event;
  const view = session.lab.view();
  const text = clipboardData.getData("text/plain");
  if (isReadOnly(view) || !/[\t\n]/.test(text.trim())) return;
  const isNew = row === view.cases.table?.rows.length;
  const isSent = paths[0]!.join() === inputPathOf(view).join() || view.cases.variables.includes(paths[0]!.at(-1)!);
  const replacesCell = cell.selectionEnd - cell.selectionStart === cell.value.length;
  const isList = !isSent && replacesCell && parseJson(text) === undefined;
  if (!isNew && !isList && !/<table/i.test(clipboardData.getData("text/html"))) return;
  event.preventDefault();
  if (isNew) return void reported(importRows(text));
  // A cell shows what was typed in it until it is left.
  cell.blur();
  cell.focus();
  fill(session, text, row, paths);
}
