import { expect, test } from "vitest";
import { previewRows, withAddedRows } from "../sheets/column-preview";
import { blankLab, withFile } from "../edits/edit";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";

const viewOf = ({ files, manifest }) => readLab(sourceOf(files), manifest);
const sheetOf = (header, row) => [header, ...[1, 2, 3].map((at) => row.replaceAll("#", at))].join("\n");
const expectedIn = (lab) => Object.values(viewOf(lab).cases.cases[0].expect.fields ?? {});
const labOf = (sheet, variant = "{ name: a }") => ({
  manifest: "l.lab.yaml",
  files: new Map([
    ["l.lab.yaml", `version: 1\ncases: c.csv\nvariants: [${variant}]\n`],
    ["c.csv", sheet],
  ]),
});

test.each([
  ["Ticket,Message", "T-#0,Hello #", []],
  ["message,customer_id,Date,Name", "Hello from Ada#,7#7,2026-01-0#,Ada#", []],
  ["ticket,message,kind", "T-#0,Hello #,spam", ["spam"]],
  ["review_id,message", "7#7,Hello #", []],
  ["message,intent_id", "Hello #,I7", ["I7"]],
  ["message,product_id,size", "Hello #,P#7,big", ["P17", "big"]],
  ["message,ticket", "About T-#0,T-#0", ["T-10"]],
  ["message,sender", "Hello #,staff", ["staff"]],
  ["message,date", "Due in # days,2026-01-0#", ["2026-01-01"]],
])("under %s, only an answer is expected, in a file and when it is dropped", (header, row, expected) => {
  const sheet = sheetOf(header, row);
  expect(expectedIn(labOf(sheet))).toEqual(expected);
  const blank = blankLab("New");
  const dropped = withAddedRows(blank, viewOf(blank), previewRows(viewOf(blank), "c.csv", sheet));
  expect(expectedIn(dropped)).toEqual(expected);
  expect(Object.keys(viewOf(dropped).cases.table.rows[0].values)).toHaveLength(header.split(",").length);
});

test("a record's number is the answer if its heading says so, or a tool could find it", () => {
  expect(expectedIn(labOf(sheetOf("message,expected_ticket", "Hello #,T-#0")))).toEqual(["T-10"]);
  const withTools = labOf(sheetOf("message,ticket", "Hello #,T-#0"), "{ name: a, tools: t.json }");
  expect(expectedIn(withFile(withTools, "t.json", "[]"))).toEqual(["T-10"]);
});

test("beside an answer, a record's column is said to be unscored", () => {
  const warningsOf = (header, row) => viewOf(labOf(sheetOf(header, row))).cases.warnings;
  expect(warningsOf("ticket,message,kind", "T-#0,Hello #,spam")).toMatchObject([
    { code: "record-column", column: "ticket" },
  ]);
  expect(warningsOf("ticket,message", "T-#0,Hello #")).toEqual([]);
});
