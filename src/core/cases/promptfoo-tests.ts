// promptfoo's tests as our rows.
import { asList, asObject, asText, plain, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { BOOKKEEPING, LEFT_OUT } from "./column-names";
import { assertionInCell, checksOf } from "./promptfoo-assertions";
import { isExpanded, variableText } from "./promptfoo-templates";
import { isBlank } from "./row-expect";

/** Each changes what is sent, or how the assertions make a verdict. So do all `options` but these few. */
const DECISIVE = /^(threshold|prompts|providers?|providerOutput|assertScoringFunction|__.*)$/;
const HARMLESS_OPTIONS = /^(disable(VarExpansion|DefaultAsserts|ConversationVar)|runSerially|repeat|provider)$/;

/** A row of its CSV, in which every column is a variable but those that start with two underscores. */
export function testInRow(row: JsonObject): JsonObject {
  const cells = Object.entries(row);
  const special = cells.filter(([column, cell]) => column.startsWith("__") && !isBlank(cell));
  return {
    ...Object.fromEntries(special.filter(([column]) => !/^__(expected|description|metadata|metric)/.test(column))),
    vars: Object.fromEntries(cells.filter(([column]) => !column.startsWith("__"))),
    assert: special.flatMap(([column, cell]) => (column.startsWith("__expected") ? assertionInCell(plain(cell)) : [])),
    description: row.__description ?? "",
  };
}

/** What a configuration adds to its tests. */
interface Setting {
  /** The variables that its prompts use. */
  names: readonly string[];
  /** What else keeps the test from being run as promptfoo would. */
  obstacles: readonly string[];
  hasSchema: boolean;
}

/** A test that would be sent or scored otherwise than in promptfoo keeps no check, and so is not run. */
export function promptfooTest(test: JsonObject, setting?: Setting): JsonObject {
  const { vars, assert, options, description: note, metadata: _metadata, ...rest } = test;
  const given = asObject(vars);
  const values = Object.values(given);
  if (!setting && values.some((value) => asText(value).startsWith("file://"))) fail({ code: "value-in-file" });
  const names = setting?.names ?? Object.keys(given).filter((name) => typeof given[name] === "string");
  const texts = names.map((name) => [name, variableText(name, given)] as const);
  const lists = setting
    ? []
    : Object.keys(given).filter((name) => isExpanded(given[name]!) && !BOOKKEEPING.includes(name));
  const obstacles = [
    ...Object.keys(rest).filter((key) => DECISIVE.test(key)),
    ...Object.keys(asObject(options)).flatMap((key) => (HARMLESS_OPTIONS.test(key) ? [] : `options.${key}`)),
    ...[...lists, ...texts.flatMap(([name, text]) => (text === undefined ? name : []))].map((name) => `vars.${name}`),
    ...(setting?.obstacles ?? []),
  ];
  const { expect, leftOut } = checksOf(asList(assert), given, setting?.hasSchema ?? false);
  const lost = [...new Set([...obstacles, ...leftOut])];
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([key]) => !DECISIVE.test(key) && (!setting || key === "id"))),
    vars: { ...(!setting && given), ...Object.fromEntries(texts.map(([name, text]) => [name, text ?? `{{${name}}}`])) },
    ...(note && { note }),
    ...((assert !== undefined || lost.length > 0) && { expect: obstacles.length > 0 ? {} : expect }),
    ...(lost.length > 0 && { [LEFT_OUT]: lost.join(", ") }),
  };
}
