import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { load, SEEDED, TRIAGE } from "../../../tests/support/core.js";
import { calls, inTurn, lastMessage, says } from "../../../tests/support/mock-engine.js";
import { benched, labFiles, outcomeOf } from "../../../tests/support/own-task.js";
import { sameJson } from "../base/json";
import { isSame, NO_RULES } from "../checks/compare";
import { commonCause } from "./common-cause";
import { differenceLines } from "./differences";
import { againstFloor, floorOf } from "./floor";
import { loosenings } from "./looser";
import { summarise } from "./summary";

const expecting = (checks, ...more) => labFiles([{ input: "Hi", expect: checks }], ...more);

test.each([
  [{ oneOf: ["yes", "oui"] }, " Oui ", "Oui, sure"],
  [{ excludes: ["sorry", 42] }, "It is 41.", "Sorry, no."],
  [{ matches: "^[A-Z]{2}\\-\\d+$" }, "AB-12\n", "ab-12"],
  [{ matchesNone: ["\\b42\\b", "(?i)^sorry"] }, "It is 142, sorry.", " Sorry, no."],
  [{ noNewNumbers: true }, "Hello.", "It costs $10."],
  [{ number: 1000 }, "2 x 500 makes 1,000.", "1000 less 1 is 999"],
  [{ number: { value: -12.5, tolerance: 0.1 } }, "about -12,45", "12.5"],
  [{ maxWords: 2 }, "Two words.", "Now three words"],
  [
    { fields: { "a.b": 1, "c[1].d": 2 } },
    { a: { b: 1 }, c: [{}, { d: 2 }] },
    { "a.b": 0, a: { b: 1 }, c: [{}, { d: 2 }] },
  ],
])("%j tells a right reply from a wrong one", async (checks, right, wrong) =>
  expect([await outcomeOf(expecting(checks), right), await outcomeOf(expecting(checks), wrong)]).toEqual([
    "pass",
    "wrong",
  ]),
);

test("a runaway pattern is an error, within its time limit", async () =>
  expect((await benched(expecting({ matches: "^(a+)+$" }), `${"a".repeat(40)}b`)).results[0].error.code).toBe(
    "validation-timeout",
  ));

test("in a sheet, a class of digits is one pattern, and a case can allow new numbers", async () => {
  const rows = 'input,check.matchesNone,check.noNewNumbers\nA,[123],FALSE\nB,"[""x"", ""7""]",\nC,[67],false\n';
  const { results } = await benched(labFiles(rows, { checks: { noNewNumbers: true } }), "It is 7.");
  expect(results.map(({ checks }) => checks.map(({ actual }) => actual))).toEqual([[[]], [["7"], ["7"]], [["[67]"]]]);
});

test("every case gets the lab's checks, its own key wins, and checkScore counts them", async () => {
  const rows = "input,check.maxWords,check.contains\nA,,one\nB,3,one\n";
  const { results } = await benched(labFiles(rows, { checks: { maxWords: 2 } }), "one two three");
  expect(summarise(results)).toMatchObject({
    score: 0.5,
    checkScore: 0.75,
    checks: { maxWords: { pass: 1, total: 2 } },
  });
});

test.each([
  ["Lima", "It is **lima**.", "pass"],
  ["Lima", { answer: "Lima" }, "pass"],
  ["Lima", { answer: "Not Lima" }, "wrong"],
  ["Lima", '```json\n{"answer": "Lima"}\n```', "invalid"],
  ["no", "Yes, I know.", "wrong"],
  ["A", "B is a good one", "wrong"],
  ["B", "b)", "pass"],
  ["Lima.", "Lima", "pass"],
  ["Lima", ["Quito", "Lima"], "wrong"],
  ["toxic", "It is non-toxic", "wrong"],
  ["C", "C++", "wrong"],
  [3, "3/4", "wrong"],
  [8, "You get 18.", "wrong"],
  [8, "8", "pass"],
])("a lone answer column of %j, and the reply %j: %s", async (answer, reply, outcome) =>
  expect(await outcomeOf(labFiles([{ question: "Well?", answer }]), reply)).toBe(outcome),
);

describe("compare", () => {
  const INVOICE = {
    total: 11.76,
    customer: { name: "Café Léon" },
    items: [
      { n: "a", price: 1 },
      { n: "b", price: 2 },
    ],
  };
  const NEAR = {
    total: 11.760001,
    customer: { name: "cafe  leon" },
    items: [
      { n: "b", price: 2.004 },
      { n: "a", price: 1 },
    ],
  };
  const RULES = {
    total: { tolerance: 0.01 },
    "customer.name": { text: "loose" },
    items: { order: "any" },
    "items[].price": { tolerance: 0.01 },
  };
  const outcome = (compare) => outcomeOf(expecting({ fields: INVOICE }, { compare }), NEAR);

  test("passes with every rule, and fails without any one", async () => {
    expect(await outcome(RULES)).toBe("pass");
    for (const path of Object.keys(RULES)) expect(await outcome({ ...RULES, [path]: undefined }), path).toBe("wrong");
  });

  test("holds for a call's arguments", async () => {
    const tools = {
      "t.json": [{ name: "pay", result: "ok", parameters: { type: "object", properties: { sum: {} } } }],
    };
    const lab = (compare) =>
      expecting(
        { args: { sum: 3 }, calls: [{ tool: "pay", args: { sum: 3 } }] },
        { compare, variants: [{ name: "a", tools: "t.json" }] },
        tools,
      );
    const passes = async (compare) =>
      (await benched(lab(compare), inTurn(calls("pay", { sum: 3.01 }), says("Paid.")))).results[0].checks.map(
        ({ pass }) => pass,
      );
    expect([await passes({}), await passes({ sum: { tolerance: 0.05 } })]).toEqual([
      [false, false],
      [true, true],
    ]);
  });

  test("with no rule is equality, and its differences are none only then", () =>
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 2 }), fc.jsonValue({ maxDepth: 2 }), fc.boolean(), (a, other, isCopy) => {
        const b = isCopy ? JSON.parse(JSON.stringify(a)) : other;
        expect(isSame(a, b, NO_RULES, "x")).toBe(sameJson(a, b));
        expect(differenceLines(a, b, NO_RULES, "x").every(({ kind }) => kind === "same")).toBe(sameJson(a, b));
      }),
      SEEDED,
    ));

  test("in any order pairs items one to one, even where a tolerance lets one fit two", () => {
    const rules = new Map([["x", { order: "any", tolerance: 1 }]]);
    expect([isSame([2, 1], [1.5, 3], rules, "x"), isSame([1, 1, 9], [1, 9, 9], rules, "x")]).toEqual([true, false]);
  });

  test("names the items that are missing, extra and different", () => {
    const [a, b, c] = ["a", "b", "c"].map((n, qty) => ({ n, qty }));
    const lines = differenceLines(
      [a, b, c],
      [{ n: "z", qty: 7 }, { ...c, qty: 5 }, a],
      new Map([["items", { order: "any" }]]),
      "items",
    );
    expect(lines.map(({ path, kind }) => `${path} ${kind}`)).toEqual([
      "items[0] same",
      "items[1] missing",
      "items[2].n same",
      "items[2].qty different",
      "items[0] extra",
    ]);
  });

  test("is offered, with the fewest rules, only where every failure of a field would pass", async () => {
    const offered = async (fields, ...replies) =>
      loosenings(
        (
          await benched(
            labFiles(replies.map((_, id) => ({ id, input: "Hi", expect: { fields } }))),
            inTurn(...replies.map((reply) => says(reply))),
          )
        ).results,
        NO_RULES,
      ).flatMap(({ rules }) => rules);
    expect(Object.fromEntries(await offered(INVOICE, NEAR))).toEqual({ ...RULES, total: { tolerance: 0.000001 } });
    expect(await offered({ total: 11.76 }, { total: 11.761 }, { total: 9.8 })).toEqual([]);
    expect(await offered({ rate: 0.001 }, { rate: 0.004 })).toEqual([]);
  });
});

describe("a script", () => {
  const checkBy = async (source) =>
    (await benched(expecting({ script: "k.js" }, {}, { "k.js": source }), { n: 1 })).results[0];
  test.each([
    ["({ json, input }) => json.n === 1 && input === 'Hi'", { pass: true }],
    ["() => ({ pass: false, reason: 'too low' })", { pass: false, reason: "too low" }],
    ["() => 'true'", { pass: false, reason: '→ "true"' }],
    ["({ json }) => { console.log('got', json) }", { pass: false, logs: ['got {"n":1}'] }],
  ])("%s", async (source, check) => expect((await checkBy(`export default ${source}`)).checks).toMatchObject([check]));

  test.each([
    ["export default ({ json }) => {\n  return json.a.b;\n}", 2],
    ["\n\nexport default () => ) 1", 3],
  ])("that throws is an error, with its line %#", async (source, line) =>
    expect(await checkBy(source)).toMatchObject({
      outcome: "error",
      error: { code: "script-failed", at: { file: "k.js", line } },
    }),
  );
});

describe("a conversation", () => {
  const FILES = {
    "t.json": [{ name: "add", run: "add.js" }],
    "add.js": "export default (_, { state }) => (state.n = (state.n ?? 0) + 1)",
    "k.js": "export default ({ state, input }) => state.n === 2 && input === 'Total?'",
  };
  const turns = [
    { input: "Again", expect: { tool: "add" } },
    { input: "Total?", expect: { tool: null, script: "k.js" } },
  ];
  const lab = labFiles(
    [{ input: "One", expect: { tool: "add" }, turns }],
    { variants: [{ name: "a", tools: "t.json", maxSteps: 2 }] },
    FILES,
  );
  const keys = ({ checks }) => checks.map(({ key, pass }) => `${key} ${pass}`);

  test("sends each turn after the model's own reply, with its own step cap and the same state", async () => {
    const { results, requests } = await benched(lab, (request) =>
      ["One", "Again"].includes(lastMessage(request)) ? calls("add", {}) : says(`Said ${request.messages.length}`),
    );
    expect(requests.at(-1).messages.map(({ content }) => content)).toEqual([
      "One",
      "",
      "1",
      "Said 3",
      "Again",
      "",
      "2",
      "Said 7",
      "Total?",
    ]);
    expect(results[0]).toMatchObject({
      outcome: "pass",
      steps: 5,
      earlier: ["Said 3", "Said 7"],
      reply: "Said 9",
      findings: [],
    });
    expect(keys(results[0])).toEqual(["tool true", "turn2.tool true", "turn3.tool true", "turn3.script true"]);
  });

  test("that is cut short fails the turns that it never had", async () => {
    const [result] = (await benched(lab, () => calls("add", {}))).results;
    expect([result.outcome, ...keys(result)]).toEqual([
      "wrong",
      "tool true",
      "turn2.tool false",
      "turn3.tool false",
      "turn3.script false",
    ]);
  });

  test("is invalid if any turn is", async () =>
    expect(
      await outcomeOf(
        labFiles([{ input: "A", turns: [{ input: "B", expect: { equals: "b" } }] }]),
        inTurn(says(""), says("b")),
      ),
    ).toBe("invalid"));
});

describe("the floor", () => {
  const floor = async (...lab) => floorOf((await load(labFiles(...lab))).cases)?.score ?? null;
  test("is the score of the best constant answer", async () => {
    expect(await floor("input,a,b\n1,x,y\n2,x,z\n3,x,\n4,,y\n5,w,y\n")).toBe(0.6);
    expect(
      await floor(
        "input,tool\n1,none\n2,none\n3,add\n4,none\n",
        { defaults: { tools: "t.json" } },
        { "t.json": [{ name: "add" }] },
      ),
    ).toBe(0.75);
    expect(await floor("input,check.maxWords\n1,5\n2,9\n")).toBe(1);
  });

  test("is null where a judge decides, or nothing is expected", async () => {
    expect(await floor("input,check.rubric\n1,Polite\n")).toBeNull();
    expect(await floor("input\n1\n", { variants: [{ name: "a", schema: "s.json" }] }, { "s.json": TRIAGE })).toBeNull();
  });

  test("is set only against a score on every case", () => {
    const against = (score, low, casesNotRun = 0) =>
      againstFloor({ scoreAtMost: score, interval: [low, 1], counts: { error: 0 }, casesNotRun }, 0.2);
    expect([against(0.2, 0.1), against(0.28, 0.18), against(0.5, 0.3), against(0.1, 0, 1)]).toEqual([
      "notAbove",
      "unclear",
      null,
      null,
    ]);
  });
});

test("a cause is common only if every run fails by it", async () => {
  const cause = async (reply) =>
    commonCause((await benched(labFiles("input,kind,size\n1,a,s\n2,b,s\n3,c,s\n"), reply)).results);
  expect(await cause("Sure!")).toMatchObject({ finding: { code: "not-json" } });
  expect(await cause({ kind: "z" })).toMatchObject({ check: { key: "fields.kind" }, isConstant: true });
  expect(await cause({ kind: "a", size: "s" })).toBeNull();
});
