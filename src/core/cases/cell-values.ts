// Cells as spreadsheets save them: numbers with a country's separators, and formulas that gave no value.
import { asNumber, asText, own } from "../base/json";
import { numbersIn } from "../base/numbers";
import { fail, type Problem } from "../base/problem";
import { anyItem } from "../checks/json-paths";
import type { CaseRows, Row } from "./case-rows";
import { checkIn, fieldIn } from "./column-names";
import { hasNumbers, typesOf, type Columns, type Properties } from "./columns";

/** Stands in a workbook's text for a formula that no spreadsheet has worked out. */
export const UNCALCULATED = "#UNCALCULATED!";
/** Excel's in English and in French, Google Sheets' and LibreOffice's. */
const ERROR = /^#(N\/A|(NAME|NOM)\?|(DIV\/0|VALUE|VALEUR|REF|NUM|NOMBRE|NULL?|SPILL|CALC|ERROR)!)$|^Err\s?:5\d\d$/;

/** One number, with its sign, its currency or its unit. */
const QUANTITY = /^([-−+$€£¥\s]*)(\d(?:[\d.,'’\s]*\d)?)(\s*[%€$£°\p{L}][\p{L}/²³]{0,7})?$/u;
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** The decimal mark that these digits can only have. */
function markShown(digits: string): "," | "." | undefined {
  if (EITHER.test(digits)) return undefined;
  if (/^([\d'’\s]+|\d{1,3}(\.\d{3})+),\d+$|^[1-9]\d{0,2}(\.\d{3}){2,}$/.test(digits)) return ",";
  return /^([\d'’\s]+|\d{1,3}(,\d{3})+)\.\d+$|^[1-9]\d{0,2}(,\d{3}){2,}$/.test(digits) ? "." : undefined;
}

/** A field of numbers holds what the sheet stores for 15% and for 007. */
function storedNumber(cell: string): string {
  const percent = cell.endsWith("%") ? asNumber(numbersIn(cell)[0]?.value) : null;
  return percent === null ? cell.replace(/^0+(?=\d+$)/, "") : String(Number((percent / 100).toPrecision(15)));
}

/**
 * The whole column says whether `1.200` is over a thousand. `unclear` is the first such cell where the column says both,
 * or where it says nothing, and the cell or the table's semicolons make the English reading doubtful.
 */
function withPoints(cells: string[], isNumber: boolean, delimiter?: string) {
  const parts = cells.map((cell) => QUANTITY.exec(cell)?.slice(1) ?? []);
  const [mark, otherMark] = new Set(parts.flatMap(([, digits = ""]) => markShown(digits) ?? []));
  const open = parts.findIndex(([, digits = ""]) => EITHER.test(digits));
  const isDoubtful = ([, digits = ""]: string[]) =>
    EITHER.test(digits) &&
    (digits.includes(".") ? delimiter === ";" || digits.endsWith("0") : delimiter === ";" && !isNumber);
  const unclear = otherMark ? open : mark ? -1 : parts.findIndex(isDoubtful);
  // Other columns are read well as they are, and their cases must stay the same.
  const isRewritten = open !== -1 && (mark === "," || (mark === "." && isNumber));
  const texts = parts.map(([sign, digits, unit = ""], row) =>
    isRewritten && digits && (EITHER.test(digits) || markShown(digits))
      ? sign + digits.replaceAll(mark === "," ? "." : ",", "").replace(",", ".") + unit
      : cells[row]!,
  );
  return { texts, unclear, isMixed: otherMark !== undefined };
}

interface CellContext {
  /** The columns that are scored, and those that are sent, under the format's names. */
  expected: readonly string[];
  sent: readonly (string | null)[];
  nameOf?: (column: string) => string;
  paths: Properties;
  /** Missing for rows that are not in a file yet. */
  file?: string;
  /** Missing for rows that are no table's. */
  delimiter?: string;
}

export const cellRoles = (table: CaseRows, { input, checks, fields }: Columns, variables: readonly string[]) => ({
  expected: [...checks, ...fields],
  sent: [input, ...variables],
  delimiter: table.format === "table" ? table.delimiter : undefined,
});

export function withPlainCells(given: readonly Row[], context: CellContext): { rows: Row[]; doubts: Problem[] } {
  const { expected, sent, nameOf = (column) => column, paths, file, delimiter } = context;
  const rows = given.map((row) => ({ ...row, values: { ...row.values } }));
  const doubts: Problem[] = [];
  for (const column of new Set(rows.flatMap(({ values }) => Object.keys(values)))) {
    const [name, cells] = [nameOf(column), rows.map(({ values }) => asText(own(values, column)).trim())];
    const about = (row: number) => ({
      column: name,
      value: cells[row]!,
      at: file ? { file, line: rows[row]!.line } : undefined,
    });
    const failed = cells.findIndex((cell) => cell === UNCALCULATED || ERROR.test(cell));
    if (failed !== -1 && delimiter && [...expected, ...sent].includes(name))
      fail({ code: "formula-error", row: failed + 1, ...about(failed) });
    const [check, types] = [checkIn(name), typesOf(paths.get(anyItem(fieldIn(name) ?? name)) ?? {})];
    const isNumber = !check && hasNumbers(types);
    // A check on the text, or a field of texts, is to find the cell as it is spelt.
    if (!expected.includes(name) || (check ? !["number", "answer"].includes(check) : types.length > 0 && !isNumber))
      continue;
    const { texts, unclear, isMixed } = withPoints(cells, isNumber, delimiter);
    if (unclear !== -1 && isMixed) fail({ code: "ambiguous-number", ...about(unclear) });
    if (unclear !== -1) doubts.push({ code: "ambiguous-number", ...about(unclear) });
    for (const [row, text] of texts.entries()) {
      const isStored = isNumber && !types.includes("string") && QUANTITY.test(text);
      const plain = isStored ? storedNumber(text) : check === "number" ? text.replace(/\s*%$/, "") : text;
      if (plain !== cells[row]) rows[row]!.values[column] = plain;
    }
  }
  return { rows, doubts };
}
