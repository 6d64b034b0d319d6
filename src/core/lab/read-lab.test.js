import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../tests/support/command.js";
import { load, problemOf, SEEDED, TRIAGE } from "../../../tests/support/core.js";
import { hash } from "../base/text";
import { parseCaseRows } from "../cases/case-files";
import { writeCaseRows } from "../cases/write-rows";

const manifest = (variants, top = "") =>
  `version: 1\ncases: cases.jsonl\n${top}variants:\n${variants.map((line) => `  - ${line}\n`).join("")}`;
const BASE = {
  "x.lab.yaml": manifest(["{ name: a, schema: s.json }"]),
  "s.json": TRIAGE,
  "cases.jsonl": jsonLines({ input: "Hi", category: "outage" }),
};

test("a variant's key replaces the default, and null unsets it", async () => {
  const text = manifest(
    ["{ name: a }", "{ name: b, prompt: null, repairs: 0, x-mine: 1 }"],
    "defaults: { prompt: ./p.txt, repairs: 2, schema: s.json }\n",
  );
  const { variants } = await load({ ...BASE, "x.lab.yaml": text, "p.txt": "Be brief.\n" });
  expect(variants.map(({ prompt, settings }) => [prompt, settings.repairs, settings.maxSteps])).toEqual([
    ["Be brief.\n", 2, 5],
    ["", 0, 5],
  ]);
});

test("tools are read in all three spellings, and `describe` is laid over them", async () => {
  const parameters = { type: "object", properties: { q: { type: "string" } } };
  const { variants } = await load({
    ...BASE,
    "x.lab.yaml": manifest(["{ name: a, schema: s.json, tools: t.json, describe: d.yaml }"]),
    "t.json": [
      { name: "plain", parameters, result: "" },
      { type: "function", function: { name: "wrapped", parameters }, run: "w.js" },
      { name: "mcp", inputSchema: parameters },
      { name: "gone" },
    ],
    "w.js": "export default () => 1",
    "d.yaml": "gone: { hidden: true }\nmcp: { description: Better., parameters: { q: The query } }",
  });
  expect(variants[0].tools).toMatchObject([
    { name: "plain", parameters, runner: { kind: "result" } },
    { name: "wrapped", parameters, runner: { kind: "script" } },
    {
      name: "mcp",
      description: "Better.",
      parameters: { properties: { q: { description: "The query" } } },
      runner: { kind: "manual" },
    },
  ]);
});

const withVariant = (keys, files) => ({ "x.lab.yaml": manifest([`{ name: a, ${keys} }`]), ...files });
const withRows = (...rows) => ({ "cases.jsonl": jsonLines(...rows) });
const CALL = { role: "assistant", tool_calls: [{ id: "1", function: { name: "add", arguments: "{}" } }] };

test.each([
  ["yaml-syntax", "x.lab.yaml", 2, { "x.lab.yaml": "version: 1\nversion: 1\n" }],
  ["wrong-kind", "x.lab.yaml", 1, { "x.lab.yaml": "" }],
  ["newer-version", "x.lab.yaml", 1, { "x.lab.yaml": "version: 2\nnovelty: 1\n" }],
  ["unknown-key", "x.lab.yaml", 4, withVariant("promt: p.txt")],
  ["wrong-kind", "x.lab.yaml", 4, withVariant("repairs: -1")],
  ["file-missing", "x.lab.yaml", 4, withVariant("prompt: gone.txt")],
  ["path-escapes", "x.lab.yaml", 4, withVariant("prompt: a/../../p.txt")],
  ["path-private", "x.lab.yaml", 4, withVariant("prompt: .env")],
  ["engine-is-address", "x.lab.yaml", 4, withVariant('engine: "http://host:1"')],
  ["needs-schema", "x.lab.yaml", 4, withVariant("constrain: true")],
  ["unknown-server", "x.lab.yaml", 4, withVariant("servers: [files]")],
  [
    "exclusive-keys",
    "x.lab.yaml",
    4,
    withVariant("schema: s.json, constrain: true, grammar: g", { g: 'root ::= "a"' }),
  ],
  ["duplicate-name", "x.lab.yaml", 5, { "x.lab.yaml": manifest(["{ name: a }", "{ name: a }"]) }],
  [
    "too-many-variants",
    "x.lab.yaml",
    20,
    { "x.lab.yaml": manifest(Array.from({ length: 17 }, (_, n) => `{ name: v${n} }`)) },
  ],
  ["json-syntax", "s.json", 3, { "s.json": '{\n  "a": 1\n  "b": 2\n}' }],
  ["schema-invalid", "s.json", 4, { "s.json": { properties: { a: { type: "strng" } } } }],
  ["too-deep", "s.json", 1, { "s.json": "[".repeat(100_000) }],
  [
    "schema-invalid",
    "t.yaml",
    3,
    withVariant("tools: t.yaml", { "t.yaml": "- name: a\n  parameters:\n    required: yes\n" }),
  ],
  [
    "exclusive-keys",
    "t.yaml",
    2,
    withVariant("tools: t.yaml", { "t.yaml": "- name: a\n- { name: b, result: x, builtin: read_note }\n" }),
  ],
  ["unanswered-call", "e.json", 2, withVariant("examples: e.json", { "e.json": [CALL] })],
  [
    "orphan-result",
    "cases.jsonl",
    1,
    withRows({ input: "a", history: [{ role: "tool", tool_call_id: "9", content: "" }] }),
  ],
  ["wrong-kind", "cases.jsonl", 1, withRows({ input: "a", history: [{ role: "bot", content: "" }] })],
  ["json-syntax", "cases.jsonl", 3, { "cases.jsonl": '{"input": "a"}\n\n{"input": oops}\n' }],
  ["no-cases", "cases.jsonl", 1, { "cases.jsonl": "\n" }],
  ["several-inputs", "cases.jsonl", 1, withRows({ message: "a", question: "b" })],
  ["empty-input", "cases.jsonl", 2, withRows({ input: "a" }, { category: "outage" })],
  ["duplicate-name", "cases.jsonl", 2, withRows({ id: 1, input: "a" }, { id: "1", input: "b" })],
  ["unknown-key", "cases.jsonl", 1, withRows({ input: "a", expect: { contain: "x" } })],
  ["schema-invalid", "cases.jsonl", 1, withRows({ input: "a", expect: { replySchema: { type: 3 } } })],
  ["too-many-cases", "cases.jsonl", 50_001, { "cases.jsonl": '{"input":"a"}\n'.repeat(50_001) }],
])("%s is reported at %s:%i", async (code, file, line, files) => {
  expect(await problemOf(load({ ...BASE, ...files }))).toMatchObject({ code, at: { file, line } });
});

describe("cases", () => {
  const casesOf = (file, text, variant = "{ name: a, schema: s.json, tools: add.yaml }") =>
    load({
      ...BASE,
      "add.yaml": "- { name: add }",
      "x.lab.yaml": manifest([variant]).replace("cases.jsonl", file),
      [file]: text,
    });
  const rows = [
    { message: " Down, again\n", category: "outage", count: 7, code: "007" },
    { message: "Hello", tool: "none", contains: ["a", "b"] },
  ];

  test.each([
    ["c.jsonl", jsonLines(...rows)],
    ["c.json", JSON.stringify(rows, null, 2)],
    [
      "c.csv",
      'message,category,count,code,tool,contains\r\n" Down, again\n",outage,7,007,,\r\n\r\nHello,,,,none,"[""a"",""b""]"\r\n',
    ],
    ["c.csv", 'message;category;count;code;tool;contains\n" Down, again\n";outage;7;007\nHello;;;;None;["a","b"]'],
    [
      "c.tsv",
      'message\tcategory\tcount\tcode\ttool\tcontains\n" Down, again\n"\toutage\t7\t007\t\t\nHello\t\t\t\tnone\t["a","b"]\n',
    ],
  ])("%s gives the same cases", async (file, text) => {
    expect((await casesOf(file, text)).cases.map(({ input, expect: checks }) => [input, checks])).toEqual([
      [" Down, again\n", { fields: { category: "outage", count: 7, code: "007" } }],
      ["Hello", { tool: null, contains: ["a", "b"] }],
    ]);
  });

  test.each([
    ["c.csv", "Triage, week 3\n\n Entrée ;CATÉGORIE;Outil;Mot-clé\nHi;Outage;add;sum\n"],
    ["c.csv", "sep=;\nMessage;Expected Category;expected_tool;keyword\nHi;outage;add;sum\n"],
    [
      "c.jsonl",
      JSON.stringify({ Input: "Hi", expected: { category: "outage", tool: "add", keyword: "sum" } }, null, 2),
    ],
    [
      "c.jsonl",
      jsonLines({ description: "one", vars: { question: "Hi" }, category: "outage", tool: "add", keyword: "sum" }),
    ],
  ])("columns are read as people name them: %s %#", async (file, text) => {
    const { cases, warnings } = await casesOf(file, text);
    expect(cases.map(({ input, expect: checks }) => [input, checks])).toEqual([
      ["Hi", { fields: { category: "outage" }, tool: "add", keyword: "sum" }],
    ]);
    expect(warnings.map(({ format }) => format)).toEqual(text.includes('"description"') ? ["promptfoo"] : []);
  });

  test("an assertion that has no check here is named, and two columns for one thing are refused", async () => {
    const row = {
      vars: { input: "Hi" },
      assert: [
        { type: "icontains", value: "a" },
        { type: "similar", value: "b" },
      ],
    };
    expect(await casesOf("c.jsonl", jsonLines(row))).toMatchObject({
      cases: [{ expect: { promptfoo: ["icontains: a"] } }],
      warnings: [{ code: "left-out", names: ["similar"] }, { code: "recognised" }],
    });
    expect(await problemOf(casesOf("c.csv", "Title\ninput,category,Catégorie\na,b,c\n"))).toMatchObject({
      code: "duplicate-name",
      at: { line: 3 },
    });
  });

  test("a title above the header survives an edit", () => {
    const text = "Week 3\n\ninput;equals\na;b\n";
    expect(writeCaseRows(parseCaseRows("c.csv", text))).toBe(text);
  });

  test("with no schema and no check, the other columns are fields; otherwise a leftover is named", async () => {
    const text = jsonLines({ text: "a", mood: "good", tags: ["x"], category: "outage" });
    expect((await casesOf("c.jsonl", text, "{ name: a }")).cases[0].expect).toEqual({
      fields: { mood: "good", category: "outage" },
    });
    expect((await casesOf("c.jsonl", text)).warnings).toMatchObject([{ code: "unused-column", column: "mood" }]);
  });

  test("a spreadsheet's TRUE is a boolean, an id that the schema has is checked, and an emptied row stays a row", async () => {
    const files = {
      "s.json": { properties: { id: { type: "string" }, done: { type: "boolean" } } },
      "c.csv": "input,id,done\n,,\nHi,T-1,TRUE\n",
    };
    const { cases } = await load({
      ...files,
      "x.lab.yaml": manifest(["{ name: a, schema: s.json }"]).replace("cases.jsonl", "c.csv"),
    });
    expect(cases).toMatchObject([{ id: "T-1", expect: { fields: { id: "T-1", done: true } } }]);
    const emptied = {
      format: "table",
      delimiter: ",",
      header: [],
      preamble: "",
      rows: [{ values: { input: "" } }, { values: { input: "b" } }],
    };
    expect(parseCaseRows("c.csv", writeCaseRows(emptied)).rows).toMatchObject(emptied.rows);
  });

  test("expected values are read as people type them, and one that the schema forbids is named", async () => {
    const text = 'input;category;count\r\na; Outage ;2,0\nb;"access";\r\nc;panne;1,234\r\n';
    const { cases, warnings } = await casesOf("c.csv", text);
    expect(cases.slice(0, 2).map(({ expect: { fields } }) => fields)).toEqual([
      { category: "outage", count: 2 },
      { category: "access" },
    ]);
    expect(warnings).toMatchObject([
      { field: "category", at: { line: 4 } },
      { code: "expected-forbidden", value: "1.234" },
    ]);
    expect((await casesOf("c.jsonl", jsonLines({ input: "a", count: "7" }))).cases[0].expect).toEqual({
      fields: { count: 7 },
    });
  });

  test("a spreadsheet's total is kept, and named", async () => {
    expect(await casesOf("c.csv", "input,category\na,outage\nTotal,\n")).toMatchObject({
      cases: [{ input: "a" }, { input: "Total" }],
      warnings: [{ code: "total-row", at: { line: 3 } }],
    });
  });

  test("a case is never taken for the header, nor a title", async () => {
    const text = "ticket,category\nDown,outage\nHow do I print?,question\nLocked,access\n";
    expect(await problemOf(casesOf("c.csv", text))).toMatchObject({ code: "no-input", at: { line: 1 } });
    for (const title of ["Prompt", "Prompt;triage v2"])
      expect((await casesOf("c.csv", `${title}\nmessage;category\nDown;outage\n`)).cases).toMatchObject([
        { input: "Down" },
      ]);
  });

  test("stray quotes and numbers reach the model as written, and rows that a quote merges are named", async () => {
    expect((await casesOf("c.csv", 'code,input\r\n 007,It says "no"\r\n')).cases).toMatchObject([
      { input: 'It says "no"', expect: { fields: { code: "007" } } },
    ]);
    expect((await casesOf("c.jsonl", '{"input": 1.50}')).cases[0].input).toBe("1.50");
    const merged = await casesOf("c.tsv", 'input\tcategory\n"Urgent\toutage\nb\taccess\nscreen 15"\taccess\n');
    expect(merged.warnings).toMatchObject([{ code: "merged-rows", at: { line: 2 } }]);
  });

  test("an optional enum, a range and a field that no schema has are all checked before the run", async () => {
    const properties = {
      kind: { anyOf: [{ $ref: "#/$defs/Kind" }, { type: "null" }] },
      n: { type: "number", maximum: 2000 },
    };
    const rows = [{ kind: "Outage", n: "0,125" }, { n: "1 250,75" }, { kind: "nope", n: 9000, knid: 1 }];
    const { cases, warnings } = await load({
      ...BASE,
      "s.json": { properties, $defs: { Kind: { enum: ["outage"] } } },
      "cases.jsonl": jsonLines(...rows.map((fields) => ({ input: "a", expect: { fields } }))),
    });
    expect(cases.slice(0, 2).map((each) => each.expect.fields)).toEqual([{ kind: "outage", n: 0.125 }, { n: 1250.75 }]);
    expect(warnings).toMatchObject([
      { code: "unknown-field", field: "knid" },
      { code: "two-answers" },
      { field: "kind" },
      { field: "n" },
    ]);
  });

  test("a row with too many cells is refused on its own line", async () => {
    expect(await problemOf(casesOf("c.csv", 'input,category\n"a\nb",outage\nDown, again,outage\n'))).toMatchObject({
      code: "extra-cells",
      at: { line: 4 },
    });
  });

  test("ids survive an inserted row and a changed expectation, which changes only the hash", async () => {
    const [one, twin] = (await casesOf("c.jsonl", jsonLines({ input: "a" }, { input: "a" }))).cases;
    const [, moved] = (await casesOf("c.jsonl", jsonLines({ input: "new" }, { input: "a", category: "access" }))).cases;
    expect([twin.id, moved.id]).toEqual([`${one.id}-2`, one.id]);
    expect(moved.hash).not.toBe(one.hash);
  });

  test("the hash never changes, since stored reports hold it", () =>
    expect(hash("Établi")).toMatchInlineSnapshot(`"fc8da51f229a4e60"`));

  test("rows survive being written and read, in every format", () => {
    const cell = fc.string({
      unit: fc.oneof(
        fc.constantFrom('"', ",", ";", "\n", "\t", " ", "é"),
        fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
      ),
    });
    const row = fc.record({ input: cell.map((text) => `x${text}`), equals: cell });
    const formats = [
      ["c.jsonl", { format: "lines" }],
      ["c.json", { format: "array" }],
      ...[",", ";", "\t"].map((delimiter) => ["c.csv", { format: "table", delimiter, header: [], preamble: "" }]),
    ];
    fc.assert(
      fc.property(fc.constantFrom(...formats), fc.array(row, { minLength: 1 }), ([file, format], values) => {
        const text = writeCaseRows({ ...format, rows: values.map((each) => ({ values: each })) });
        expect(parseCaseRows(file, text).rows.map((each) => each.values)).toEqual(values.map((each) => ({ ...each })));
      }),
      SEEDED,
    );
  });
});
