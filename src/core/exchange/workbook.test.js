import { readFileSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { workbookAsCsv } from "./workbook";
import { valueText } from "./workbook-cells";

async function rowsOf(name) {
  const bytes = readFileSync(new URL(`../../../tests/fixtures/workbooks/${name}.xlsx`, import.meta.url));
  return Papa.parse(await workbookAsCsv("a.xlsx", bytes), { skipEmptyLines: "greedy" }).data.slice(1);
}

// Written by openpyxl. Each row has a text, and beside it a number whose format makes it mean that text.
test.each(["1900", "1904", "iso"])("with %s dates, each cell is what its format means", async (system) => {
  const rows = await rowsOf(`formats-${system}`);
  expect(rows).toHaveLength(26);
  expect(rows.map(([, read]) => read)).toEqual(rows.map(([meant]) => meant));
});

test("a minute of any day is read as it was typed, from the fifteen digits that a sheet stores", () =>
  fc.assert(
    fc.property(fc.integer({ min: 61, max: 80_000 }), fc.integer({ min: 1, max: 1439 }), (day, minute) => {
      const typed = new Date(Date.UTC(1899, 11, 30 + day, 0, minute)).toISOString();
      const stored = (days) => Number((days + minute / 1440).toPrecision(15));
      expect(valueText(stored(day), "d/m/yy h:mm", false)).toBe(typed.slice(0, 19));
      expect(valueText(stored(0), "h:mm", false)).toBe(typed.slice(11, 16));
    }),
    { seed: 28, numRuns: 500 },
  ));

test.each([
  ["openpyxl", ["#UNCALCULATED!", "#N/A"]],
  ["xlsxwriter", ["#UNCALCULATED!", "#N/A"]],
  ["libreoffice", ["0", "#DIV/0!", ""]],
])("the formulas that %s saved give %j", async (program, cells) =>
  expect((await rowsOf(`formulas-${program}`)).map(([, cell]) => cell)).toEqual(cells),
);

test("a sheet formatted down to its last cell has only its filled rows", async () =>
  expect(await rowsOf("formatted-to-the-end")).toEqual([
    ["a", "b"],
    ["c", ""],
  ]));
