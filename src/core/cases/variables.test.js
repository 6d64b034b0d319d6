import { describe, expect, test } from "vitest";
import { load, problemOf, services } from "../../../tests/support/core.js";
import { benched, labFiles } from "../../../tests/support/own-task.js";
import { lintVariant } from "../lint/lint";

const TEMPLATED = {
  variables: ["context"],
  variants: [{ name: "a", prompt: "p.txt", message: "m.txt", examples: "e.json" }],
};
const TEXTS = {
  "p.txt": "Use {{ context }}, not {{other}}.",
  "m.txt": "{{context}}: {{input}}",
  "e.json": [{ role: "user", content: "On {{context}}" }],
};
const sent = async (...lab) =>
  (await benched(labFiles(...lab), "ok")).requests[0].messages.map(({ content }) => content);

describe("variables", () => {
  test.each([
    ["a column", [{ input: "Why?", context: "rain", equals: "ok" }]],
    ["vars", [{ input: "Why?", vars: { context: "rain" }, expect: { equals: "ok" } }]],
    ["a table", "Question;Context;answer\nWhy?;rain;ok\n"],
  ])("are filled from %s in the prompt, the examples and the message", async (_, rows) =>
    expect(await sent(rows, TEMPLATED, TEXTS)).toEqual(["Use rain, not {{other}}.", "On rain", "rain: Why?"]),
  );

  test("stay text: a value is not expanded again, and an object is JSON", async () => {
    const row = (context) => [{ input: "{{context}} $&", context, equals: "ok" }];
    expect((await sent(row("{{input}} $1"), TEMPLATED, TEXTS)).at(-1)).toBe("{{input}} $1: {{context}} $&");
    expect((await sent(row({ a: [1] }), TEMPLATED, TEXTS))[1]).toBe('On {"a":[1]}');
  });

  test("can be all that a lab sends", async () => {
    const files = { ...TEXTS, "m.txt": "Say {{context}}" };
    const { results, requests } = await benched(labFiles("context,answer\na,ok\nb,no\n", TEMPLATED, files), "ok");
    expect(requests.map(({ messages }) => messages.at(-1).content)).toEqual(["Say a", "Say b"]);
    expect(results.map(({ input, outcome }) => [input, outcome])).toEqual([
      ["a", "pass"],
      ["b", "wrong"],
    ]);
  });

  test("are never expected fields, though a field may have the same name", async () => {
    const { cases } = await load(labFiles("input,city,expected_city\nHi,lima,Lima\n", { variables: ["city"] }));
    expect(cases[0]).toMatchObject({ vars: { city: "lima" }, expect: { fields: { city: "Lima" } } });
  });

  test("are reported when they are idle, or look like a column and are not declared", async () => {
    const rows = "input,context,other,equals\nHi,a,b,ok\n";
    const texts = { ...TEXTS, "p.txt": "\n{{other}} {{input}} {{none}}", "m.txt": "{{input}}", "e.json": [] };
    expect((await load(labFiles(rows, TEMPLATED, texts))).warnings).toMatchObject([
      { code: "undeclared-variable", name: "input" },
      { code: "undeclared-variable", name: "other", at: { file: "p.txt", line: 2 } },
      { code: "unused-variable", name: "context" },
      { code: "unused-column", column: "other" },
    ]);
  });

  test("early in a long prompt are said to defeat the cache, unless they never change", async () => {
    const rules = "Follow this rule with care. ".repeat(12);
    async function lints(prompt, second) {
      const { variants, cases } = await load(
        labFiles(`input,context,equals\nA,x,1\nB,${second},1\n`, TEMPLATED, { ...TEXTS, "p.txt": prompt }),
      );
      return (await lintVariant(variants[0], null, services.validator, cases)).map(({ problem }) => problem.code);
    }
    expect(await lints(`{{context}} ${rules}`, "y")).toEqual(["variable-defeats-cache"]);
    expect([await lints(`${rules} {{context}}`, "y"), await lints(`{{context}} ${rules}`, "x")]).toEqual([[], []]);
  });
});

const FIELDS = [{ input: "Hi", expect: { fields: { items: [{ price: 1 }] } } }];
test.each([
  [
    "input,context,equals\nA,x,1\nB,,1\n",
    TEMPLATED,
    { code: "missing-variable", name: "context", at: { file: "c.csv", line: 3 } },
  ],
  ["context,equals\nx,1\n", { variables: ["context"] }, { code: "no-message", at: { line: 2 } }],
  [FIELDS, { variables: ["{{a}}"] }, { code: "bad-variable" }],
  ["input,check.matches\nA,a\nB,(a\n", {}, { code: "bad-pattern", pattern: "(a", at: { line: 3 } }],
  ["input,check.maxWord\nA,3\n", {}, { code: "unknown-key", suggestion: "check.maxWords" }],
  ["input,check.number\nA,many\n", {}, { code: "wrong-kind", key: "number" }],
  [
    FIELDS,
    { compare: { "items[].prize": { tolerance: 1 } } },
    { code: "unknown-path", suggestion: "items[].price", at: { file: "x.lab.yaml", line: 10 } },
  ],
  [FIELDS, { compare: { items: { order: "all" } } }, { code: "unknown-choice", key: "order" }],
  [FIELDS, { checks: { script: "gone.js" } }, { code: "file-missing", at: { file: "x.lab.yaml" } }],
  [[{ input: "A", turns: [{ input: "B" }, { text: "C" }], equals: "a" }], {}, { code: "unknown-key", key: "text" }],
  [FIELDS, { marks: "p.txt" }, { code: "json-syntax", at: { file: "p.txt", line: 1 } }],
])("bad input is refused with its place and cause %#", async (rows, manifest, problem) =>
  expect(await problemOf(load(labFiles(rows, manifest, TEXTS)))).toMatchObject(problem),
);

test("columns named like the later checks, or `turns`, are still expected fields", async () => {
  const row = { number: 3, script: "Latin", turns: [1], "check number": "7" };
  expect((await load(labFiles([{ input: "Hi", ...row }]))).cases[0].expect).toEqual({ fields: row });
});
