import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest, filesOf, load, problemOf, services } from "../../../tests/support/core.js";
import { lastMessage, says } from "../../../tests/support/mock-engine.js";
import { benched, labFiles, outcomeOf } from "../../../tests/support/own-task.js";
import { english } from "../../node/host/english";
import { attempt } from "../base/problem";
import { previewRows, withAddedRows } from "../sheets/column-preview";
import { blankLab } from "../edits/edit";
import { withCaseCells, withConvertedCases } from "../edits/edit-cases";
import { editVariant } from "../edits/edit-variant";
import { newFilePath } from "../edits/file-names";
import { sourceOf } from "../files/files";
import { checkLab } from "../lab/check-lab";
import { readLab } from "../lab/read-lab";
import { fileText } from "./file-text";
import { unpackLabs } from "./unpack";

const viewOf = (lab) => readLab(sourceOf(lab.files), lab.manifest);
const named = (file, text, manifest, files) => labFiles([], { cases: file, ...manifest }, { [file]: text, ...files });
const withSchema = (schema) => [{ variants: [{ name: "a", schema: "s.json" }] }, { "s.json": schema }];
const codes = ({ warnings }) => warnings.map(({ code, format }) => format ?? code);
const [system, user, assistant] = ["system", "user", "assistant"].map((role) => (content) => ({ role, content }));
const line = (row) => `${JSON.stringify(row)}\n`;

describe.each([
  [
    "c.csv",
    "question,__expected\nPeru?,Lima\n",
    "promptfoo",
    { input: "Peru?", expect: { promptfoo: ["equals: Lima"] } },
  ],
  [
    "c.csv",
    'question,__expected1,__expected2,__expected3,__metadata:kind\nPeru?,contains: Lima,"icontains-any: a, b",not-contains:c,x\n',
    "promptfoo",
    { input: "Peru?", expect: { promptfoo: ["contains: Lima", 'icontains-any: ["a","b"]', "not-contains: c"] } },
  ],
  [
    "c.csv",
    "question,__expected\nPeru?,note: Lima\n",
    "promptfoo",
    { input: "Peru?", expect: { promptfoo: ["equals: note: Lima"] } },
  ],
  [
    "c.yaml",
    "- vars: { question: Peru }\n  assert:\n    - { type: llm-rubric, value: 'About {{question}}' }\n    - { type: starts-with, value: 'L.' }\n",
    "promptfoo",
    { input: "Peru", expect: { promptfoo: ["starts-with: L."], rubric: "About Peru" } },
  ],
  [
    "c.yaml",
    "cases:\n  - input: 007\n    expect: { contains: Bond }\n",
    "yaml",
    { input: "007", expect: { contains: ["Bond"] } },
  ],
  [
    "c.jsonl",
    line({ instruction: "Translate to French.", input: "cat", output: "chat" }),
    "instructions",
    { input: "Translate to French.\n\ncat", expect: { fields: { output: "chat" } } },
  ],
  [
    "c.csv",
    "Instruction,Input,Output,id\nName a colour.,,red,1\n",
    "instructions",
    { input: "Name a colour.", expect: { fields: { output: "red" } } },
  ],
  [
    "c.jsonl",
    line({
      input: [system("Be brief."), { ...system("Chad?"), name: "example_user" }, user("Peru?")],
      ideal: ["Lima", 1],
    }),
    "openai-evals",
    { input: "Peru?", history: [system("Be brief."), user("Chad?")], expect: { states: ["Lima", "1"] } },
  ],
  [
    "c.jsonl",
    line({ messages: [user("Sort it"), assistant('{"kind": "a"}')] }),
    "chat",
    { input: "Sort it", expect: { fields: { kind: "a" } } },
  ],
  [
    "c.jsonl",
    line({
      messages: [
        user("Add"),
        { role: "assistant", tool_calls: [{ id: "1", function: { name: "add", arguments: '{"a":1}' } }] },
      ],
    }),
    "chat",
    { input: "Add", expect: { tool: "add", args: { a: 1 } } },
  ],
  [
    "c.json",
    JSON.stringify([
      {
        conversations: [
          { from: "human", value: "Hi" },
          { from: "gpt", value: "Ho" },
        ],
      },
    ]),
    "chat",
    { input: "Hi", expect: { states: ["Ho"] } },
  ],
])("%s of another tool %#", (file, text, format, wanted) => {
  const essence = ({ cases }) =>
    cases.map(({ input, history, expect: checks }) => ({ input, history, expect: checks }));
  const expected = [{ history: [], ...wanted }];
  const { states, ...others } = wanted.expect;
  const inOwnKeys = [{ ...expected[0], expect: { ...others, answer: states?.length === 1 ? states[0] : states } }];
  const lab = { manifest: "x.lab.yaml", files: filesOf(named(file, text)) };

  test("is read, and said to be recognised", async () => {
    const tools = [{ name: "add", parameters: { type: "object" } }];
    const read = await load(named(file, text, { defaults: { tools: "t.json" } }, { "t.json": tools }));
    expect([essence(read), codes(read).at(-1)]).toEqual([expected, format]);
  });

  test("is never written, and converts to the same cases", () => {
    expect(attempt(() => withCaseCells(lab, viewOf(lab), [])).problem.code).toBe("foreign-cases");
    const converted = withConvertedCases(lab, viewOf(lab));
    expect([essence(viewOf(converted).cases), viewOf(converted).cases.table.foreign]).toEqual([inOwnKeys, undefined]);
    expect(converted.files.get(file)).toBe(text);
  });

  test.each([file, ""])("can be dropped or pasted into a new lab: %j", (name) => {
    const blank = blankLab("New");
    expect(essence(viewOf(withAddedRows(blank, viewOf(blank), previewRows(viewOf(blank), name, text))).cases)).toEqual(
      inOwnKeys,
    );
  });
});

test.each([
  ["- input: a\r  equals: b\r", "c.yaml", { equals: "b" }],
  ["INPUT,__EXPECTED\na,b\n", "c.csv", { promptfoo: ["equals: b"] }],
])("%j is read like a clean file", async (text, file, checks) =>
  expect((await load(named(file, text))).cases).toMatchObject([{ input: "a", expect: checks }]),
);

test.each([
  ["```yaml\n- input: a\n```\n", "backticks"],
  ["- input:\u00a0a\n  equals: b\n", "no-break space"],
  ["- input: Note: a\n", "needs quotes"],
  ["- input: *bold*\n", "starts with `*`"],
])("the fault of the YAML %j is said in plain words", async (text, words) =>
  expect(english.problem(await problemOf(load(named("c.yaml", text))))).toContain(words),
);

test("an assertion with no equivalent is named, and a case that has only that is not run", async () => {
  const text = "question,__expected1,__expected2\nA,javascript: true,contains: a\nB,similar(0.8): b,\n";
  const { cases, warnings } = await load(named("c.csv", text));
  expect(cases).toMatchObject([{ input: "A" }]);
  expect(warnings[0]).toEqual({
    code: "left-out",
    names: ["javascript", "similar"],
    cases: 2,
    skipped: 1,
    at: { file: "c.csv", line: 2 },
  });
  expect(await problemOf(load(named("c.csv", "question,__expected\nA,python: 1\n")))).toMatchObject({
    code: "left-out",
    names: ["python"],
  });
});

test("a column that the lab has a use for is no sign of another form", async () =>
  expect(
    (await load(labFiles([{ instruction: "Do", input: "it", equals: "done" }], { variables: ["instruction"] }))).cases,
  ).toMatchObject([{ input: "it", vars: { instruction: "Do" } }]));

test.each([
  [
    { instruction: "Do", context: "c", response: "r", category: "qa" },
    [],
    { input: "Do\n\nc", expect: { states: ["r"] } },
  ],
  [
    { instruction: "Do", context: "c", response: "r" },
    [{ variables: ["context"] }],
    { input: "Do", vars: { context: "c" } },
  ],
  [
    { instruction: "Do", input: "it", output: "a" },
    withSchema({ properties: { output: { type: "string" } } }),
    { input: "Do\n\nit", expect: { fields: { output: "a" } } },
  ],
  [{ instruction: "Do", output: "a", expect: { contains: "z" } }, [], { expect: { contains: ["z"] } }],
  [{ messages: [user("Hi")], answer: "Ho" }, [], { input: "Hi", answerField: "answer" }],
  [{ input: "Hi", contains: "a", messages: [user("Hi"), assistant("Ho")] }, [], { expect: { contains: ["a"] } }],
  [
    { vars: { question: "Hi", tags: ["a", "b"] }, assert: [{ type: "contains-all", value: '"1,000",b' }] },
    [],
    { expect: { promptfoo: ['contains-all: ["1,000","b"]'] } },
  ],
  [{ question: "Hi", index: 1 }, [], { expect: { fields: { index: 1 } } }],
  [{ idx: 7, question: "Hi", solution: "a", source: "" }, [], { answerField: "solution" }],
  [{ question: "Hi", "check.fields.x": 1 }, [], { expect: { fields: { x: 1 } } }],
])("the row %j loses nothing that the lab says of it", async (row, more, wanted) => {
  const { cases } = await load(labFiles([row], ...more));
  expect(cases).toMatchObject([wanted]);
  if (wanted.expect) expect(cases[0].expect).toEqual(wanted.expect);
});

test("YAML's numbers are sent as they are typed, and a blank checks nothing", async () =>
  expect(
    (await load(named("c.yaml", "- question: 1.50\n  size:\n  kind: a\n"))).cases.map(({ input, expect: checks }) => [
      input,
      checks,
    ]),
  ).toEqual([["1.50", { fields: { kind: "a" } }]]));

test("an answer beside other columns is said to need JSON", async () =>
  expect(codes(await load(labFiles("question,answer,confidence\nPeru?,Lima,low\n")))).toEqual(["answer-not-alone"]));

test("an answer too long to be repeated earns a warning", async () =>
  expect(codes(await load(labFiles([{ question: "Why?", answer: "so ".repeat(13) }])))).toEqual(["long-answers"]));

test.each([
  ",message,size\n0,A piano,large\n",
  '"","message","size"\n"1","A piano","large"\n',
  "Unnamed: 0,message,size\n4,A piano,large\n",
  "index,message,size\n0,A piano,large\n1,A pin,small\n",
])("row numbers are ignored: %j", async (text) =>
  expect((await load(labFiles(text))).cases[0].expect).toEqual({ fields: { size: "large" } }),
);

test.each([
  ["1,234.5", 1234.5],
  ["1.234,5", 1234.5],
  ["−1 234,50 €", -1234.5],
  ["$1,234,000", 1_234_000],
  ["1,234", "1,234"],
])("the expected number %s is %j", async (cell, total) => {
  const read = await load(
    labFiles(`input;total\na;${cell}\n`, ...withSchema({ properties: { total: { type: "number" } } })),
  );
  expect([read.cases[0].expect.fields, codes(read)]).toEqual([
    { total },
    typeof total === "string" ? ["expected-forbidden"] : [],
  ]);
});

describe("expected dates", () => {
  const dated = (...dates) =>
    load(
      labFiles(
        `input,due\n${dates.map((date) => `a,"${date}"\n`).join("")}`,
        ...withSchema({ properties: { due: { type: "string", format: "date" } } }),
      ),
    );
  test.each([
    [
      ["31/01/2026", "02/03/2026"],
      ["2026-01-31", "2026-03-02"],
    ],
    [
      ["2/3/26", "1/31/2026 12:00:00 AM"],
      ["2026-02-03", "2026-01-31"],
    ],
    [
      ["02.03.2026", "05/05/2026", "2026/3/2", "46053"],
      ["2026-03-02", "2026-05-05", "2026-03-02", "2026-01-31"],
    ],
    [
      ["2-Mar-26", "2026 Mar 2", "1er août 2026", "mardi 3 juillet 2026"],
      ["2026-03-02", "2026-03-02", "2026-08-01", "2026-07-03"],
    ],
  ])("%j", async (written, meant) =>
    expect((await dated(...written)).cases.map((each) => each.expect.fields.due)).toEqual(meant),
  );

  test.each([
    [["2026-01-01", "02/03/2026"], "ambiguous-date"],
    [["31/01/2026", "01/31/2026"], "ambiguous-date"],
    [["31/01/2026", "31/02/2026"], "no-such-date"],
  ])("%j is refused", async (written, code) =>
    expect(await problemOf(dated(...written))).toMatchObject({ code, at: { line: 3 } }),
  );
});

describe("a schema file", () => {
  const BOX = { type: "object", required: ["size"] };
  const lab = (schema) => labFiles([{ input: "Hi" }], ...withSchema(schema));
  test.each([
    { name: "box", strict: true, schema: BOX },
    { type: "json_schema", json_schema: { name: "box", schema: BOX } },
    { response_format: { type: "json_schema", json_schema: { schema: BOX } } },
    { name: "box", input_schema: BOX },
    { type: "object", name: "box", schema: BOX },
  ])("is taken out of its wrapper: %j", async (schema) => {
    expect([await outcomeOf(lab(schema), { oops: 1 }), await outcomeOf(lab(schema), { size: 1 })]).toEqual([
      "invalid",
      "pass",
    ]);
    expect(codes(await load(lab(schema)))).toEqual(["wrapped-schema"]);
  });

  test.each([
    [{}, ["accepts-everything"]],
    [{ size: { type: "string" } }, ["accepts-everything"]],
    [{ properties: { a: { description: "A" } }, required: [], anyOf: [BOX, true] }, ["accepts-everything"]],
    [{ type: "object", required: ["a"], schema: {} }, []],
    [{ type: "object" }, []],
    [{ type: "object", propertes: { a: BOX } }, ["accepts-everything"]],
    [{ properties: { a: { format: "currency" }, b: { format: "date" } } }, ["unjudged-keyword"]],
    [{ $dynamicAnchor: "a", items: { $dynamicRef: "#a" } }, ["unjudged-keyword"]],
    [{ $schema: "http://json-schema.org/draft-07/schema#", type: "array", prefixItems: [BOX] }, ["unjudged-keyword"]],
  ])("%j earns %j", async (schema, warnings) => expect(codes(await load(lab(schema)))).toEqual(warnings));

  test.each([
    [19.99, 0.01, 0],
    [1.000000001, 1, 1],
    [1e308, 0.123456789, 1],
  ])("%d as a multiple of %d has %i errors", async (value, multipleOf, errors) =>
    expect(await services.validator.validate({ multipleOf }, value)).toHaveLength(errors),
  );
});

describe("a tools file", () => {
  const CITY = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  const GEMINI = { name: "w", parameters: { ...CITY, type: "OBJECT", properties: { city: { type: "STRING" } } } };
  const lab = (tools) =>
    labFiles([{ input: "Hi", tool: "w" }], { variants: [{ name: "a", tools: "t.json" }] }, { "t.json": tools });
  test.each([
    [[{ name: "w", input_schema: CITY, cache_control: { type: "ephemeral" } }], "anthropic-tools"],
    [[{ functionDeclarations: [GEMINI] }], "gemini-tools"],
    [{ tools: [{ function_declarations: [{ name: "w", parametersJsonSchema: CITY }] }] }, "gemini-tools"],
    [{ jsonrpc: "2.0", id: 1, result: { tools: [{ name: "w", inputSchema: CITY }] } }, "mcp-tools"],
  ])("in another form is read, and can be edited %#", async (tools, format) => {
    const read = await load(lab(tools));
    expect([read.variants[0].tools.map(({ parameters }) => parameters), codes(read)]).toEqual([[CITY], [format]]);
    const edited = [
      { type: "add-tool", name: "new_tool" },
      { type: "remove-tool", tool: 0 },
    ].reduce((next, change) => editVariant(next, "a", change, () => true).lab, {
      manifest: "x.lab.yaml",
      files: filesOf(lab(tools)),
    });
    expect(viewOf(edited).variants[0].read.variant.tools).toMatchObject([{ name: "new_tool" }]);
  });

  test.each([
    [{ city: { type: "string" } }],
    [{ city: "str" }],
    [{ type: "object", city: { type: "string", required: true } }],
    [[{ name: "city", type: "string" }]],
  ])("with the parameters %j is refused, with the form that was meant", async (parameters) =>
    expect(await problemOf(load(lab([{ name: "w", parameters }])))).toMatchObject({
      code: "bare-parameters",
      meant: JSON.stringify(CITY),
      at: { file: "t.json" },
    }),
  );
});

test("a text that YAML cuts at # is shown, and a comment is not", async () => {
  const files = {
    "t.yaml":
      "- name: post # a comment\n  description: Posts to the #harbour channel.\n  result: 'Sent to #harbour' #ok\n",
    "skills/s/SKILL.md": "---\nname: s\ndescription: Reads the #news daily\n---\nBody",
  };
  const { warnings } = await load(
    named(
      "c.yaml",
      "- input: Order #12 is late\n  equals: a\n",
      { variants: [{ name: "a", tools: "t.yaml", skills: "skills" }] },
      files,
    ),
  );
  expect(warnings.flatMap(({ cut, at }) => (cut ? `${at.file}:${at.line} ${cut}` : []))).toEqual([
    "skills/s/SKILL.md:3 #news daily",
    "t.yaml:2 #harbour channel.",
    "c.yaml:1 #12 is late",
  ]);
});

test.each([
  ["500", "It is 9 500", "wrong"],
  ["500", "It is 9\n500", "pass"],
  ["1000", "It is 1,000", "pass"],
  ["555", "Call 555 123 4567", "pass"],
  ["612", "+34 612 345 678", "pass"],
  ["5", "\\boxed{-5}", "wrong"],
  ["42", "The answer —42", "pass"],
  ["v1.10", "v1.1", "wrong"],
  ["[1,2]", "[1.2]", "wrong"],
  ["1 234,50 €", "1,234.5\u00a0€", "pass"],
  ["can't", "I can’t", "pass"],
  ["5-7 days", "5–7\ndays", "pass"],
  ["12345678901234567890", "12345678901234567891", "wrong"],
])("contains %j, in the reply %j: %s", async (contains, reply, outcome) =>
  expect(await outcomeOf(labFiles([{ input: "Hi", contains }]), reply)).toBe(outcome),
);

test("a call in Python's form is named wherever it stands", async () => {
  const lab = labFiles(
    [{ input: "Hi", tool: "lookup" }],
    { variants: [{ name: "a", tools: "t.json" }] },
    { "t.json": [{ name: "lookup" }] },
  );
  const found = async (reply) => (await benched(lab, reply)).results[0].findings.map(({ code }) => code);
  for (const reply of [
    "Let me check. [lookup(id=3)]",
    "First [lookup(3), other()] and then more.",
    "I will run lookup(id=3) now.",
  ])
    expect(await found(reply), reply).toEqual(["call-as-text"]);
  for (const reply of ["Write `lookup(id=3)` to do it.", "A lookup(s) is slow.", "See [lookup()](a.html)."])
    expect(await found(reply), reply).toEqual([]);
});

test.each([
  "9:30.txt",
  "what?.md",
  "con.txt",
  "notes.",
  "x".repeat(300),
  "photo.png",
  "b.lab.yaml",
  "new/",
  "prompts",
  "Prompts/FIRST.txt",
  "cases.jsonl/a.txt",
])("a lab cannot hold a file named %j", (name) =>
  expect(attempt(() => newFilePath(blankLab("New"), name)).problem.code).toMatch(/^(bad-file-name|file-name-taken)$/),
);

test("a file may be renamed to itself in other letters", () =>
  expect(newFilePath(blankLab("New"), "prompts\\First.txt", "prompts/first.txt")).toBe("prompts/First.txt"));

const packed = (files) =>
  Object.entries(files).map(([path, content]) => ({ path, size: 1, read: async () => Buffer.from(content) }));
async function benchOnDisk(files, path, reply) {
  const [engine, folder] = [await engineForTest({ reply }), scratchFolder(files)];
  onTestFinished(folder.remove);
  const { stdout, stderr } = await etabli(["bench", join(folder.path, path), "--engine", engine.url, "--json", "-"]);
  return { report: JSON.parse(stdout), stderr };
}

describe("a workbook", () => {
  const bytes = readFileSync(new URL("../../../tests/fixtures/cases.xlsx", import.meta.url));
  const FIELDS = [
    { Date: "2026-01-02", Total: 0.3, Paid: true },
    { Date: "2026-03-04", Total: 1200, Paid: false },
  ];

  test("in a folder becomes CSV in the lab, from the sheet that has the cases", async () => {
    const [lab] = await unpackLabs(packed({ "bench/bills.xlsx": bytes }), false);
    expect(viewOf(lab).cases.cases).toMatchObject([
      { input: "Café; two\nlines", expect: { fields: FIELDS[0] }, at: { file: "bench/bills.csv" } },
      { input: "007", expect: { fields: FIELDS[1] } },
    ]);
  });

  test("that cannot be read keeps no other lab of its folder out, and Excel's lock file is none", async () => {
    const files = { "bench/notes.xlsx": "damaged", "bench/~$bills.xlsx": bytes, "bench/a.csv": "input\nHi\n" };
    expect((await unpackLabs(packed(files), false)).map(({ manifest }) => manifest)).toEqual(["a.lab.yaml"]);
    for (const more of [
      {},
      { "bench/a.csv": "input", "x.lab.yaml": "version: 1\ncases: bench/notes.xlsx\nvariants: [{ name: a }]" },
    ])
      expect(await problemOf(unpackLabs(packed({ "bench/notes.xlsx": "damaged", ...more }), false))).toMatchObject({
        code: "bad-workbook",
      });
  });

  test("is benched by the command", async () => {
    const { report, stderr } = await benchOnDisk({ "bench/bills.xlsx": bytes }, "bench/bills.xlsx", () =>
      says(FIELDS[0]),
    );
    expect([report.variants[0].score, stderr]).toEqual([
      0.5,
      expect.stringMatching(/^note: .*Read as an Excel workbook/),
    ]);
  });

  test("is read by the command among notes, and a damaged one is named", async () => {
    const folder = scratchFolder({
      "x.lab.yaml": "version: 1\nnotes: notes\nvariants: [{ name: a }]",
      "notes/good.xlsx": bytes,
      "notes/other.xlsx": "damaged",
    });
    onTestFinished(folder.remove);
    expect((await etabli(["lint", folder.path])).stdout).toMatch(/notes\/other\.xlsx is not an Excel workbook/);
  });

  test("that is not one is refused", async () =>
    expect(await problemOf(fileText("a.xlsx", bytes.subarray(0, 900)))).toEqual({
      code: "bad-workbook",
      path: "a.xlsx",
    }));
});

describe("a promptfoo configuration", () => {
  const FILES = {
    "promptfooconfig.yaml": `description: Mine
env: { OPENAI_API_KEY: sk-secret }
prompts: [file://p.txt, file://chat.json, file://make.py]
providers: [{ id: "openai:gpt", config: { temperature: 0.5, top_p: 1 } }]
defaultTest:
  vars: { tone: dry }
  assert: [{ $ref: "#/assertionTemplates/polite" }]
tests:
  - vars: { word: [cat, dog] }
    assert: [{ type: contains, value: "{{word}}" }, { type: latency, threshold: 5 }]
  - file://more.csv
assertionTemplates: { polite: { type: not-contains, value: damn } }
`,
    "p.txt": "Say {{word}}\n---\nSay {{ word }}!\n---\nSay {{tone | upper}}\n",
    "chat.json": JSON.stringify([system("Be {{tone}}."), user("{{word}}")]),
    "more.csv": "word,__expected\nknow,contains: no\n",
  };

  test("opens as a lab, with a list of what was left out and no key", async () => {
    const [lab] = await unpackLabs(packed(FILES), false);
    const { title, variants, cases, warnings } = await checkLab(viewOf(lab), services.validator);
    expect([
      title,
      variants.map(({ name, prompt, message, settings }) => [name, prompt, message, settings.temperature]),
    ]).toEqual([
      "Mine",
      [
        ["p", "", "Say {{word}}", 0.5],
        ["p-2", "", "Say {{ word }}!", 0.5],
        ["chat", "Be {{tone}}.", "{{word}}", 0.5],
      ],
    ]);
    expect(cases.map(({ vars, expect: checks }) => [vars, checks])).toEqual(
      [
        ["cat", "cat"],
        ["dog", "dog"],
        ["know", "no"],
      ].map(([word, part]) => [{ word, tone: "dry" }, { promptfoo: ["not-contains: damn", `contains: ${part}`] }]),
    );
    expect(warnings).toMatchObject([
      {
        leftOut: ["prompt p: {{tone | upper}}", "prompt file://make.py", "provider openai:gpt", "config.top_p", "env"],
      },
      { names: ["latency"] },
    ]);
    expect([...lab.files.values()].join()).not.toContain("sk-secret");
  });

  test("is benched by the command", async () => {
    const { report, stderr } = await benchOnDisk(FILES, "", (body) => says(lastMessage(body).replace("dog", "Dog")));
    expect(report.variants[0].counts).toMatchObject({ pass: 2, wrong: 1 });
    expect(stderr).toContain("Left out: prompt p");
  });
});

test("the command counts the passes found inside a word", async () => {
  const { report, stderr } = await benchOnDisk({ "bench/a.csv": "input,contains\nHi,no\n" }, "bench/a.csv", () =>
    says("I know"),
  );
  expect(report.variants[0]).toMatchObject({ score: 1, warnings: [{ code: "inside-word" }] });
  expect(stderr).toMatch(/1 pass of ".*" found the expected text only inside a longer word \(no\)/);
});
