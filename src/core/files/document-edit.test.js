// An edit changes what was edited, and no other byte.
import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { keepLineEnds } from "../base/text";
import { withCells, withColumnNames } from "../cases/case-cells";
import { parseCaseRows } from "../cases/case-files";
import { writeCaseRows } from "../cases/write-rows";
import { parseYamlFile } from "./document";
import { withValue } from "./document-edit";

const YAML = `# Week 3
version:    1
title: 'Mine'   # as I spell it
defaults: {schema: s.json,   repairs: 1}

variants:
    -   name: a    # first
        prompt: a.txt

    # the other
    -   {name: b}
parameters:
    # kept
    type: object
    title: x
`;

test.each([
  [["title"], "Yours", "'Mine' ", "Yours "],
  [["title"], "a\nb", "'Mine'   # as I spell it", "|-   # as I spell it\n  a\n  b"],
  [["lockCases"], true, "    title: x\n", "    title: x\nlockCases: true\n"],
  [["defaults", "repairs"], 2, "repairs: 1", "repairs: 2"],
  [["defaults", "schema"], undefined, "schema: s.json,   ", ""],
  [["variants", 0, "seed"], 7, "a.txt\n", "a.txt\n        seed: 7\n"],
  [["variants", 0, "prompt"], undefined, "        prompt: a.txt\n", ""],
  [["variants", 1, "model"], "x, y", "{name: b}", '{name: b, model: "x, y"}'],
  [["variants", 2], { name: "c" }, "{name: b}\n", "{name: b}\n    - { name: c }\n"],
  [["variants", 1], undefined, "    -   {name: b}\n", ""],
  [["parameters"], { type: "object", title: "y" }, "title: x", "title: y"],
])("YAML: %j becomes %j", (path, value, old, written) => {
  for (const eol of ["\n", "\r\n"]) {
    const edited = withValue("x.yaml", YAML.replaceAll("\n", eol), path, value);
    expect(edited).toBe(YAML.replace(old, written).replaceAll("\n", eol));
  }
});

test("any value set anywhere in YAML reads back, and the rest means the same", () => {
  const before = parseYamlFile("x.yaml", YAML).value;
  const paths = [
    ["title"],
    ["extra"],
    ["defaults", "repairs"],
    ["variants", 0, "prompt"],
    ["variants", 1, "x"],
    ["parameters"],
  ];
  const value = fc.oneof(
    fc.string(),
    fc.integer(),
    fc.dictionary(fc.constantFrom("type", "a b"), fc.array(fc.string())),
  );
  fc.assert(
    fc.property(fc.constantFrom(...paths), value, (path, given) => {
      const expected = structuredClone(before);
      path.slice(0, -1).reduce((part, key) => part[key], expected)[path.at(-1)] = structuredClone(given);
      expect(parseYamlFile("x.yaml", withValue("x.yaml", YAML, path, given)).value).toEqual(expected);
    }),
    SEEDED,
  );
});

test("JSON keeps its layout", () => {
  const text = '[\r\n\t{"name":"a",  "description":"old"}\r\n]';
  expect(withValue("t.json", text, [0, "description"], "new")).toBe(text.replace("old", "new"));
});

test.each([
  ["c.csv", 'Week 3\r\n\r\n"input"; equals ;\r\n"a";"1";\r\n\r\nb;old;\n"c";3;'],
  ["c.csv", '"input","equals"\n"a","1"\n"b, ""c""","old"\n'],
  ["c.csv", "```csv\ninput,equals\na,1\nb,old\n```\n"],
  ["c.jsonl", '\r\n{"input": "a", "n": 1.0}\r\n\r\n{"input":  "b", "equals": "old", "n": 12345678901234567890}\r\n'],
  ["c.jsonl", '{\n  "input": "a"\n}\n{\n  "input": "b",\n  "equals": "old"\n}'],
  ["c.json", '[ {"input": "a {"},\r\n    {"input": "b", "equals": "old"} ]'],
])("editing a cell of %s changes only that cell %#", (file, text) => {
  const table = parseCaseRows(file, text);
  expect(table.rows.every(({ values }) => /^[abc]/.test(values.input))).toBe(true);
  const edited = withCells(table, [{ row: 1, path: ["equals"], text: "new" }], ["input"], {
    paths: new Map(),
    variables: [],
  });
  expect(writeCaseRows(edited)).toBe(text.replace("old", "new"));
});

test("rows and columns are added, renamed and removed in the file's own style", () => {
  const table = parseCaseRows("c.csv", 'input;label\r\n"a";x\r\nb;y\r\n');
  const added = withCells(table, [{ row: 2, path: ["note"], text: "n" }], ["input"], {
    paths: new Map(),
    variables: [],
  });
  expect(writeCaseRows(added)).toBe('input;label;note\r\n"a";x;\r\nb;y;\r\n;;n\r\n');
  expect(writeCaseRows(withColumnNames(table, new Map([["label", "equals"]])))).toBe(
    'input;equals\r\n"a";x\r\nb;y\r\n',
  );
  const array = parseCaseRows("c.json", '[\n  {"input": "a"},\n  {"input": "b"}\n]');
  expect(writeCaseRows({ ...array, rows: [array.rows[1], { values: {} }] })).toBe('[\n  {"input": "b"},\n  {}\n]');
});

test("lines that an editor did not change keep their own ends", () =>
  expect(keepLineEnds("a\r\nb\nc\r\nd\ne", "a\nb\nC\nd\ne")).toBe("a\r\nb\nC\nd\ne"));

test("the last item of compact JSON can be removed", () =>
  expect(JSON.parse(withValue("t.json", '[{"a":1},{"b":2}]', [1], undefined))).toEqual([{ a: 1 }]));

test("an anchored value is edited or removed in its one place, and comments in lists and after keys stay", () => {
  const meaning = (...edit) => parseYamlFile("x.yaml", withValue("x.yaml", "- &p { a: 1 }\n- *p\n", ...edit)).value;
  expect([meaning([0], { b: 2 }), meaning([0], undefined), meaning([1, "a"], 3)]).toEqual([
    [{ b: 2 }, { a: 1 }],
    [{ a: 1 }],
    [{ a: 1 }, { a: 3 }],
  ]);
  expect(withValue("x.yaml", "a:\n  - b # one\n  - c\n", ["a"], ["b", "d", "e"])).toBe(
    "a:\n  - b # one\n  - d\n  - e\n",
  );
  expect(withValue("x.yaml", "a: # why\n  old\n", ["a"], "new")).toContain("# why");
});

test("the first row of a table follows its header's style", () => {
  const table = withCells(
    parseCaseRows("c.csv", '"input";equals\r\n'),
    [{ row: 0, path: ["input"], text: "a" }],
    ["input"],
    { paths: new Map(), variables: [] },
  );
  expect(writeCaseRows(table)).toBe('"input";equals\r\na;\r\n');
});
