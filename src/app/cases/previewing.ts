// Asking which column is which: of rows that are being added, or of the lab's own cases file.
import { create } from "zustand";
import { cellColumns, cellText, withColumnNames, type CellPath } from "../../core/lab/case-cells";
import { columnsOf } from "../../core/lab/case-rows";
import { namerFor } from "../../core/lab/cases";
import { INPUT_NAMES } from "../../core/lab/column-names";
import { withFile, withManifestValue } from "../../core/lab/edit";
import { gridOf, guessRoles, INPUT_ROLE, type Grid } from "../../core/lab/pasted-rows";
import { writeCaseRows } from "../../core/lab/write-rows";
import { LIMITS } from "../../core/limits";
import { fail } from "../../core/problem";
import { edit, withUndo } from "../lab/editing";
import { openLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { prefer } from "../preferences";
import { notify } from "../ui/notices";
import { allCurrentWords } from "../words";
import { editCells, inputPathOf } from "./editing";

export interface Preview extends Grid {
  source: "elsewhere" | "lab";
  hasHeader: boolean;
  roles: string[];
}

export const usePreview = create<Preview | null>(() => null);
export const setPreview = (preview: Preview | null): void => usePreview.setState(preview, true);

function context() {
  const view = viewOf(openLab());
  const { table, properties } = view.cases;
  const chosenInput = view.manifest?.input ?? null;
  const inputNames = chosenInput === null ? INPUT_NAMES : [chosenInput];
  return { view, table, properties, inputNames, nameOf: namerFor({ chosenInput, properties }) };
}

/** `file` is "" for the clipboard. Throws if the text is not rows. */
export function previewRows(file: string, text: string): void {
  const { view, properties, nameOf, inputNames } = context();
  if (view.manifest?.lockCases) fail({ code: "cases-locked" });
  if (!view.cases.table) fail(view.problem ?? view.cases.problems[0] ?? { code: "no-cases" });
  const grid = gridOf(file, text, nameOf);
  if (grid.header.length === 0) fail({ code: "no-cases" });
  const { roles, hasHeader } = guessRoles(grid, nameOf, properties, [...inputNames, ...INPUT_NAMES]);
  setPreview({ ...grid, roles, hasHeader, source: "elsewhere" });
}

export function previewOwnColumns(): void {
  const { table, properties, nameOf, inputNames } = context();
  if (!table) return;
  const header = columnsOf(table);
  const grid = { header, rows: table.rows.map(({ values }) => header.map((column) => cellText(values, [column]))) };
  setPreview({ ...grid, ...guessRoles(grid, nameOf, properties, inputNames), source: "lab" });
}

export const rowsOf = ({ header, rows, hasHeader }: Preview): string[][] => (hasHeader ? rows : [header, ...rows]);

function addRows(preview: Preview): boolean {
  const { view, table, nameOf } = context();
  const [first, rows] = [table?.rows.length ?? 0, rowsOf(preview)];
  const { problem, cases: words } = allCurrentWords();
  if (first + rows.length > LIMITS.cases) {
    notify({ text: problem({ code: "too-many-cases", limit: LIMITS.cases }) });
    return false;
  }
  const present = table ? cellColumns(table) : [];
  const pathOf = (role: string): CellPath =>
    role === INPUT_ROLE ? inputPathOf(view) : (present.find((path) => nameOf(path.at(-1) ?? "") === role) ?? [role]);
  const paths = preview.roles.map((role) => (role === "" ? null : pathOf(role)));
  const edits = rows.flatMap((cells, row) =>
    paths.flatMap((path, column) => (path ? [{ row: first + row, path, text: cells[column] ?? "" }] : [])),
  );
  let isAdded = false;
  withUndo(words.added(rows.length), () => (isAdded = editCells(edits)));
  if (isAdded) prefer({ view: "cases" });
  return isAdded;
}

/** The input is chosen in the manifest. Another column can only be given its meaning by its name. */
function nameColumns({ header, roles }: Preview): boolean {
  const { view, table, nameOf } = context();
  const file = view.manifest?.cases;
  if (!table || !file) return false;
  const names = header.flatMap((column, index) => {
    const role = roles[index] ?? "";
    return [INPUT_ROLE, "", nameOf(column)].includes(role) ? [] : [[column, role] as const];
  });
  const input = header[roles.indexOf(INPUT_ROLE)] ?? "";
  const isFound = view.cases.cases.length > 0 && inputPathOf(view).join() === input;
  return edit((before) => {
    const lab = isFound ? before : withManifestValue(before, ["input"], input);
    return names.length === 0 ? lab : withFile(lab, file, writeCaseRows(withColumnNames(table, new Map(names))));
  });
}

export function applyPreview(preview: Preview): void {
  if (preview.source === "lab" ? nameColumns(preview) : addRows(preview)) setPreview(null);
}
