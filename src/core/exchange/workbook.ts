// An Excel workbook as CSV, which is what a lab holds of it. Loaded only when there is one.
import { readXlsx, type Cell, type CellValue } from "hucre";
import Papa from "papaparse";
import { fail, ProblemError } from "../base/problem";
import { UNCALCULATED } from "../cases/cell-values";
import { columnNamer, INPUT_NAMES, NO_OWN_NAMES } from "../cases/column-names";
import { checkFileSize } from "../files/files";
import { valueText } from "./workbook-cells";
import { filledPart } from "./workbook-parts";

async function readSheets(bytes: Uint8Array): Promise<{ name: string; rows: string[][] }[]> {
  const { zip, isUncalculated } = await filledPart(bytes);
  const { dateSystem } = await readXlsx(zip, { sheets: () => false });
  // Counted from 1904, every date gives its stored number back. The year 1900 has a day that never was.
  const { sheets } = await readXlsx(zip, { readStyles: true, dateSystem: "1904" });
  function cellText(value: CellValue, { formula, style }: Partial<Cell> = {}): string {
    if (formula !== undefined && (value === null || (isUncalculated && value === 0))) return UNCALCULATED;
    return valueText(value, style?.numFmt ?? "", dateSystem === "1904");
  }
  return sheets.map(({ name, rows, cells }) => {
    const texts = rows.map((row, y) => row.map((value, x) => cellText(value, cells?.get(`${y},${x}`))));
    return { name, rows: texts.slice(0, texts.findLastIndex((row) => row.some(Boolean)) + 1) };
  });
}

/** Of several sheets, the one that has a column for the input. */
export async function workbookAsCsv(path: string, bytes: Uint8Array): Promise<string> {
  const sheets = await readSheets(bytes).catch((error: unknown) =>
    fail(error instanceof ProblemError ? error.problem : { code: "bad-workbook", path }),
  );
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const nameOf = columnNamer(NO_OWN_NAMES);
  const headed = filled.filter(({ rows }) =>
    rows.slice(0, 10).some((row) => row.some((cell) => INPUT_NAMES.includes(nameOf(cell.trim())))),
  );
  const candidates = headed.length > 0 ? headed : filled;
  if (candidates.length > 1) fail({ code: "several-sheets", path, sheets: candidates.map(({ name }) => name) });
  const text = `${Papa.unparse(candidates[0]?.rows ?? [], { newline: "\n", quotes: (cell: string) => /[;\t]/.test(cell) })}\n`;
  checkFileSize(path, text.length);
  return text;
}
