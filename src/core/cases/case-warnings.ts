// What is odd in a cases file that can still be run.
import { numberKey } from "../answers/number";
import { jsonText, plain, type Json } from "../base/json";
import type { Place, Problem } from "../base/problem";
import { wordCount } from "../base/text-match";
import { ANSWER } from "../checks/answer-check";
import { anyItem } from "../checks/json-paths";
import { keysOfCase } from "./answer-column";
import type { CaseRows, Row } from "./case-rows";
import { isAnswerName, LEFT_OUT } from "./column-names";
import { forbids, keyAsValue, type Columns, type Shapes } from "./columns";
import { copyWarnings } from "./copies";
import { isBlank } from "./row-expect";
import { turnsOf, type Case } from "./task";

const MOST_WARNINGS = 5;
const TOTAL = /^((grand )?totals?|total général|totaux|sum|somme)\s*:?$/i;

/** A quote that opens in one row and closes in a later one makes one cell of all between. Prose has commas of its own. */
function mergedRows(table: CaseRows, file: string): Problem[] {
  if (table.format !== "table" || table.delimiter === ",") return [];
  const looksMerged = (cell: Json) => {
    const lines = plain(cell).split("\n").slice(0, -1);
    return lines.length > 0 && lines.every((line) => line.includes(table.delimiter));
  };
  return table.rows.flatMap(({ line, values }) =>
    Object.values(values).some(looksMerged) ? [{ code: "merged-rows", at: { file, line } }] : [],
  );
}

export function leftOutWarning(rows: readonly Row[], skipped: number, file: string): Problem | null {
  const concerned = rows.filter(({ values }) => !isBlank(values[LEFT_OUT]));
  const names = [...new Set(concerned.flatMap(({ values }) => plain(values[LEFT_OUT] ?? "").split(", ")))];
  return concerned[0]
    ? { code: "left-out", names, cases: concerned.length, skipped, at: { file, line: concerned[0].line } }
    : null;
}

/** Past this, a reply that is right will hardly have the same words. */
const LONGEST_ANSWER = 12;

function longAnswers(cases: readonly Case[]): Problem[] {
  const isLong = (keys: string[]) => keys.every((key) => wordCount(key) > LONGEST_ANSWER && !numberKey(key));
  const long = cases.filter((each) => !each.isAnswerExact && keysOfCase(each).some(isLong));
  return long[0] ? [{ code: "long-answers", cases: long.length, words: LONGEST_ANSWER, at: long[0].at }] : [];
}

export function caseWarnings(
  table: CaseRows,
  cases: readonly Case[],
  columns: Columns,
  top: Place,
  { hasSchema, properties, paths }: Shapes,
): Problem[] {
  const fields = cases.flatMap((each) =>
    turnsOf(each).flatMap(({ expect }) =>
      Object.entries(expect.fields ?? {}).map(([field, value]) => ({ field, value, at: each.at })),
    ),
  );
  function isForbidden({ field, value }: (typeof fields)[number]): boolean {
    const schema = paths.get(anyItem(field)) ?? {};
    // Bare digits that stayed text are ambiguous, such as 1,234.
    const isAnswer = field === columns.answer && typeof value === "string" && /[^\d.,]/.test(value);
    return forbids(schema, value) && (!isAnswer || forbids(schema, keyAsValue(schema, value)));
  }
  const forbidden = fields
    .filter(isForbidden)
    .map(({ value, ...rest }): Problem => ({ code: "expected-forbidden", ...rest, value: jsonText(value) }));
  const isKnown = (field: string) =>
    properties.has(field) ||
    paths.has(anyItem(field)) ||
    (field === columns.answer && (properties.size === 1 || properties.has(ANSWER)));
  const strangers = [...new Set(fields.map(({ field }) => field))].filter(
    (field) => properties.size > 0 && !isKnown(field),
  );
  const last = cases.at(-1);
  const endsInTotal = table.format === "table" && last && TOTAL.test(last.input.trim());
  return [
    ...columns.unused.map((column): Problem => ({ code: "unused-column", column, at: top })),
    ...(endsInTotal ? [{ code: "total-row" as const, input: last.input, at: last.at }] : []),
    ...strangers.map((field): Problem => ({ code: "unknown-field", field, at: top })),
    ...(!hasSchema && columns.fields.length > 1 && columns.fields.some(isAnswerName)
      ? [{ code: "answer-not-alone" as const, columns: columns.fields, at: top }]
      : []),
    ...longAnswers(cases),
    ...copyWarnings(cases, MOST_WARNINGS),
    ...mergedRows(table, top.file).slice(0, MOST_WARNINGS),
    ...forbidden.slice(0, MOST_WARNINGS),
  ];
}
