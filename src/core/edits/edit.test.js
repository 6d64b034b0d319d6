import fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf, SEEDED, TRIAGE } from "../../../tests/support/core.js";
import { attempt } from "../base/problem";
import { cellColumns, cellText, withCells } from "../cases/case-cells";
import { parseCaseRows } from "../cases/case-files";
import { shapesOf } from "../cases/columns";
import { writeCaseRows } from "../cases/write-rows";
import { sourceOf } from "../files/files";
import { manifestOf } from "../lab/lab-files";
import { readVariant } from "../lab/variant";
import { addVariant, blankLab, setVariantKey, withFile } from "./edit";
import { editVariant } from "./edit-variant";
import { removeVariant, renameFile, renameVariant } from "./references";

const labWith = (toolsFile) => ({
  manifest: "x.lab.yaml",
  files: filesOf({
    "x.lab.yaml": `# Mine.\nversion: 1\ndefaults: { prompt: p.txt, tools: ${toolsFile}, repairs: 1 }\nvariants:\n  - { name: a } # first\n  - name: b\n`,
    "p.txt": "Shared.",
    "t.yaml": "# Tools.\n- name: add\n  description: Adds. # why\n  run: add.js\n",
    "t.json": [{ type: "function", function: { name: "add", description: "Adds." }, run: "add.js" }],
    "add.js": "export default () => 1",
  }),
});
const LAB = labWith("t.yaml");
const variantsOf = (lab) => manifestOf(lab).variants.map((spec) => readVariant(sourceOf(lab.files), spec, {}).variant);
const change = (lab, what, forAll = false) => editVariant(lab, "a", what, () => forAll);

test.each([
  { type: "file", key: "prompt", text: "Mine." },
  { type: "tool-key", tool: 0, key: "description", value: "Better." },
  { type: "tool-parameters", tool: 0, text: '{"type": "object", "required": ["a"]}' },
  { type: "tool-script", tool: 0, text: "export default () => 2" },
  { type: "tool-runner", tool: 0, kind: "result" },
  { type: "add-tool", name: "new_tool" },
  { type: "remove-tool", tool: 0 },
])("$type changes one variant and says who shared the file, or changes all when told to", (what) => {
  const [a, b] = variantsOf(LAB);
  const own = change(LAB, what);
  expect(own.sharedWith).toEqual(["b"]);
  expect(variantsOf(own.lab)[0]).not.toEqual(a);
  expect(variantsOf(own.lab)[1]).toEqual(b);
  const [allA, allB] = variantsOf(change(LAB, what, true).lab);
  expect(allA).not.toEqual(a);
  expect(allB).toEqual({ ...allA, name: "b" });
});

test("any description survives in YAML and in JSON, and comments stay", () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom("\n", " ", "\t", "#", ": ", '"', "'", "|", "- ", "\r\n", "007"),
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
  });
  fc.assert(
    fc.property(fc.constantFrom("t.yaml", "t.json"), text, (file, value) => {
      const described = change(labWith(file), { type: "tool-key", tool: 0, key: "description", value }, true).lab;
      const { lab } = change(described, { type: "tool-key", tool: 0, key: "confirm", value: true }, true);
      expect(variantsOf(lab)[0].tools[0]).toMatchObject({ description: value, runner: { kind: "script" } });
      expect(lab.files.get("t.yaml")).toMatch(/# Tools\.[^]*# why/);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("half-typed parameters are kept, and keep the variant from running", () => {
  const { lab } = change(LAB, { type: "tool-parameters", tool: 0, text: '{"type": "obj' }, true);
  expect(lab.files.get("t.yaml")).toContain('{"type": "obj');
  expect(attempt(() => variantsOf(lab)).problem).toMatchObject({ code: "json-syntax", at: { file: "t.yaml" } });
});

test("a script comes back when its tool is switched to fixed text and back", () => {
  const added = change(blankLabWithA(), { type: "add-tool", name: "new_tool" }).lab;
  const steps = [
    { type: "tool-script", tool: 0, text: "// mine" },
    { type: "tool-runner", tool: 0, kind: "result" },
    { type: "tool-runner", tool: 0, kind: "script" },
  ];
  expect(variantsOf(steps.reduce((lab, what) => change(lab, what).lab, added))[0].tools[0].runner.source).toBe(
    "// mine",
  );
});

function blankLabWithA() {
  return renameVariant(blankLab('A "title": odd'), "first", "a");
}

test("adding then removing a variant leaves the lab as it was", () => {
  const { lab, name } = addVariant(LAB, "a", "b", false);
  expect(name).toBe("b-2");
  expect(variantsOf(lab)[2]).toEqual({ ...variantsOf(LAB)[0], name });
  expect(removeVariant(lab, name)).toEqual(LAB);
});

test("a renamed file is followed by the manifest and the tools", () => {
  const lab = renameFile(renameFile(LAB, "p.txt", "prompts/q.txt"), "add.js", "sum.js");
  expect(variantsOf(lab)[1]).toMatchObject({ prompt: "Shared.", tools: [{ runner: { file: "sum.js" } }] });
});

test("the description that is edited is the one that the model reads", () => {
  const overlaid = setVariantKey(withFile(LAB, "d.yaml", "add: { description: Over. }"), "a", "describe", "d.yaml");
  const { lab } = change(overlaid, { type: "tool-key", tool: 0, key: "description", value: "Edited." });
  expect(variantsOf(lab).map(({ tools }) => tools[0].description)).toEqual(["Edited.", "Adds."]);
});

test("a setting is written only where it differs from the default", () => {
  const changed = setVariantKey(LAB, "a", "repairs", 0);
  expect(variantsOf(changed).map(({ settings }) => settings.repairs)).toEqual([0, 1]);
  expect(setVariantKey(changed, "a", "repairs", 1)).toEqual(LAB);
  expect(manifestOf(renameVariant(LAB, "a", "007")).variants[0].name).toBe("007");
});

test("editing a cell types it by the schema, and leaves the other lines as they were written", () => {
  const table = parseCaseRows(
    "c.jsonl",
    '{ "input": "a",   "x": 1.0 }\n{"input":"b","expect":{"tool":null,"fields":{"code":"1"}}}\n',
  );
  expect(cellColumns(table)).toEqual([["input"], ["x"], ["expect", "tool"], ["expect", "fields", "code"]]);
  expect(cellText(table.rows[1].values, ["expect", "tool"])).toBe("none");
  const edits = [
    { row: 1, path: ["expect", "fields", "code"], text: "42" },
    { row: 1, path: ["expect", "tool"], text: "" },
    { row: 2, path: ["count"], text: "42" },
  ];
  expect(writeCaseRows(withCells(table, edits, ["input"], { ...shapesOf([TRIAGE]), variables: [] }))).toBe(
    '{ "input": "a",   "x": 1.0 }\n{"input":"b","expect":{"fields":{"code":"42"}}}\n{"input":"","count":42}\n',
  );
});
