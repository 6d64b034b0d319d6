// Each verdict and each request here is that of promptfoo 0.126.
import fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf, load, problemOf, SEEDED } from "../../../tests/support/core.js";
import { says } from "../../../tests/support/mock-engine.js";
import { benched, labFiles, outcomeOf } from "../../../tests/support/own-task.js";
import { assertionInCell } from "../cases/promptfoo-assertions";
import { readAssertion, writeAssertion } from "../checks/promptfoo-check";
import { sourceOf } from "../files/files";
import { labFromPromptfoo } from "./promptfoo-config";

const LIMA = [{ type: "contains", value: "Lima" }];
const PLAIN = { vars: { q: "Peru" }, assert: LIMA };

/** `config` is the text of a configuration, or what to lay over one with a prompt and a test. */
function imported(config, others) {
  const whole = typeof config === "string" ? config : { prompts: ["Q {{q}}"], tests: [PLAIN], ...config };
  const { manifest, files } = labFromPromptfoo(sourceOf(filesOf({ "p.yaml": whole, ...others })), "p.yaml");
  return { ...Object.fromEntries(files), "x.lab.yaml": files.get(manifest) };
}
const asserting = (assertion) => ({ tests: [{ ...PLAIN, assert: [assertion] }] });
const rowsOf = (lab) => lab["cases.jsonl"].trim().split("\n").map(JSON.parse);
const sentBy = async (lab) => (await benched(lab, "Lima")).requests.map(({ messages }) => messages.at(-1).content);

test.each([
  ["equals", "Lima", "Lima", ["lima", "Lima\n", " Lima"]],
  ["equals", " Lima", " Lima", ["Lima"]],
  ["equals", 42, "42", ["42.0"]],
  ["equals", "3.10", "3.10", ["3.1"]],
  ["equals", { a: 1 }, '{ "a": 1.0 }', ['{"a":"1"}']],
  ["not-equals", "Lima", "lima", ["Lima"]],
  ["contains", "42", "142", ["4 2"]],
  ["contains", "1000", "1000", ["1,000"]],
  ["contains", "can't", "I can't", ["I can’t", "I Can't"]],
  ["icontains", "straße", "STRAßE", ["STRASSE"]],
  ["contains-any", "Lima, Peru", "Peru", ["peru"]],
  ["not-contains-all", ["a", "b"], "a", ["ab"]],
  ["starts-with", "Li", "Lima", [" Lima"]],
  ["regex", "^Lima$", "Lima", ["Lima\n"]],
  ["regex", "^..$", "😀", ["😀😀"]],
  ["not-regex", "a|b", "c", ["b"]],
  ["word-count", { max: 2 }, "你好世界，朋友们", ["one - two"]],
  ["word-count", 1, "Lima", ["Lima, Peru"]],
  ["is-json", {}, "null", ["Lima"]],
])("%s %j passes %j, and not %j", async (type, value, right, wrong) => {
  const lab = imported(asserting({ type, value }));
  expect(await outcomeOf(lab, right)).toBe("pass");
  for (const reply of wrong) expect(await outcomeOf(lab, reply), reply).toMatch(/wrong|invalid/);
});

test.each([says(""), says("It is", { finish: "length" }), says("<think>Hm.</think>Quito")])(
  "the reply %j is judged, and its fault is still named",
  async (reply) => {
    const { results } = await benched(imported(asserting({ type: "not-contains", value: "Lima" })), () => reply);
    expect(results).toMatchObject([{ outcome: "pass", findings: [{ decisive: false }] }]);
  },
);

test("a failure has the assertions that failed, and the reply with its spaces", async () => {
  const lab = labFiles([{ input: "Peru?", expect: { promptfoo: ["contains: Lima", "equals: Lima"] } }]);
  expect((await benched(lab, "Lima\n")).results[0].checks).toEqual([
    { key: "promptfoo", pass: false, expected: ["equals: Lima"], actual: "Lima\n" },
  ]);
  expect(await problemOf(load(labFiles([{ input: "Peru?", expect: { promptfoo: "Lima" } }])))).toMatchObject({
    kind: "assertion",
  });
});

test("any text can be written in an assertion, and read back", () =>
  fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.json(), fc.string({ unit: fc.constantFrom(" ", "\n", "\u00a0", '"', "1", ":", "a") })),
      (text) => {
        const passes = readAssertion(writeAssertion("equals", text));
        expect([passes(text), passes(`${text} `)]).toEqual([true, false]);
      },
    ),
    SEEDED,
  ));

test.each([
  [" Lima ", { type: "equals", value: "Lima" }],
  ["latency(500)", { type: "latency" }],
  ["rouge-l: Lima", { type: "rouge-l" }],
  ["contains-any: {{a}}, b", { value: ["{{a}}", "b"] }],
])("the cell %j is %j", (cell, assertion) => expect(assertionInCell(cell)).toMatchObject(assertion));

test.each([
  [{ options: { transform: "output.trim()" } }, "options.transform"],
  [{ options: { prefix: "Hey" } }, "options.prefix"],
  [{ threshold: 0.5 }, "threshold"],
  [{ prompts: ["a"] }, "prompts"],
  [{ vars: { q: "{{other}}", other: "Peru" } }, "vars.q"],
  [{ vars: { q: { name: "Peru" } } }, "vars.q"],
  [{ vars: { q: "file://photo.png" } }, "vars.q"],
  [{ assert: [] }, "assert: []"],
  [{ assert: [{ ...LIMA[0], weight: 0 }] }, "assert: []"],
  [{ assert: [{ ...LIMA[0], normalizeUnicode: true }] }, "contains + normalizeUnicode"],
  [{ assert: [{ type: "llm-rubric", value: "Polite", threshold: 0.9 }] }, "llm-rubric + threshold"],
  [{ assert: [{ type: "regex", value: "\\p{L}" }] }, "regex"],
  [{ assert: [{ type: "regex", value: "\\ALima" }] }, "regex"],
  [{ assert: [{ type: "regex", value: "(?i)lima" }] }, "regex"],
  [{ assert: [{ type: "contains-any", value: '"a\\"b",c' }] }, "contains-any"],
])("a test with %j is not run, and names %s", async (more, name) => {
  const { cases, warnings } = await load(imported({ tests: [PLAIN, { ...PLAIN, ...more }] }));
  expect([cases.length, warnings.at(-1)]).toMatchObject([1, { names: [name], skipped: 1 }]);
});

const providing = (more) => ({ providers: [{ id: "openai:gpt", ...more }] });
const FORMAT = { type: "json_schema", json_schema: { name: "a", schema: { type: "object" } } };

test.each([
  [providing({ config: { tools: [{ name: "weather" }] } }), "assert + tools"],
  [providing({ transform: "output.trim()" }), "assert + transform"],
  [providing({ config: { response_format: FORMAT } }), "contains + response_format"],
  [{ defaultTest: { threshold: 0.5 } }, "threshold"],
  [{ tests: [{ ...PLAIN, options: { storeOutputAs: "q" } }] }, "options.storeOutputAs"],
  [{ prompts: ["{{q}}"], tests: [{ ...PLAIN, vars: { q: "- role: user\n  content: Hi" } }] }, "vars + role"],
  ["prompts: ['Q {{q}}']\ntests: [{ vars: { q: 2026-01-31 }, assert: [{ type: is-json }] }]", "vars.q"],
])("under %j, the test keeps no check and names %s", (config, name) =>
  expect(rowsOf(imported(config)).map((row) => [row.expect, row["x-left-out"]])).toEqual([[{}, name]]),
);

test.each([
  ["1.50", "", ["Q 1.5"]],
  ['"Peru\\n"', "", ["Q Peru"]],
  ["[a, b]", "", ["Q a", "Q b"]],
  ["[a, b]", "disableVarExpansion: true", ["Q a,b"]],
  ["file://list.json", "", ['Q [ "a", "b" ]']],
  ["file://list.yaml", "", ['Q ["a","b"]']],
])("the variable %s, with the options {%s}, sends %j", async (value, options, sent) => {
  const config = `prompts: ["Q {{q}}"]\ntests: [{ vars: { q: ${value} }, options: { ${options} }, assert: [{ type: is-json }] }]`;
  const files = { "list.json": '[ "a", "b" ]\n', "list.yaml": "- a\n- b\n" };
  expect(await sentBy(imported(config, files))).toEqual(sent);
});

test("a prompt is sent as promptfoo sends it, or is named", async () => {
  const prompts = ["file://a.txt", "file://b.md", "file://chat.txt", { raw: "Hot {{q}}", config: { temperature: 1 } }];
  const files = { "a.txt": "A\r\n{{q}}\r\n --- \r\n", "b.md": "B {{q}}\n", "chat.txt": "- role: user\n  content: Hi" };
  const lab = imported({ prompts: [...prompts, "C {{q.name}}", "D {# note #}"] }, files);
  expect(await sentBy(lab)).toEqual(["A\nPeru", "B Peru\n"]);
  expect((await load(lab)).warnings[0].leftOut).toEqual([
    "prompt chat",
    "prompt prompt: config",
    "prompt prompt: {{q.name}}",
    "prompt prompt: {# note #}",
  ]);
});

test("a test may refuse the default assertions", () => {
  const tests = [PLAIN, { ...PLAIN, options: { disableDefaultAsserts: true } }];
  const lab = imported({ tests, defaultTest: { assert: [{ type: "not-contains", value: "Peru" }] } });
  expect(rowsOf(lab).map((row) => row.expect.promptfoo)).toEqual([
    ["not-contains: Peru", "contains: Lima"],
    "contains: Lima",
  ]);
});
