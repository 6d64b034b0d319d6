// Rows that a JSON or YAML file keeps under a key, beside whatever else it says of itself.
import { isObject, own, type Json } from "../base/json";
import { fail } from "../base/problem";
import { columnNamer, INPUT_NAMES, type OwnNames } from "./column-names";

const isMessage = (item: Json): boolean => own(item, "role") !== undefined || own(item, "from") !== undefined;

/** The keys that lead to the rows, or undefined where the value is itself a row, or has none. */
export function rowsPath(root: Json | undefined, file: string, names: OwnNames): string[] | undefined {
  const nameOf = columnNamer(names);
  const asked = [...INPUT_NAMES, ...names.variables, names.chosenInput, "instruction", "vars"];
  const isRow = (value: Json | undefined): boolean =>
    isObject(value) &&
    Object.entries(value).some(
      ([key, member]) => asked.includes(nameOf(key)) || (Array.isArray(member) && member.some(isMessage)),
    );
  function listsIn(value: Json | undefined, path: string[]): { path: string[]; hasRows: boolean }[] {
    if (Array.isArray(value)) return isObject(value[0]) ? [{ path, hasRows: value.some(isRow) }] : [];
    return isObject(value) ? Object.entries(value).flatMap(([key, member]) => listsIn(member, [...path, key])) : [];
  }
  if (!isObject(root) || isRow(root)) return undefined;
  const all = listsIn(root, []);
  const lists = all.some(({ hasRows }) => hasRows) ? all.filter(({ hasRows }) => hasRows) : all;
  if (lists.length > 1) fail({ code: "several-lists", keys: lists.map(({ path }) => path.join(".")), at: { file } });
  return lists[0]?.path;
}
