// Expected dates as spreadsheets save them, for fields whose schema asks for YYYY-MM-DD.
import { asList, asObject, own, plain, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { anyItem } from "../checks/json-paths";
import type { Row } from "./case-rows";
import { fieldIn } from "./column-names";
import type { Columns, Properties } from "./columns";

const MONTHS = [
  "jan",
  "f[eé][bv]",
  "mar",
  "a[pv]r",
  "ma[iy]",
  "jun|juin",
  "jul|juil",
  "aug|ao[uû]",
  "sep",
  "oct",
  "nov",
  "d[eé]c",
];
const DAY_MS = 86_400_000;
/** A spreadsheet counts days from here. */
const DAY_ZERO = Date.UTC(1899, 11, 30);

/** `order` is set where the text shows it. Without one, `day` and `month` are the first two numbers. */
type Written = { year: number; month: number; day: number; order?: "given" };

function written(cell: string): Written | null {
  const text = cell
    .trim()
    .replace(/[ T](0?0:00(:00(\.0+)?)?Z?|12:00(:00)? ?AM)$/i, "")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")
    // Tuesday is "mardi", and must not be taken for March.
    .replace(/^mar(di|\.)? (?=\d+(er)? \p{L})/iu, "");
  const [a = NaN, b = NaN, c = NaN] = (text.match(/\d+/g) ?? []).map(Number);
  const yearOf = (year: number) => (year >= 100 ? year : year + (year < 50 ? 2000 : 1900));
  if (/^\d{4}[-/.]\d\d?[-/.]\d\d?$/.test(text)) return { year: a, month: b, day: c, order: "given" };
  // Only those who put the day first write points.
  if (/^\d\d?[-/.]\d\d?[-/.](\d\d){1,2}$/.test(text))
    return { year: yearOf(c), month: b, day: a, ...(text.includes(".") && { order: "given" }) };
  if (/^\d{5}$/.test(text)) return written(new Date(DAY_ZERO + a * DAY_MS).toISOString().slice(0, 10));
  const month = MONTHS.findLastIndex((name) => new RegExp(`(?<!\\p{L})(${name})`, "iu").test(text)) + 1;
  return month > 0 && b >= 0 && Number.isNaN(c)
    ? { year: a > 31 ? a : yearOf(b), month, day: a > 31 ? b : a, order: "given" }
    : null;
}

function iso(year: number, month: number, day: number): string | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : null;
}

const isDate = (schema: JsonObject = {}): boolean =>
  schema.format === "date" || asList(schema.anyOf).some((option) => isDate(asObject(option)));

/** The whole column says whether the day comes first. Where it does not, or says both, nothing is guessed. */
function withIsoColumn(rows: readonly Row[], column: string, file: string): Row[] {
  const cells = rows.map(({ line, values }) => {
    const value = plain(own(values, column) ?? "");
    return { value, at: { file, line }, date: written(value) };
  });
  const open = cells.filter(({ date }) => date && !date.order && date.day !== date.month);
  const [dayFirst, monthFirst] = [open.find(({ date }) => date!.day > 12), open.find(({ date }) => date!.month > 12)];
  const unclear = dayFirst && monthFirst ? monthFirst : !dayFirst && !monthFirst && open[0];
  if (unclear) fail({ code: "ambiguous-date", column, value: unclear.value, at: unclear.at });
  return rows.map((row, index) => {
    const { date, value, at } = cells[index]!;
    if (!date) return row;
    const day = monthFirst && !date.order ? iso(date.year, date.day, date.month) : iso(date.year, date.month, date.day);
    return { ...row, values: { ...row.values, [column]: day ?? fail({ code: "no-such-date", value, at }) } };
  });
}

export const withIsoDates = (rows: Row[], { fields, checks }: Columns, paths: Properties, file: string): Row[] =>
  [...fields, ...checks.filter(fieldIn)]
    .filter((column) => isDate(paths.get(anyItem(fieldIn(column) ?? column))))
    .reduce((next, column) => withIsoColumn(next, column, file), rows);
