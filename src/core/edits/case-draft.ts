// One case as a form has it, valid or not, and the cells that an edit of it changes.
import { asList, asObject, own, plain, sameJson, type Json, type JsonObject } from "../base/json";
import { attempt } from "../base/problem";
import type { CellEdit, CellPath } from "../cases/case-cells";
import { checkColumn, columnNamer, fieldColumn, namedValues, UNCONFIRMED } from "../cases/column-names";
import { NO_COLUMNS, writtenExpect } from "../cases/row-expect";
import { typedCheck } from "../checks/expect";
import { Field } from "../files/field";
import type { LabFiles } from "../lab/lab-files";
import type { LabView } from "../lab/read-lab";
import { askedVariables } from "../lab/run-input";
import { inputPathOf, pathNamed, withCaseCells } from "./edit-cases";

/** `expect` is as a full case writes it, wherever the file has its checks. */
export interface TurnDraft {
  input: string;
  expect: JsonObject;
}

export interface CaseDraft extends TurnDraft {
  vars: Record<string, string>;
  /** Messages as they are sent, or the name of their file. */
  history: Json[] | string;
  turns: TurnDraft[];
  /** The model that labelled it, until the user confirms it. */
  labelledBy: string;
}

export const BLANK_CASE: CaseDraft = { input: "", vars: {}, history: [], expect: {}, turns: [], labelledBy: "" };

/** Null if the row is too far from a case for a form. */
export function caseDraft({ cases }: LabView, index: number): CaseDraft | null {
  const { table, columns, paths } = cases;
  const row = table?.rows[index];
  if (!table || !row) return BLANK_CASE;
  const { value = null } = attempt((): CaseDraft | null => {
    const values = namedValues(row.values, columnNamer(cases), cases.variables);
    const field = (data: Json) => new Field({ value: data, placeOf: () => ({ file: "" }) });
    const text = (name: string | null) => plain(own(values, name ?? "") ?? "");
    const list = (name: string) => typedCheck(name, own(values, name) || []);
    const history = list("history");
    return columns
      ? {
          input: text(columns.input),
          vars: Object.fromEntries(askedVariables(cases).map((name) => [name, text(name)])),
          history: typeof history === "string" ? history : asList(history),
          expect: writtenExpect(field(values), columns, paths, table.format === "table").object(),
          turns: asList(columns.hasTurns ? list("turns") : []).map((turn) => ({
            input: plain(own(turn, "input") ?? turn),
            expect: writtenExpect(field(turn), NO_COLUMNS, paths, false).object(),
          })),
          labelledBy: text(UNCONFIRMED),
        }
      : null;
  });
  return value;
}

/** Without the checks and the lines of a list that are not filled in yet. */
export function filledChecks(expect: JsonObject): JsonObject {
  const entries = Object.entries(expect).map(([key, value]): [string, Json] => [
    key,
    Array.isArray(value) ? value.filter((item) => item !== "" && own(item, "tool") !== "") : value,
  ]);
  return Object.fromEntries(entries.filter(([, value]) => !["[]", "{}", '""'].includes(JSON.stringify(value))));
}

/** A list of one is written as its item, unless that would be read as something else. */
function checkText(key: string, value: Json): string {
  const [only, ...others] = asList(value);
  const isSimple = typeof only === "string" && others.length === 0 && sameJson([typedCheck(key, only)].flat(), value);
  return value === null ? "none" : plain(isSimple ? only : value);
}

type Cell = Omit<CellEdit, "row">;

const cell = (path: CellPath, value: Json | undefined, text = value === undefined ? "" : plain(value)): Cell => ({
  path,
  text,
  value,
});

const changedKeys = (before: JsonObject, after: JsonObject): string[] =>
  Object.keys({ ...before, ...after }).filter((key) => !sameJson(own(before, key), own(after, key)));

/** A check stays in its own column if it has one. Otherwise it goes where the file has its others. */
function checkCells({ cases }: LabView, index: number, before: JsonObject, after: JsonObject): Cell[] {
  const { table, columns, properties, variables } = cases;
  const isFull =
    table?.rows.some(({ values }) => "expect" in values) || (table?.format !== "table" && table?.rows.length === 0);
  const written = asObject(typedCheck("expect", table?.rows[index]?.values.expect ?? {}));
  const full = new Map(Object.entries(written));
  const cells: Cell[] = [];
  const columnOf = (key: string) => pathNamed(cases, checkColumn(key)) ?? pathNamed(cases, checkColumn(key, true));
  function set(key: string, value: Json | undefined): void {
    const path = columnOf(key) ?? (isFull ? undefined : [checkColumn(key, columns?.answer !== undefined)]);
    if (path) cells.push(cell(path, value, value === undefined ? "" : checkText(key, value)));
    if (path || value === undefined) full.delete(key);
    else full.set(key, value);
  }
  for (const key of changedKeys(before, after)) if (key !== "fields") set(key, after[key]);

  const nested = new Map(Object.entries(asObject(after.fields)));
  const changed = changedKeys(asObject(before.fields), asObject(after.fields));
  for (const name of Object.keys({ ...asObject(before.fields), ...asObject(after.fields) })) {
    const isBare = columns?.fields.includes(name) || (properties.has(name) && !variables.includes(name));
    const known = pathNamed(cases, fieldColumn(name)) ?? (isBare ? pathNamed(cases, name) : undefined);
    const path = known ?? (isFull || columnOf("fields") ? undefined : [isBare ? name : fieldColumn(name)]);
    if (path && changed.includes(name)) cells.push(cell(path, nested.get(name)));
    if (path && (changed.includes(name) || own(written.fields, name) === undefined)) nested.delete(name);
  }
  if (changed.length > 0 && (isFull || columnOf("fields")))
    set("fields", nested.size > 0 ? Object.fromEntries(nested) : undefined);
  const expect = Object.fromEntries(full);
  return sameJson(expect, written) ? cells : [...cells, cell(["expect"], expect)];
}

/** Writes only what differs from the row as it is. One past the last row adds a case. */
export function withCaseDraft(lab: LabFiles, view: LabView, row: number, draft: CaseDraft): LabFiles {
  const before = caseDraft(view, row) ?? BLANK_CASE;
  const pathOf = (name: string) => pathNamed(view.cases, name) ?? [name];
  const partsOf = ({ vars, history, turns, labelledBy }: CaseDraft): JsonObject => ({
    ...vars,
    history,
    turns: turns.map(({ input, expect }) => ({ input, expect: filledChecks(expect) })),
    [UNCONFIRMED]: labelledBy,
  });
  const parts = partsOf(draft);
  const cells = [
    ...(draft.input === before.input ? [] : [cell(inputPathOf(view), draft.input)]),
    ...changedKeys(partsOf(before), parts).map((name) =>
      cell(pathOf(name), parts[name] === "" || sameJson(parts[name], []) ? undefined : parts[name]),
    ),
    ...checkCells(view, row, before.expect, filledChecks(draft.expect)),
  ];
  return cells.length === 0
    ? lab
    : withCaseCells(
        lab,
        view,
        cells.map((each) => ({ ...each, row })),
      );
}
