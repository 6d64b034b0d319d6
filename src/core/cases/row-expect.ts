// The checks that a row of a cases file spells, in `expect` or in columns of their own.
import { isLongInteger, own, plain, type Json, type JsonObject } from "../base/json";
import { typedCheck } from "../checks/expect";
import { anyItem } from "../checks/json-paths";
import type { Field } from "../files/field";
import { checkIn, fieldIn } from "./column-names";
import { forbids, typedField, type Columns, type Properties } from "./columns";

export const isBlank = (value: Json | undefined): boolean =>
  value === undefined || (typeof value === "string" && value.trim() === "");

export const NO_COLUMNS = { checks: [], fields: [] };

/** As a full `expect` would have them, each value with its type. */
export function writtenExpect(
  row: Field,
  columns: Pick<Columns, "checks" | "fields">,
  paths: Properties,
  cellsAreText: boolean,
): Field {
  const full = row.at("expect");
  const given = isBlank(full.value) || !full.isSet ? {} : full.holding(typedCheck("expect", full.value ?? {})).object();
  const expect: JsonObject = { ...given };
  // JSON has types of its own; text or a long reference in it is retyped only where the schema would never allow it.
  function typed(name: string, value: Json, isCell: boolean): [string, Json] {
    const schema = paths.get(name) ?? paths.get(anyItem(name));
    const mayBeMistyped = typeof value === "string" || isLongInteger(value);
    const isLoose = isCell || (mayBeMistyped && schema !== undefined && forbids(schema, value));
    return [name, isLoose ? typedField(plain(value).trim(), schema) : value];
  }
  const flat: [string, Json][] = [];
  for (const column of [...columns.checks, ...columns.fields]) {
    const value = own(row.value, column);
    if (value === undefined || isBlank(value)) continue;
    const key = checkIn(column);
    if (key) expect[key] = typedCheck(key, value);
    else flat.push(typed(fieldIn(column) ?? column, value, cellsAreText));
  }
  const nested =
    full
      .holding(expect)
      .at("fields")
      .optional((field) => field.object()) ?? {};
  const fields = [...Object.entries(nested).map(([name, value]) => typed(name, value, false)), ...flat];
  if (fields.length > 0) expect.fields = Object.fromEntries(fields);
  return full.holding(expect);
}
