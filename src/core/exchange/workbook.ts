// An Excel workbook as CSV, which is what a lab holds of it. Loaded only when there is one.
import Papa from "papaparse";
import readWorkbook from "read-excel-file/universal";
import { fail, ProblemError } from "../base/problem";
import { columnNamer, INPUT_NAMES, NO_OWN_NAMES } from "../cases/column-names";
import { checkFileSize, checkLabSize } from "../files/files";
import { unpackedSize } from "./zip-size";

function cellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00.000Z$|\.000Z$/, "");
  // A sheet shows fifteen digits, and stores a float's noise after them.
  if (typeof cell === "number") return String(Number(cell.toPrecision(15)));
  return typeof cell === "string" || typeof cell === "boolean" ? String(cell) : "";
}

/** Of several sheets, the one that has a column for the input. */
export async function workbookAsCsv(path: string, bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const unreadable = (error: unknown) =>
    fail(error instanceof ProblemError ? error.problem : { code: "bad-workbook", path });
  const blob = new Blob([bytes]);
  checkLabSize((await unpackedSize(bytes).catch(unreadable)) / MARKUP_RATIO);
  const sheets = await readWorkbook(blob, { trim: false }).catch(unreadable);
  const filled = sheets
    .map(({ sheet, data }) => ({ sheet, rows: data.map((row) => row.map(cellText)) }))
    .filter(({ rows }) => rows.flat().some(Boolean));
  const nameOf = columnNamer(NO_OWN_NAMES);
  const headed = filled.filter(({ rows }) =>
    rows.slice(0, 10).some((row) => row.some((cell) => INPUT_NAMES.includes(nameOf(cell.trim())))),
  );
  const candidates = headed.length > 0 ? headed : filled;
  if (candidates.length > 1) fail({ code: "several-sheets", path, sheets: candidates.map(({ sheet }) => sheet) });
  const text = `${Papa.unparse(candidates[0]?.rows ?? [], { newline: "\n", quotes: (cell: string) => /[;\t]/.test(cell) })}\n`;
  checkFileSize(path, text.length);
  return text;
}

/** How much larger than its text a sheet's XML may be. */
const MARKUP_RATIO = 4;
