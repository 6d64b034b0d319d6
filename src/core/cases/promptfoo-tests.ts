// promptfoo's tests as our rows.
import { asList, asObject, asText, plain, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { LEFT_OUT } from "./column-names";
import { assertionInCell, checksOf } from "./promptfoo-assertions";
import { isBlank } from "./row-expect";

const OPTIONS = /^(options|threshold|provider|providerOutput|assertScoringFunction|__.*)$/;

/** A row of its CSV, in which every column is a variable but those that start with two underscores. */
export function testInRow(row: JsonObject): JsonObject {
  const cells = Object.entries(row);
  const special = cells.filter(([column, cell]) => column.startsWith("__") && !isBlank(cell));
  return {
    ...Object.fromEntries(special.filter(([column]) => !/^__(expected\d*$|description|metadata|metric)/.test(column))),
    vars: Object.fromEntries(cells.filter(([column]) => !column.startsWith("__"))),
    assert: special.flatMap(([column, cell]) => (/^__expected\d*$/.test(column) ? assertionInCell(plain(cell)) : [])),
    description: row.__description ?? "",
  };
}

export function promptfooTest({
  vars,
  assert,
  description: note,
  metadata: _metadata,
  ...rest
}: JsonObject): JsonObject {
  const values = asObject(vars);
  if (Object.values(values).some((value) => asText(value).startsWith("file://"))) fail({ code: "value-in-file" });
  const { expect, leftOut } = checksOf(asList(assert), values);
  const lost = [...new Set([...leftOut, ...Object.keys(rest).filter((key) => OPTIONS.test(key))])];
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([key]) => !OPTIONS.test(key))),
    vars: values,
    ...(note && { note }),
    ...(assert !== undefined && { expect }),
    ...(lost.length > 0 && { [LEFT_OUT]: lost.join(", ") }),
  };
}
