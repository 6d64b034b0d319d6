import { expect, test } from "vitest";
import { filesOf, never, scriptedTarget, services, tool } from "../../../tests/support/core.js";
import { says } from "../../../tests/support/mock-engine.js";
import { filledChecks, withCaseDraft } from "../edits/case-draft";
import { confirmations, withCaseCells } from "../edits/edit-cases";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";
import { suggestForTool } from "./suggest-for-tool";

const LEND = tool(
  "borrow_book",
  { title: { type: "string" }, days: { type: "integer", maximum: 30 } },
  { kind: "manual" },
  { original: "lend" },
);
const LAB = { manifest: "x.lab.yaml", files: filesOf({ "x.lab.yaml": { version: 1, variants: [{ name: "a" }] } }) };
const viewOf = ({ files, manifest }) => readLab(sourceOf(files), manifest);
const suggested = (subject, written, lab = LAB) =>
  suggestForTool(
    { ...services, signal: never, view: viewOf(lab), target: scriptedTarget(() => says(written)) },
    subject,
    "en",
    0,
  );

test.each([
  ["May I have Dune for 7 days?", 7, { title: "Dune", days: 7 }],
  ["May I have Dune for 17 days?", 7, { title: "Dune" }],
  ["May I have Dune for 90 days?", 90, { title: "Dune" }],
  ["May I have dune for a week?", 7, undefined],
])("%s expects only the values that it states and the schema allows", async (message, days, args) => {
  const { expect: checks } = await suggested(LEND, { values: { title: "Dune", days }, message });
  expect(filledChecks(checks)).toEqual({ tool: "lend", args });
});

test.each([
  "",
  "May I have [title] today?",
  "Borrow book, please",
  "Call borrow_book for me now",
  "The borrow_book tool.",
])("%j is no case", async (message) =>
  expect(await suggested(LEND, { values: { title: "Dune", days: 7 }, message })).toBeNull(),
);

test("a lab with no cases file gets cases, each once, which count when they are confirmed", async () => {
  let lab = LAB;
  for (const message of ["Thank you!", "thank you", "What is a sonnet?"]) {
    const draft = await suggested(null, { message, values: {} }, lab);
    if (draft) lab = withCaseDraft(lab, viewOf(lab), viewOf(lab).cases.table.rows.length, draft);
  }
  const view = viewOf(lab);
  expect(view.cases.cases).toEqual([]);
  const confirmed = withCaseCells(lab, view, confirmations(view.cases));
  expect(
    confirmed.files
      .get("cases.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { input: "Thank you!", expect: { tool: null } },
    { input: "What is a sonnet?", expect: { tool: null } },
  ]);
});
