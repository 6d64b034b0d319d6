import fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf, never, scriptedTarget, SEEDED, services } from "../../../tests/support/core.js";
import { inTurn, says } from "../../../tests/support/mock-engine.js";
import { labFiles } from "../../../tests/support/own-task.js";
import { suggestCase } from "../drafts/suggest";
import { sourceOf } from "../files/files";
import { referencedFiles } from "../lab/discover";
import { readLab } from "../lab/read-lab";
import { BLANK_CASE, caseDraft, withCaseDraft } from "./case-draft";
import { previewRows, withAddedRows } from "../sheets/column-preview";
import { blankLab } from "./edit";
import { renameFile } from "./references";

const labOf = (...parts) => ({ manifest: "x.lab.yaml", files: filesOf(labFiles(...parts)) });
const viewOf = (lab) => readLab(sourceOf(lab.files), lab.manifest);
const edited = (lab, row, draft) => withCaseDraft(lab, viewOf(lab), row, draft);

const text = fc.constantFrom("plain", 'a "quote", a\nbreak; é', "[1]", "none", "12");
const checks = fc.record(
  {
    equals: text,
    contains: fc.array(text, { minLength: 1, maxLength: 2 }),
    number: fc.record({ value: fc.integer(), tolerance: fc.constantFrom(0, 0.5) }),
    maxWords: fc.nat(),
    tool: fc.constantFrom(null, "add"),
    rubric: text,
    fields: fc.constantFrom({ total: 1.5 }, { items: [{ name: "a" }], total: 2 }),
  },
  { requiredKeys: [] },
);
const drafts = fc.record({
  input: text,
  expect: checks,
  turns: fc.array(fc.record({ input: text, expect: checks }), { maxLength: 2 }),
});

test.each([
  [
    "full cases",
    [
      { input: "A", expect: { equals: "a" } },
      { input: "B", expect: { equals: "b" } },
    ],
  ],
  [
    "flat rows",
    [
      { message: "A", contains: "a" },
      { message: "B", contains: "b" },
    ],
  ],
  ["a table of answers", "Question;Answer\nA;a\nB;b\n"],
  ["a table of free fields", "input,kind\nA,a\nB,b\n"],
  ["a table with checks as JSON", 'input,expect\nA,"{""equals"":""a""}"\nB,"{""equals"":""b""}"\n'],
])("what the form writes into %s is read back, and the other case stays as it was", (_, rows) =>
  fc.assert(
    fc.property(fc.array(drafts, { minLength: 1, maxLength: 3 }), (steps) => {
      const start = labOf(rows);
      const { cases, problems } = viewOf(
        steps.reduce((lab, draft) => edited(lab, 1, { ...BLANK_CASE, ...draft }), start),
      ).cases;
      const { input, expect: expected, turns = [] } = cases[1] ?? {};
      expect([problems, { input, expect: expected, turns }]).toEqual([[], steps.at(-1)]);
      expect(cases[0].hash).toBe(viewOf(start).cases.cases[0].hash);
    }),
    { ...SEEDED, numRuns: 40 },
  ),
);

test.each([
  ["message\tanswer\nCapital of Peru?\tLima\n", {}],
  ["Capital of Peru?\tLima\n", {}],
  [
    "Question\tRéponse attendue\nCapital of Peru?\tLima\n",
    { expect: { fields: { Réponse: "Lima" } }, answerField: "Réponse" },
  ],
  ["question,capital\nCapital of Peru?,Lima\n", {}],
  ["context\tquestion\tanswer\nAn atlas\tCapital of Peru?\tLima\n", { vars: { context: "An atlas" } }],
])("rows pasted into a new lab keep their answer: %j", (pasted, more) => {
  const lab = blankLab("New");
  const { cases } = viewOf(withAddedRows(lab, viewOf(lab), previewRows(viewOf(lab), "", pasted))).cases;
  expect(cases).toMatchObject([
    { input: "Capital of Peru?", expect: { fields: { answer: "Lima" } }, answerField: "answer", ...more },
  ]);
});

test("the files that checks and marks are in travel with the lab, and follow a renaming", () => {
  const rows = [{ input: "A", expect: { script: "a.js" }, turns: [{ input: "B", expect: { script: "a.js" } }] }];
  const lab = labOf(
    rows,
    { checks: { script: "b.js" }, marks: "m.jsonl" },
    { "a.js": "", "b.js": "", "m.jsonl": "", "other.js": "" },
  );
  const renamed = ["a.js", "b.js", "m.jsonl"].reduce((next, path) => renameFile(next, path, `new/${path}`), lab);
  expect(viewOf(renamed).cases.problems).toEqual([]);
  expect([...referencedFiles(sourceOf(renamed.files), lab.manifest).files.keys()].toSorted()).toEqual([
    "c.jsonl",
    "new/a.js",
    "new/b.js",
    "new/m.jsonl",
    "x.lab.yaml",
  ]);
});

test("a suggested case is model-labelled and not scored until it is confirmed, and a copy is dropped", async () => {
  const lab = labOf("input,answer,check.maxWords\nCapital of Peru?,Lima,9\n");
  const written = (input, answer) => says({ input, expect: { fields: { answer } } });
  const target = scriptedTarget(inTurn(written("capital of peru?", "Lima"), written("Capital of Chad?", "Lagos")));
  const asking = { ...services, signal: never, view: viewOf(lab), target };
  const models = [caseDraft(viewOf(lab), 0)];
  expect(await suggestCase(asking, models, 0)).toBeNull();
  const pending = edited(lab, 1, await suggestCase(asking, models, 1));
  expect(viewOf(pending).cases).toMatchObject({
    cases: [{ input: "Capital of Peru?" }],
    warnings: [{ code: "unconfirmed-cases", count: 1 }],
  });
  const draft = caseDraft(viewOf(pending), 1);
  expect(draft.labelledBy).toBe("scripted");
  const confirmed = edited(pending, 1, {
    ...draft,
    labelledBy: "",
    expect: { ...draft.expect, fields: { answer: "N'Djamena" } },
  });
  expect(viewOf(confirmed).cases.cases[1].expect).toEqual({ fields: { answer: "N'Djamena" }, maxWords: 9 });
});
