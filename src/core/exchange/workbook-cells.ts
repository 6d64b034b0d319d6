// A cell of a workbook as text: what the sheet shows, where the stored number would mean something else.
import { dateToSerial, type CellValue } from "hucre";
import { format, getFormatDateInfo, getFormatInfo, isDateFormat, isValidFormat, parseValue } from "numfmt";

const DAYS_TO_1904 = 1462;
const ISO = /^(\d{4}-\d\d-\d\d)?T?(\d\d:\d\d:[\d.]+Z?)?$/;

/** A sheet shows fifteen digits, and stores a float's noise after them. */
const digits = (value: number): string => String(Number(value.toPrecision(15)));

const shown = (pattern: string, value: number): string => format(pattern, value, { throws: false }).trim();

function timeText(days: number, pattern: string): string {
  // These stand for the reader's own clock, whatever follows them.
  const meant = /\[\$-(F400|x-systime)\]/i.test(pattern) ? "hh:mm:ss" : pattern.replace(/^h:(?!.*AM)/i, "hh:");
  return (days < 0 ? "-" : "") + shown(meant, Math.abs(days));
}

function dateText(days: number, pattern: string, is1904: boolean): string {
  const { year, month, day, hours } = getFormatDateInfo(pattern);
  const parts = [year, month, day].filter(Boolean).length;
  if (parts === 0) return timeText(days, pattern);
  const date = days + (is1904 ? DAYS_TO_1904 : 0);
  // A weekday, a month or a year alone.
  if (parts === 1) return shown(pattern, date);
  return shown(hours ? 'yyyy-mm-dd"T"hh:mm:ss' : "yyyy-mm-dd", date).replace("T00:00:00", "");
}

/** 007, INV-0042 or a telephone number: its format pads it with zeros, or parts digits that are no thousands. */
function isCode(pattern: string): boolean {
  const { type, maxDecimals } = getFormatInfo(pattern);
  const bare = pattern.replace(/"[^"]*"|\[[^\]]*\]|\\./g, "-");
  return type === "number" && maxDecimals === 0 && /0[0#]|[0#][ ()-]+(?!##0)[0#]/.test(bare);
}

/** No digit is rounded away. */
function numberText(value: number, pattern: string, is1904: boolean): string {
  // The standard misspells this built-in format.
  if (isDateFormat(pattern)) return dateText(value, pattern.replace("mmss.0", "mm:ss.0"), is1904);
  if (getFormatInfo(pattern).isPercent) return `${digits(value * 100)}%`;
  return Number.isSafeInteger(value) && isCode(pattern) ? shown(pattern, value) : digits(value);
}

/** A `Date` is one that was counted from 1904, whatever the workbook's own system. */
export function valueText(value: CellValue, pattern: string, is1904: boolean): string {
  if (value instanceof Date) {
    const days = dateToSerial(value, true);
    // The built-in formats of East Asia come with no pattern, and some programs write patterns of their own.
    const isKnown = pattern !== "" && isValidFormat(pattern);
    return numberText(days, isKnown ? pattern : days < 1 ? "hh:mm:ss" : "yyyy-mm-dd", is1904);
  }
  if (typeof value === "number") return numberText(value, pattern || "General", is1904);
  // A strict workbook stores its dates and times as ISO text.
  const isIso = typeof value === "string" && ISO.test(value) && isDateFormat(pattern);
  const days = isIso ? parseValue(value.replace("T", " ").replace("Z", ""))?.value : undefined;
  return typeof days === "number" ? numberText(days, pattern, false) : String(value ?? "");
}
