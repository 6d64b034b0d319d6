// A block of cells from a spreadsheet, as edits of the cases.
import { asText } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail } from "../base/problem";
import type { CellEdit, CellPath } from "../cases/case-cells";
import { withPlainCells } from "../cases/cell-values";
import { BOOKKEEPING, checkIn, columnNamer, fieldIn, isAnswerName } from "../cases/column-names";
import { INPUT_VARIABLE } from "../cases/variables";
import type { CasesView, LabView } from "../lab/read-lab";
import { inputPathOf } from "../edits/edit-cases";
import { ANSWER_ROLE, clipboardRows } from "./pasted-rows";
import { startsWithHeader } from "./sheet-shape";

/** The edits that write a sheet's rows from the row `first` on. A column with no path is left out. */
export function gridEdits(
  view: LabView,
  rows: readonly string[][],
  first: number,
  paths: readonly (CellPath | null)[],
): CellEdit[] {
  if (first + rows.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases });
  const [nameOf, input] = [columnNamer(view.cases), inputPathOf(view).join()];
  const names = paths.map((path) => (!path ? "" : path.join() === input ? INPUT_VARIABLE : nameOf(path.at(-1) ?? "")));
  const sent = [INPUT_VARIABLE, ...view.cases.variables];
  const expected = names.filter((name) => !["", ...sent, ...BOOKKEEPING].includes(name));
  // A column is read whole here, since each cell is given its type alone.
  return withPlainCells(
    rows.map((cells) => ({ line: 0, values: Object.fromEntries(cells.entries()) })),
    { expected, sent, nameOf: (column) => names[Number(column)] ?? "", paths: view.cases.paths, delimiter: "\t" },
  ).rows.flatMap(({ values }, row) =>
    paths.flatMap((path, column) => (path ? [{ row: first + row, path, text: asText(values[column]) }] : [])),
  );
}

/** Where answers would go, in a table that expects nothing yet. */
export function columnsToFill(cases: CasesView, shown: readonly CellPath[]): CellPath[] {
  const { hasSchema, properties, variables, columns } = cases;
  const nameOf = columnNamer(cases);
  const isExpected = (name: string) =>
    name === "expect" || checkIn(name) || fieldIn(name) || isAnswerName(name) || properties.has(name);
  if (columns?.fields.length || shown.some(([name = ""]) => isExpected(nameOf(name)))) return [];
  return (hasSchema ? [...properties.keys()] : [ANSWER_ROLE]).flatMap((name) =>
    variables.includes(name) ? [] : [[name]],
  );
}

/**
 * The cells of a paste that fills `paths` from `row` down. An empty line keeps its place. A header that was copied with
 * them is set apart, or every answer would be beside the wrong case.
 */
export function pastedCells(view: LabView, text: string, row: number, paths: readonly CellPath[]) {
  const [first = [], ...others] = clipboardRows(text.replace(/(\r?\n)+$/, ""));
  const nameOf = columnNamer(view.cases);
  const isBeside = paths[0]?.join() !== inputPathOf(view).join();
  const spare = others.length + 1 - (view.cases.table?.rows.length ?? 0);
  const isNamed = (column: number) => nameOf(first[column]!.trim()) === nameOf(paths[column]?.at(-1) ?? "");
  // A label may be "question" or "request", so cells that match the cases one for one have no header of that sort.
  const mayHaveHeader = row === 0 && others.length > 0 && (!isBeside || spare !== 0 || isNamed(0));
  const hasHeader =
    mayHaveHeader && startsWithHeader(first, others, (column) => isNamed(column) || (isBeside && spare === 1));
  const rows = hasHeader ? others : [first, ...others];
  return {
    rows,
    header: hasHeader ? first : null,
    width: rows.reduce((most, { length }) => Math.max(most, length), 0),
  };
}
