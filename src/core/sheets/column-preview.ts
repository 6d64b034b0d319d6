// Asking which column is which: of rows that are being added, or of the lab's own cases file.
import { fail } from "../base/problem";
import { cellColumns, cellText, withColumnNames, type CellPath } from "../cases/case-cells";
import { columnsOf } from "../cases/case-rows";
import { BOOKKEEPING, checkIn, columnNamer, INPUT_NAMES, recordColumns } from "../cases/column-names";
import { writeCaseRows } from "../cases/write-rows";
import type { LabFiles } from "../lab/lab-files";
import type { LabView } from "../lab/read-lab";
import { withFile, withManifestValue } from "../edits/edit";
import { inputPathOf, withCaseCells } from "../edits/edit-cases";
import { withVariables } from "../edits/edit-variables";
import { gridEdits } from "./pasted-cells";
import { gridOf, guessRoles, INPUT_ROLE, keepingUnknown, VARIABLE_ROLE, type PastedGrid } from "./pasted-rows";

export interface Preview extends PastedGrid {
  source: "elsewhere" | "lab";
  hasHeader: boolean;
  roles: string[];
}

const inputNamesOf = ({ cases: { chosenInput } }: LabView) => (chosenInput === null ? INPUT_NAMES : [chosenInput]);

/** `file` is "" for the clipboard. Throws if the text is not rows. */
export function previewRows(view: LabView, file: string, text: string): Preview {
  if (view.manifest?.lockCases) fail({ code: "cases-locked" });
  if (view.cases.table?.foreign) fail({ code: "foreign-cases" });
  if (!view.cases.table) fail(view.problem ?? view.cases.problems[0] ?? { code: "no-cases" });
  const grid = gridOf(file, text, view.cases);
  if (grid.header.length === 0) fail({ code: "no-cases" });
  const guess = guessRoles(grid, view, [...inputNamesOf(view), ...INPUT_NAMES]);
  return { ...grid, ...guess, roles: keepingUnknown(grid, guess, view), source: "elsewhere" };
}

export function previewOwnColumns(view: LabView): Preview | null {
  const { table } = view.cases;
  if (!table) return null;
  const header = columnsOf(table);
  const grid = { header, rows: table.rows.map(({ values }) => header.map((column) => cellText(values, [column]))) };
  return { ...grid, ...guessRoles(grid, view, inputNamesOf(view)), source: "lab" };
}

export const rowsOf = ({ header, rows, hasHeader }: Preview): string[][] => (hasHeader ? rows : [header, ...rows]);

/** The columns that keep their own names: those that a reply must give, and those that only say which row it is. */
export function ownColumns(preview: Preview): { expected: string[]; records: string[] } {
  const { roles } = preview;
  const sample = rowsOf(preview)
    .slice(0, 200)
    .map((row) => ({
      input: row[roles.indexOf(INPUT_ROLE)] ?? "",
      cell: (name: string) => row[roles.indexOf(name)] ?? "",
    }));
  const named = roles.filter(
    (role) => !["", INPUT_ROLE, VARIABLE_ROLE, ...BOOKKEEPING].includes(role) && !checkIn(role),
  );
  const records = recordColumns(named, sample);
  return { expected: named.filter((role) => !records.includes(role)), records };
}

const newVariables = ({ header, roles }: Preview): string[] =>
  header.flatMap((name, column) => (roles[column] === VARIABLE_ROLE ? name.trim() : []));

const withNewVariables = (lab: LabFiles, { cases }: LabView, preview: Preview): LabFiles =>
  newVariables(preview).length > 0 ? withVariables(lab, [...cases.variables, ...newVariables(preview)]) : lab;

export function withAddedRows(lab: LabFiles, view: LabView, preview: Preview): LabFiles {
  const nameOf = columnNamer(view.cases);
  const { table } = view.cases;
  const present = table ? cellColumns(table) : [];
  const pathOf = (role: string): CellPath =>
    role === INPUT_ROLE ? inputPathOf(view) : (present.find((path) => nameOf(path.at(-1) ?? "") === role) ?? [role]);
  const names = preview.roles.map((role, column) => (role === VARIABLE_ROLE ? preview.header[column]!.trim() : role));
  const paths = names.map((name) => (name === "" ? null : pathOf(name)));
  const variables = [...view.cases.variables, ...newVariables(preview)];
  const withVariablesRead = { ...view, cases: { ...view.cases, variables } };
  const edits = gridEdits(withVariablesRead, rowsOf(preview), table?.rows.length ?? 0, paths);
  return withCaseCells(withNewVariables(lab, view, preview), withVariablesRead, edits);
}

/** The input is chosen in the manifest. Another column can only be given its meaning by its name. */
export function withNamedColumns(start: LabFiles, view: LabView, preview: Preview): LabFiles {
  const { header, roles } = preview;
  const nameOf = columnNamer(view.cases);
  const { table, cases } = view.cases;
  const file = view.manifest?.cases;
  if (!table || !file) return start;
  const names = header.flatMap((column, index) => {
    const role = roles[index] ?? "";
    return [INPUT_ROLE, VARIABLE_ROLE, "", nameOf(column)].includes(role) ? [] : [[column, role] as const];
  });
  const input = header[roles.indexOf(INPUT_ROLE)] ?? "";
  const isKnown = input === "" || (cases.length > 0 && inputPathOf(view).join() === input);
  const lab = withNewVariables(isKnown ? start : withManifestValue(start, ["input"], input), view, preview);
  if (table.foreign && names.length > 0) fail({ code: "foreign-cases" });
  return names.length === 0 ? lab : withFile(lab, file, writeCaseRows(withColumnNames(table, new Map(names))));
}
