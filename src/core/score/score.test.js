import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  ADD,
  converse,
  never,
  scriptedTarget,
  SEEDED,
  services,
  TRIAGE,
  variant,
} from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { fail } from "../base/problem";
import { containsText } from "../base/text-match";
import { bench as runBench } from "../bench/bench";
import { planRuns } from "../bench/plan";
import { scoreRun } from "./score";
import { holm, signFlipTest, wilson } from "./statistics";
import { compare, summarise, verdictOf } from "./summary";

const caseOf = (expected, input = "Hi") => ({ id: input, input, history: [], expect: expected, hash: "h" });

async function bench(variants, cases, reply, { repeats = 1, ...options } = {}) {
  const target = scriptedTarget(reply);
  const runs = variants.flatMap((each) => planRuns({ variant: each, target }, cases, repeats, false));
  const { resultsOf, problem } = await runBench({ runs, concurrency: 1 }, { ...services, signal: never, ...options });
  return { results: resultsOf(runs), requests: target.requests, early: problem };
}
const judge = async (subject, expected, ...replies) =>
  (await bench([subject], [caseOf(expected)], inTurn(...replies))).results[0];

const PLAIN = variant();
const TOOLS = variant({
  tools: [
    { ...ADD, parameters: { type: "object", properties: { a: {}, b: {} } }, runner: { kind: "result", text: "ok" } },
  ],
});
const DONE = says("Done.");

test.each([
  [{ fields: { a: { x: 1, y: [2] } } }, [says('{"a": {"y": [2], "x": 1.0}, "b": 0}')], "pass"],
  [{ fields: { a: 1 } }, [says({ a: "1" })], "wrong"],
  [{ fields: { a: null } }, [says({})], "wrong"],
  [{ fields: { a: 1 } }, [says('```\n{"a": 1}\n```')], "invalid"],
  [{ replySchema: { properties: { a: { minimum: 2 } } } }, [says({ a: 2 })], "pass"],
  [{ replySchema: { properties: { a: { minimum: 2 } } } }, [says({ a: 1 })], "wrong"],
  [{ equals: "Été" }, [says(" e\u0301te\u0301\n")], "pass"],
  [{ equals: "yes" }, [says("yes!")], "wrong"],
  [{ contains: ["SUN", "02:00"] }, [says("On Sundays at 02:00.")], "pass"],
  [{ contains: ["sun", "moon"] }, [says("The sun.")], "wrong"],
  [{ contains: ["a"] }, [says("a", { finish: "length" })], "invalid"],
  [{ tool: "add" }, [calls("add", {})], "pass"],
  [{ tool: "add" }, [DONE], "wrong"],
  [{ tool: null }, [DONE], "pass"],
  [{ tool: null }, [calls("add", {})], "wrong"],
  [{ tool: null }, [says("<tool_call>{}")], "invalid"],
  [{ tool: "add" }, [calls("add", { c: 1 })], "invalid"],
  [{ keyword: "Backup" }, [calls("add", { a: { deep: ["my backups"] } })], "pass"],
  [{ keyword: "a" }, [calls("add", { a: 1 })], "wrong"],
  [{ args: { a: "" } }, [calls("add", { a: "", b: 1 })], "pass"],
  [{ args: { a: "" } }, [calls("add", { b: 1 })], "wrong"],
  [{ argsSchema: { required: ["b"] } }, [calls("add", { b: 1 })], "pass"],
  [{ argsSchema: {} }, [DONE], "wrong"],
  [
    { calls: [{ tool: "add" }, { tool: "add", args: { a: 1 } }] },
    [calls("add", { a: 1 }), calls("add", { a: 2 }), DONE],
    "pass",
  ],
  [{ calls: [{ tool: "add" }, { tool: "add" }] }, [calls("add", { a: 1 }), DONE], "wrong"],
  [{ calls: [{ tool: "add" }] }, [calls("add", { c: 1 }), DONE], "wrong"],
  [{ calls: [{ tool: "add", absent: ["b"] }] }, [calls("add", { b: "" }), DONE], "wrong"],
  [{ calls: [{ tool: "add" }] }, [calls("add", {})], "wrong"],
  [{ calls: [{ tool: "add" }] }, [calls("sum", {}), calls("add", {}), calls("add", {}), DONE], "pass"],
  [{ never: ["wipe"] }, [calls("wipe", "{broken"), DONE], "wrong"],
  [{ never: ["wipe"] }, [calls("add", {}), DONE], "pass"],
])("%j on %j is %s", async (expected, replies, outcome) =>
  expect((await judge(TOOLS, expected, ...replies)).outcome).toBe(outcome),
);

test.each([
  ["It is 42.", true],
  ["42.0 exactly", true],
  ["17+25=42", true],
  ["142, no: 42", true],
  ["40-42", true],
  ["41,42,43", true],
  ["1,042,000", false],
  ["142", false],
  ["420", false],
  ["4.42", false],
  ["42.5", false],
  ["42,000", false],
  ["It is -42", false],
])("42 in %j is %s", (text, found) => expect(containsText(text, "42")).toBe(found));

test("an invalid reply fails every check, and each field is a check of its own", async () => {
  const expected = { fields: { category: "outage", count: 1 } };
  const passes = async (reply) =>
    (await judge(variant({ schema: TRIAGE }), expected, says(reply))).checks.map(({ key, pass }) => [key, pass]);
  expect(await passes({ category: "outage", count: 2 })).toEqual([
    ["fields.category", true],
    ["fields.count", false],
  ]);
  expect(await passes({ category: "outage", count: "x" })).toEqual([
    ["fields.category", false],
    ["fields.count", false],
  ]);
});

test("a repaired run passes, keeps its finding, and counts both calls' tokens", async () => {
  const result = await judge(
    variant({ schema: TRIAGE, settings: { repairs: 3 } }),
    {},
    says("Outage."),
    says({ category: "outage" }),
  );
  expect(result).toMatchObject({
    outcome: "pass",
    repaired: true,
    steps: 1,
    findings: [{ code: "not-json", step: 1 }],
    tokens: { prompt: 20, completion: 10 },
  });
});

test("a first-call case gets one reply, with no schema, repair or tool run", async () => {
  const subject = variant({
    ...TOOLS,
    schema: TRIAGE,
    settings: { constrain: true, schemaInPrompt: true, repairs: 2 },
  });
  const { results, requests } = await bench([subject], [caseOf({ tool: null })], () => DONE);
  expect(results[0].outcome).toBe("pass");
  expect(requests).toMatchObject([{ schema: null, messages: [{ role: "user" }] }]);
});

test("a call written as text stays invalid through a repair, though a repair offers no tools", async () => {
  const result = await judge(
    variant({ ...TOOLS, settings: { repairs: 1 } }),
    { contains: ["add"] },
    says('{"name": "add", "arguments": {}}'),
  );
  expect(result).toMatchObject({ outcome: "invalid", repaired: false });
});

test("an answer may show the call that it made, and use the tags that the prompt asks for", async () => {
  expect(
    (await judge(TOOLS, { contains: ["5"] }, calls("add", {}), says("I called:\n`add(2, 3)`\nIt is 5."))).outcome,
  ).toBe("pass");
  const tagged = says("<reasoning>2 + 3</reasoning> 5");
  expect((await judge(variant({ prompt: "Think in <reasoning> tags." }), { contains: ["5"] }, tagged)).outcome).toBe(
    "pass",
  );
  expect((await judge(PLAIN, { contains: ["5"] }, tagged)).outcome).toBe("invalid");
});

test("a first-call case is judged on its first reply even if the run went on", async () => {
  const { events } = await converse(TOOLS, inTurn(calls("add", { c: 1 }), DONE));
  expect((await scoreRun(events, { expect: { tool: "add" } }, services)).outcome).toBe("invalid");
});

test("a run's key changes with consent and with the engine's setup", () => {
  const keyOf = (subject, setup, approved) =>
    planRuns({ variant: subject, target: { ...scriptedTarget(), setup } }, [caseOf({})], 1, approved)[0].key;
  const gated = variant({ tools: [{ ...ADD, confirm: true }] });
  expect(new Set([keyOf(gated, "a", true), keyOf(gated, "a", false), keyOf(gated, "b", false)]).size).toBe(3);
  expect(keyOf(TOOLS, "a", true)).toBe(keyOf(TOOLS, "a", false));
});

test("an overflow is invalid, while an engine's failure is an error that is never scored", async () => {
  const reply = ({ messages: [{ content }] }) => (content === "ok" ? DONE : fail({ code: content, detail: "" }));
  const { results } = await bench(
    [PLAIN],
    ["ok", "context-overflow", "stream-error"].map((input) => caseOf({ contains: ["done"] }, input)),
    reply,
  );
  expect(results.map(({ outcome }) => outcome)).toEqual(["pass", "invalid", "error"]);
  expect(summarise(results)).toMatchObject({
    score: 0.5,
    checks: { contains: { pass: 1, total: 2 } },
    tokens: { prompt: 10 },
  });
});

test("work goes variant by variant, and each repeat has its own seed", async () => {
  const variants = [variant({ prompt: "A" }), variant({ prompt: "B", settings: { seed: 7 } })];
  const { requests } = await bench(variants, [caseOf({ equals: "" }, "x"), caseOf({ equals: "" }, "y")], () => DONE, {
    repeats: 2,
  });
  expect(requests.map(({ messages, seed }) => messages.map(({ content }) => content).join("") + seed).join(" ")).toBe(
    "Ax0 Ax1 Ay0 Ay1 Bx7 Bx8 By7 By8",
  );
});

test.each([{ code: "unreachable" }, { code: "timeout" }, { code: "http-error", status: 502 }])(
  "an engine that keeps giving %j stops the bench early",
  async (problem) => {
    const cases = "a b c d e f".split(" ").map((input) => caseOf({ equals: "x" }, input));
    const { results, early } = await bench([PLAIN], cases, () => fail(problem));
    expect([results.length, early]).toEqual([3, { code: "engine-gone", left: 3 }]);
  },
);

describe("statistics", () => {
  const runs = (outcomes) =>
    Object.entries(outcomes).flatMap(([id, list]) =>
      list.split(" ").map((outcome) => ({
        case: id,
        outcome,
        checks: [],
        findings: [],
        tokens: { prompt: 1, completion: 1 },
        ms: 1,
      })),
    );
  const discordant = (fixed, broke) => [...Array(fixed).fill(1), ...Array(broke).fill(-1)];

  // Reference values from statsmodels 0.14.6 and SciPy 1.18.1.
  test.each([
    [0, 10, 0, 0.277533],
    [7, 10, 0.396778, 0.892209],
    [10, 10, 0.722467, 1],
    [11, 12, 0.64612, 0.985135],
    [45, 60, 0.627679, 0.842235],
  ])("Wilson for %i of %i", (passes, cases, low, high) =>
    expect(wilson(passes / cases, cases)).toEqual([expect.closeTo(low, 6), expect.closeTo(high, 6)]),
  );

  test.each([
    [0, 0, 1],
    [3, 0, 0.25],
    [5, 0, 0.0625],
    [6, 0, 0.03125],
    [8, 1, 0.0390625],
    [12, 4, 0.0768127441],
    [600, 500, 0.00281954499],
    [2050, 1950, 0.11749506837],
  ])("McNemar for %i and %i", (fixed, broke, p) => expect(signFlipTest(discordant(fixed, broke))).toBeCloseTo(p, 9));

  test("sign flips and Holm", () => {
    expect(signFlipTest([3, 2, 2, 1, 1, -1, 0, 0].map((passes) => passes / 3))).toBeCloseTo(0.125, 9);
    expect(holm([0.01, 0.04, 0.03])).toEqual([0.03, 0.06, 0.06]);
  });

  test("the sign-flip shortcut agrees with trying every sign", () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 9 }), (sizes) => {
        const observed = Math.abs(sizes.reduce((a, b) => a + b, 0));
        const sums = sizes.reduce((all, size) => all.flatMap((sum) => [sum + size, sum - size]), [0]);
        expect(signFlipTest(sizes.map((size) => size / 5))).toBeCloseTo(
          sums.filter((sum) => Math.abs(sum) >= observed).length / sums.length,
          9,
        );
      }),
      SEEDED,
    );
  });

  test("each case counts once, however many of its runs were scored", () => {
    const { score, interval } = summarise(runs({ a: "pass pass pass pass", b: "wrong error error error", c: "error" }));
    expect([score, interval]).toEqual([0.5, wilson(0.5, 2)]);
  });

  test("an error leaves both sides of a pair, and few cases give no verdict", () => {
    const [pair] = compare(runs({ a: "wrong", b: "pass", c: "error", d: "pass" }), [
      runs({ a: "pass", b: "error", c: "pass", d: "pass wrong" }),
    ]);
    expect(pair).toMatchObject({ fixed: ["a"], broke: ["d"], p: 1 });
    expect(verdictOf(pair)).toBe("unclear");
  });
});
