// Asking which column is which: of rows that are being added, or of the lab's own cases file.
import { LIMITS } from "../base/limits";
import { fail } from "../base/problem";
import { cellColumns, cellText, withColumnNames, type CellPath } from "./case-cells";
import { columnsOf } from "./case-rows";
import { namerFor } from "./cases";
import { INPUT_NAMES } from "./column-names";
import { withFile, withManifestValue, type LabFiles } from "./edit";
import { inputPathOf, withCaseCells } from "./edit-cases";
import { gridOf, guessRoles, INPUT_ROLE, type Grid } from "./pasted-rows";
import type { LabView } from "./read-lab";
import { writeCaseRows } from "./write-rows";

export interface Preview extends Grid {
  source: "elsewhere" | "lab";
  hasHeader: boolean;
  roles: string[];
}

function naming({ manifest, cases: { properties } }: LabView) {
  const chosenInput = manifest?.input ?? null;
  return {
    properties,
    inputNames: chosenInput === null ? INPUT_NAMES : [chosenInput],
    nameOf: namerFor({ chosenInput, properties }),
  };
}

/** `file` is "" for the clipboard. Throws if the text is not rows. */
export function previewRows(view: LabView, file: string, text: string): Preview {
  const { properties, nameOf, inputNames } = naming(view);
  if (view.manifest?.lockCases) fail({ code: "cases-locked" });
  if (!view.cases.table) fail(view.problem ?? view.cases.problems[0] ?? { code: "no-cases" });
  const grid = gridOf(file, text, nameOf);
  if (grid.header.length === 0) fail({ code: "no-cases" });
  const { roles, hasHeader } = guessRoles(grid, nameOf, properties, [...inputNames, ...INPUT_NAMES]);
  return { ...grid, roles, hasHeader, source: "elsewhere" };
}

export function previewOwnColumns(view: LabView): Preview | null {
  const { properties, nameOf, inputNames } = naming(view);
  const { table } = view.cases;
  if (!table) return null;
  const header = columnsOf(table);
  const grid = { header, rows: table.rows.map(({ values }) => header.map((column) => cellText(values, [column]))) };
  return { ...grid, ...guessRoles(grid, nameOf, properties, inputNames), source: "lab" };
}

export const rowsOf = ({ header, rows, hasHeader }: Preview): string[][] => (hasHeader ? rows : [header, ...rows]);

export function withAddedRows(lab: LabFiles, view: LabView, preview: Preview): LabFiles {
  const { nameOf } = naming(view);
  const { table } = view.cases;
  const [first, rows] = [table?.rows.length ?? 0, rowsOf(preview)];
  if (first + rows.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases });
  const present = table ? cellColumns(table) : [];
  const pathOf = (role: string): CellPath =>
    role === INPUT_ROLE ? inputPathOf(view) : (present.find((path) => nameOf(path.at(-1) ?? "") === role) ?? [role]);
  const paths = preview.roles.map((role) => (role === "" ? null : pathOf(role)));
  const edits = rows.flatMap((cells, row) =>
    paths.flatMap((path, column) => (path ? [{ row: first + row, path, text: cells[column] ?? "" }] : [])),
  );
  return withCaseCells(lab, view, edits);
}

/** The input is chosen in the manifest. Another column can only be given its meaning by its name. */
export function withNamedColumns(start: LabFiles, view: LabView, { header, roles }: Preview): LabFiles {
  const { nameOf } = naming(view);
  const { table, cases } = view.cases;
  const file = view.manifest?.cases;
  if (!table || !file) return start;
  const names = header.flatMap((column, index) => {
    const role = roles[index] ?? "";
    return [INPUT_ROLE, "", nameOf(column)].includes(role) ? [] : [[column, role] as const];
  });
  const input = header[roles.indexOf(INPUT_ROLE)] ?? "";
  const lab =
    cases.length > 0 && inputPathOf(view).join() === input ? start : withManifestValue(start, ["input"], input);
  return names.length === 0 ? lab : withFile(lab, file, writeCaseRows(withColumnNames(table, new Map(names))));
}
