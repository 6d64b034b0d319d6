// Files of cases as spreadsheets, pandas and public sets save them.
import { describe, expect, test } from "vitest";
import { filesOf, load, problemOf } from "../../../tests/support/core.js";
import { labFiles } from "../../../tests/support/own-task.js";
import { attempt } from "../base/problem";
import { previewRows, withAddedRows } from "../sheets/column-preview";
import { blankLab } from "../edits/edit";
import { withConvertedCases } from "../edits/edit-cases";
import { parseYamlFile } from "../files/document";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";

const viewOf = (lab) => readLab(sourceOf(lab.files), lab.manifest);
const named = (file, text, manifest, files) => labFiles([], { cases: file, ...manifest }, { [file]: text, ...files });
const opened = (...given) => ({ manifest: "x.lab.yaml", files: filesOf(named(...given)) });
const read = (...given) => viewOf(opened(...given)).cases;
const withField = (total) => [{ variants: [{ name: "a", schema: "s.json" }] }, { "s.json": { properties: { total } } }];
const dropped = (file, text, lab = blankLab("New")) =>
  viewOf(withAddedRows(lab, viewOf(lab), previewRows(viewOf(lab), file, text))).cases;
const valueOf = ({ expect: { fields, number, contains } }) => number?.value ?? contains ?? Object.values(fields)[0];
const pairs = ({ cases }) => cases.map((each) => [each.input, valueOf(each)]);
const [user, assistant] = ["user", "assistant"].map((role) => (content) => ({ role, content }));

describe("a column of numbers", () => {
  const NUMBER = withField({ type: "number" });
  const table = (name, cells, mark = ";") =>
    `input${mark}${name}\n${cells.map((cell, at) => `a${at}${mark}"${cell}"\n`).join("")}`;

  test.each([
    ["total", ["1.200", "12,5", "1,234", "-2.500 €"], NUMBER, [1200, 12.5, 1.234, -2500]],
    ["total", ["1.200", "12.5", "1,234"], NUMBER, [1.2, 12.5, 1234]],
    ["total", ["15%", "7,5 %", "007"], NUMBER, [0.15, 0.075, 7]],
    ["total", ["1.200", "12,5", "007"], withField({ type: "string" }), ["1.200", "12,5", "007"]],
    ["answer", ["1.200", "1.234,5", "3,5 kg", "Rome"], [], [1200, 1234.5, "3.5 kg", "Rome"]],
    ["answer", ["1.200", "3.000.000"], [], [1200, 3_000_000]],
    ["answer", ["1,200", "12.5", "15%"], [], ["1,200", 12.5, "15%"]],
    ["answer", ["12,5", "7"], [], ["12,5", 7]],
    ["check.number", ["1.200", "0,125", "15%"], [], [1200, 0.125, 15]],
    ["contains", ["1.200", "12,5"], [], [["1.200"], ["12,5"]]],
  ])("%s with %j is read whole, in a file or dropped", (name, cells, schema, values) => {
    const text = table(name, cells);
    const { cases, warnings } = read("c.csv", text, ...schema);
    expect([cases.map(valueOf), warnings]).toEqual([values, []]);
    expect(dropped("c.csv", text, opened("c.jsonl", "", ...schema)).cases.map(valueOf)).toEqual(values);
  });

  test("keeps its values when it is converted", () => {
    const lab = opened("c.xlsx", table("Total", ["1.200", "1,250", "12,5"]), ...NUMBER);
    expect(viewOf(withConvertedCases(lab, viewOf(lab))).cases.cases.map(valueOf)).toEqual([1200, 1.25, 12.5]);
  });

  test("that has both marks is refused at the cell that could be either", () =>
    expect(read("c.csv", table("answer", ["12,5", "12.5", "1.200"])).problems).toMatchObject([
      { code: "ambiguous-number", value: "1.200", at: { line: 4 } },
    ]));

  test.each([
    ["1.200", ",", ["ambiguous-number"]],
    ["3.142", ";", ["ambiguous-number"]],
    ["1,250", ";", ["ambiguous-number"]],
    ["3.142", ",", []],
    ["1,000", ",", []],
  ])("that has only %s, between %s, earns %j", (cell, mark, codes) =>
    expect(read("c.csv", table("answer", [cell, "7"], mark)).warnings.map(({ code }) => code)).toEqual(codes),
  );
});

test.each(["#N/A", "#DIV/0!", "#VALEUR!", "#UNCALCULATED!"])("%s is refused where it would be used", (value) => {
  for (const row of [`a,${value},`, `${value},b,`]) {
    const text = `question,answer,note\nc,d,\n${row}\n`;
    expect(read("c.csv", text).problems).toMatchObject([{ code: "formula-error", value, at: { line: 3 } }]);
    expect(attempt(() => dropped("c.xlsx", text)).problem.code).toBe("formula-error");
  }
  expect(pairs(read("c.csv", `question,answer,note\na,b,${value}\n`))).toEqual([["a", "b"]]);
  expect(pairs(read("c.jsonl", JSON.stringify({ question: "a", answer: value })))).toEqual([["a", value]]);
});

test("a Python list or dict is one in every cell that takes it", () => {
  const cells = {
    contains: "['a', 'b']",
    "check.excludes": "['c' 'd']",
    args: "{'x': True}",
    history: "[{'role': 'user', 'content': 'Hi'}]",
  };
  const [first] = read("c.csv", `input,${Object.keys(cells).join()}\nq,"${Object.values(cells).join('","')}"\n`).cases;
  expect([first.expect, first.history]).toEqual([
    { contains: ["a", "b"], excludes: ["c", "d"], args: { x: true } },
    [user("Hi")],
  ]);
  expect(read("c.csv", `input,answer\na,"['Rome', 'Roma']"\nb,[sic]\nc,{'a': 1}\n`).cases.map(valueOf)).toEqual([
    ["Rome", "Roma"],
    "[sic]",
    "{'a': 1}",
  ]);
});

describe("a table with no header", () => {
  const CASES = [
    ["Well, then, what is Peru's capital?", "Lima"],
    ["And Chad's?", "N'Djamena"],
  ];
  const rows = (mark, cases = CASES) => cases.map((row) => `${row.join(mark)}\n`).join("");

  test.each([
    ["c.tsv", rows("\t")],
    ["c.tsv", rows("\t").replaceAll("\n", "\t\n").replace("\n", "\r\n")],
    ["c.csv", rows(";")],
    ["c.csv", `"${CASES[0].join('",')}\n${CASES[1].join()}\n`],
    [
      "c.tsv",
      rows(
        "\t",
        CASES.map((row) => row.toReversed()),
      ),
    ],
  ])("%s keeps its first case: %j", (file, text) => {
    const found = read(file, text);
    expect([pairs(found), found.cases[0].at.line, found.table.foreign]).toEqual([CASES, 1, ["headless"]]);
    expect(pairs(dropped(file, text))).toEqual(CASES);
  });

  test("gives its answers to the schema's only field", () =>
    expect(read("c.tsv", "2 and 2?\t4\n", ...withField({ type: "number" })).cases[0].expect).toEqual({
      fields: { total: 4 },
    }));

  test.each([
    ["Is it so?\tyes\teasy\nIs it not?\tno\thard\n", "no-header"],
    ["0\t1\nIt is down again.\toutage\n", "no-input"],
    ["a, b, c\td\ne, f, g, h, i\tj\n", "no-input"],
    ["ticket\tcategory\nIt is down again.\toutage\n", "no-input"],
    ["What the customer wrote to us\tlabel\nIt is down again.\toutage\n", "no-input"],
  ])("%j is refused as %s", (text, code) => expect(read("c.tsv", text).problems).toMatchObject([{ code }]));
});

describe("rows under a key", () => {
  const ROWS = [
    { question: "a", answer: "b" },
    { question: "c", answer: "d" },
  ];
  test.each([
    ["c.json", JSON.stringify({ version: { of: 1 }, data: ROWS }, null, 1), 10],
    ["c.json", JSON.stringify({ authors: [{ name: "x" }], set: { examples: ROWS } }), 1],
    ["c.yaml", "name: x\nset:\n  items:\n    - { question: a, answer: b }\n    - { question: c, answer: d }\n", 5],
  ])("are found in %s, with their lines: %j", (file, text, line) => {
    const found = read(file, text);
    expect([pairs(found), found.cases[1].at.line]).toEqual([ROWS.map(Object.values), line]);
    expect(pairs(dropped(file, text))).toEqual(pairs(found));
  });

  test("are not chosen among several lists", () =>
    expect(read("c.json", JSON.stringify({ train: ROWS, test: ROWS })).problems).toMatchObject([
      { code: "several-lists", keys: ["train", "test"] },
    ]));

  test("are not looked for in a lone case", () =>
    expect(pairs(read("c.json", JSON.stringify({ Question: "q", items: ROWS })))).toEqual([["q", ROWS]]));
});

test.each([
  [{ question: [user("Hi"), assistant("Ho"), user("Peru?")], answer: "Lima" }, {}, 2],
  [{ question: [[user("Peru?")]], answer: "Lima" }, {}, 0],
  [{ Prompt: [user("Peru?")], completion: [assistant("Lima")] }, {}, 0],
  [{ turn: [user("Peru?")], answer: "Lima" }, { input: "turn" }, 0],
])("the question of %j is its last message", (row, manifest, earlier) => {
  const found = read("c.jsonl", JSON.stringify(row), manifest);
  expect([pairs(found), found.cases[0].history.length]).toEqual([[["Peru?", "Lima"]], earlier]);
});

describe("ShareGPT's calls", () => {
  const call = (a) => ({ name: "add", arguments: { a } });
  const caseOf = (...turns) =>
    read("c.jsonl", JSON.stringify({ conversations: turns.map(([from, value]) => ({ from, value })) })).cases[0];

  test.each([JSON.stringify(call(1)), `{"name": "add", "arguments": '{"a": 1}'}`])("%s is expected", (value) =>
    expect(caseOf(["human", "Add"], ["function_call", value], ["observation", "2"], ["gpt", "2."]).expect).toEqual({
      tool: "add",
      args: { a: 1 },
    }),
  );

  test("each have their result in the history", () => {
    const { history } = caseOf(
      ["human", "Add"],
      ["function_call", JSON.stringify([call(1), call(2)])],
      ["observation", "[2, 3]"],
      ["function_call", JSON.stringify(call(3))],
      ["observation", "[4, 5]"],
      ["human", "Thanks"],
      ["gpt", "Welcome"],
    );
    const resultOf = (id) => history.find(({ callId }) => callId === id).content;
    expect(history.flatMap(({ calls = [] }) => calls.map((each) => [each.arguments, resultOf(each.id)]))).toEqual([
      ['{"a":1}', "2"],
      ['{"a":2}', "3"],
      ['{"a":3}', "[4, 5]"],
    ]);
  });
});

describe("a YAML anchor", () => {
  test("may be used by every case", () => {
    const text = `- &c { input: a, expect: &e { contains: x } }\n${"- { input: b, expect: *e }\n- { <<: *c, input: c }\n".repeat(300)}`;
    expect(read("c.yaml", text).cases.map(valueOf)).toEqual(Array.from({ length: 601 }, () => ["x"]));
  });

  test.each([(all) => `[${all}]`, (all) => `{ <<: [${all}] }`])("may not multiply into billions %#", (around) => {
    const levels = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} ${around(`*a${at}, `.repeat(9))}`);
    const text = ["a0: &a0 { lol: 1 }", ...levels].join("\n");
    expect(attempt(() => parseYamlFile("c.yaml", text)).problem.kind).toBe("ALIAS_FLOOD");
  });

  test.each(["&a [*a]", "&a { <<: *a }"])("may not hold itself: %s", (text) =>
    expect(attempt(() => parseYamlFile("c.yaml", text)).problem.kind).toBe("BAD_ALIAS"),
  );
});

describe("a tool's parameters", () => {
  const loaded = (inputSchema) =>
    load(
      labFiles(
        [{ input: "Hi", tool: "w" }],
        { defaults: { tools: "t.json" } },
        { "t.json": [{ name: "w", inputSchema }] },
      ),
    );
  test.each([
    [{ city: "City name" }, { city: { type: "string", description: "City name" } }],
    [{ type: "object", pattern: "What to find" }, { pattern: { type: "string", description: "What to find" } }],
    [
      { unit: ["C", "F"], days: 3, more: {} },
      { unit: { enum: ["C", "F"] }, days: { type: "number" }, more: {} },
    ],
    [{ type: "object", propertes: { city: { type: "string" } } }, { city: { type: "string" } }],
  ])("%j are no schema", async (given, properties) =>
    expect(JSON.parse((await problemOf(loaded(given))).meant).properties).toEqual(properties),
  );

  test("must be an object", async () =>
    expect(await problemOf(loaded({ type: "string" }))).toMatchObject({ code: "unknown-choice", choices: ["object"] }));

  test.each([{}, { type: "object", title: "None", $comment: "a", additionalProperties: false, required: [] }])(
    "may be none: %j",
    async (given) => expect((await loaded(given)).variants[0].tools[0].parameters).toEqual(given),
  );
});
