import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { etabli, jsonLines, scratchFolder } from "../../../tests/support/command.js";
import { fixture, SEEDED, services, variant } from "../../../tests/support/core.js";
import { fixtureServer, labWith } from "../../../tests/support/mcp.js";
import { draftSchema } from "../drafts/draft-schema";
import { lintVariant } from "./lint";
import fc from "fast-check";

const { triage } = JSON.parse(fixture("replies.schemas.json"));
const lint = (more, api = null) =>
  lintVariant(variant({ ...more, schemaText: JSON.stringify(more.schema ?? "") }), api, services.validator);
const marked = async (prompt) =>
  (await lint({ prompt, schema: triage })).map(
    ({ span, severity }) => `${severity} ${prompt.slice(span.start, span.end)}`,
  );

test.each([
  ['Example: {"category": "panne", "urgency": "high"}', ['error "panne"']],
  ['"It does not work" -> {"category": "outage", "urgency": "low"}', ['error "low"']],
  ['Input: I do not know → {"category": "help", "urgency": "high"}', ['error "help"']],
  ['Do not chat. For example:\n```json\n{"category": "outage", "urgency": 1}\n```', ["error 1"]],
  [
    "You are a helpful assistant. Be accurate and do your best.",
    ["hint You are a helpful assistant", "hint Be accurate", "hint do your best"],
  ],
  ["Sois utile.\nN’hallucine pas !", ["hint Sois utile", "hint N’hallucine pas"]],
])("%j is marked", async (prompt, marks) => expect(await marked(prompt)).toEqual(marks));

test.each([
  'Example: {"category": "outage", "urgency": "high"}',
  'Reply as {"category": "...", "urgency": "high|normal", "reason": "<why>"}',
  'Format: {"category": "string", "urgency": "high or normal"}',
  'Wrong: {"category": "panne", "urgency": "high"}',
  'Ne réponds jamais ceci :\n{"category": "panne", "urgency": "high"}',
  '{"category": "the category", "urgency": "the urgency level"}',
  '{"category": "catégorie", "urgency": "urgence"}',
  '## Bad example\n```json\n{"category": "panne", "urgency": "high"}\n```',
  'Wrong replies:\n{"category": "a", "urgency": "high"}\n{"category": "b", "urgency": "high"}',
  '{"category": "panne", "urgency": "high"} is wrong, because it is in French.',
  'Use {"urgency": "high"} when many are blocked.',
  'The input looks like {"ticket": 4, "text": "help", "urgency": 3}',
  `Follow this schema: ${JSON.stringify(triage)}`,
  "Be careful with dates. Logs can be helpful. Sois précis sur les dates.",
])("%j raises nothing", async (prompt) => expect(await marked(prompt)).toEqual([]));

const keywordsIn = async (more, api) =>
  (await lint(more, api)).map(({ problem }) => [problem.code, problem.keyword ?? problem.name].join(" ").trim());

test("misspelt keywords are errors, but property names and annotations are not keywords", async () => {
  const properties = {
    requried: {
      tpye: "string",
      maxlength: 3,
      example: "a",
      nullable: true,
      "x-enum": 1,
      note: "",
      count: 1,
      unit: "s",
    },
  };
  expect(await keywordsIn({ schema: { type: "object", properties, requried: [] } })).toEqual(
    ["requried", "tpye", "maxlength"].map((word) => `misspelt-keyword ${word}`),
  );
});

test("what an engine will not enforce is named only where it is asked to", async () => {
  const schema = {
    properties: {
      n: { type: "number", maximum: 1 },
      i: { type: "integer", maximum: 1 },
      l: { uniqueItems: true },
      d: { format: "date" },
    },
  };
  expect(await keywordsIn({ schema, settings: { constrain: true } }, "llama")).toEqual([
    "unenforced-keyword maximum",
    "unenforced-keyword uniqueItems",
  ]);
  expect(await keywordsIn({ schema, settings: { constrain: true } }, "openai")).toEqual([]);
  expect(await keywordsIn({ schema }, "llama")).toEqual([]);
});

test("tools need described parameters and more than a word, and Ollama strips their bounds", async () => {
  const properties = { a: { maximum: 7 }, b: { description: "B", items: { minLength: 1 } }, c: {} };
  const tools = [
    { name: "t", description: "Search.", parameters: { properties }, runner: { kind: "manual" } },
    {
      name: "u",
      description: "搜索笔记中的文字 c: a count",
      parameters: { properties: { c: {} } },
      runner: { kind: "manual" },
    },
  ];
  const always = ["thin-description", "undescribed-parameter a", "undescribed-parameter c"];
  expect(await keywordsIn({ tools }, "llama")).toEqual(always);
  expect(await keywordsIn({ tools }, "ollama")).toEqual([...always, "stripped-keyword maximum"]);
});

describe("etabli lint", () => {
  test("names file and line, reports a shared file once, and exits with 1", async () => {
    const folder = scratchFolder({
      "x.lab.yaml":
        "version: 1\ncases: c.jsonl\ndefaults: { prompt: p.txt, schema: s.json }\nvariants:\n  - { name: a, tools: t.yaml }\n  - { name: b, examples: e.jsonl }\n  - { name: c, grammar: g.gbnf }\n",
      "p.txt": 'Be helpful.\n{"category": "panne", "urgency": "high"}\n',
      "s.json": triage,
      "t.yaml": "- name: t\n  description: Finds a note.\n  parameters:\n    properties:\n      q: {}\n",
      "e.jsonl": jsonLines({ role: "user", content: "Hi" }, { role: "assistant", content: '{"category": "other"}' }),
      "g.gbnf": "root ::= gone",
      "c.jsonl": jsonLines({ input: "Hi" }),
    });
    onTestFinished(folder.remove);
    const { status, stdout } = await etabli(["lint", join(folder.path, "x.lab.yaml")]);
    const places = [...stdout.matchAll(/^(\w+): .*[/\\](\w+\.\w+:\d+): /gm)].map(
      ([, severity, place]) => `${severity} ${place}`,
    );
    expect([status, places]).toEqual([
      1,
      ["error p.txt:2", "hint p.txt:1", "warning t.yaml:5", "error e.jsonl:2", "error g.gbnf:1"],
    ]);
  });

  test("lists the servers' tools with --trust, and otherwise says that it did not", { timeout: 60_000 }, async () => {
    const cases = [{ input: "pid", never: "re_fuse" }];
    const folder = scratchFolder(labWith({ desk: fixtureServer({ ONLY: "refuse,count", WORDING: "Counts." }) }, cases));
    onTestFinished(folder.remove);
    const [without, trusted] = await Promise.all(
      [[], ["--trust"]].map((flags) => etabli(["lint", folder.path, ...flags])),
    );
    expect([without.status, trusted.status]).toEqual([0, 1]);
    expect(without.stdout).toMatch(/^note: the tools of desk were not checked.*--trust/);
    expect(trusted.stdout).toMatch(
      /^warning: .*x.lab.yaml:1: .*count.*\nerror: .*Did you mean `refuse`\?\n1 error, 1 warning/,
    );
  });
});

describe("a drafted schema", () => {
  test("has enums where values repeat, and requires what every example has", () => {
    const examples = [
      { kind: "a", why: "one", n: 1, tags: ["x"] },
      { kind: "b", why: "two", n: 2.5 },
      { kind: "a", why: "three", n: null },
    ];
    expect(draftSchema(examples)).toEqual({
      type: "object",
      properties: {
        kind: { enum: ["a", "b"] },
        why: { type: "string" },
        n: { type: ["number", "null"] },
        tags: { type: "array", items: { type: "string" } },
      },
      required: ["kind", "why", "n"],
      additionalProperties: false,
    });
  });

  test("accepts every example that it was drafted from", async () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("a", "b", 1, 0.5, true, null),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom("k", "type", "enum"), tie("value"), { noNullPrototype: true }),
      ),
    }));
    await fc.assert(
      fc.asyncProperty(fc.array(value, { minLength: 1, maxLength: 5 }), async (examples) => {
        for (const example of examples)
          expect(await services.validator.validate(draftSchema(examples), example)).toEqual([]);
      }),
      SEEDED,
    );
  });
});
