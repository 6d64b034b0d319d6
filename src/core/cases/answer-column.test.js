import { describe, expect, test } from "vitest";
import { readSheet, scoreSheet } from "../../../tests/support/answers.js";
import { problemOf } from "../../../tests/support/core.js";
import { confusionOf } from "../score/confusion";
import { floorOf } from "../score/floor";
import { wrongSoFar } from "../score/lost";
import { kindsAmong } from "./answer-column";

const sheet = (column, ...keys) => keys.map((key, at) => ({ input: `Case ${"abcdefgh"[at]}`, [column]: key }));
const verdictOf = ({ outcome, checks }) => (checks.some(({ unsure }) => unsure) ? "unsure" : outcome);

/** Of each reply to the first row. */
const verdicts = async (rows, replies, ...more) =>
  (await Promise.all(replies.map((reply) => scoreSheet(rows, [reply], ...more)))).flat().map(verdictOf).join(" ");

const INTENTS = sheet("intent", "refund", "refund", "delay", "delay");
/** Only the second variant has it. */
const withSchema = (properties) => [
  { variants: [{ name: "a" }, { name: "b", schema: "s.json" }] },
  { "s.json": JSON.stringify({ type: "object", properties }) },
];

test.each([
  [[18, "3 kg", "15%", "So.\n#### 9", 18], ["number"]],
  [["B", "(D)", "b"], ["choice"]],
  [[true, "No", "oui"], ["yes-no"]],
  [["spam", "ham", "spam", "ham", "eggs"], ["label"]],
  [["yes", "no", "maybe", "yes", "no"], ["label"]],
  [["Rome", "Rome", "Rome"], ["phrase"]],
  [["Y", "N", "Y"], ["yes-no"]],
  [["card_arrival", "top_up"], ["label"]],
  [["Spam", "spam", "Ham", "ham"], ["label"]],
  [[["Rome", "Roma"], "007", "12 Angry Men", "9:30"], ["phrase"]],
  [
    [8, "don't know", "don't know", "yes", { a: 1 }],
    ["number", "phrase", "yes-no", "exact"],
  ],
])("the kinds of the column %j are %j", async (keys, kinds) =>
  expect(kindsAmong((await readSheet(sheet("any name", ...keys))).cases)).toEqual(kinds),
);

describe("the manifest", () => {
  test("sets the kind, and labels that no case has", async () => {
    const rows = sheet("answer", "spam");
    expect(await verdicts(rows, ["It is spam. It is ham."])).toBe("pass");
    expect(await verdicts(rows, ["It is spam. It is ham."], { answers: { labels: ["spam", "ham"] } })).toBe("wrong");
    expect(await verdicts(sheet("answer", 7), ["7 crates hold 42."], { answers: { kind: "phrase" } })).toBe("pass");
  });

  test.each([
    [{ kind: "number" }, { code: "not-of-kind", answer: "many", at: { line: 2 } }],
    [
      { kind: "label", labels: [7] },
      { code: "not-a-label", answer: "many", at: { line: 2 } },
    ],
  ])("%j refuses a key that no reply could give", async (answers, problem) =>
    expect(await problemOf(readSheet(sheet("answer", 7, "many"), { answers }))).toMatchObject(problem),
  );

  test("changes how replies are read, and no case's hash", async () => {
    const [before, after] = await Promise.all(
      [{}, { answers: { kind: "phrase" } }].map((more) => readSheet(INTENTS, more)),
    );
    expect(after.cases[0].hash).toBe(before.cases[0].hash);
    expect(after.cases[0].readAs).not.toBe(before.cases[0].readAs);
  });
});

describe("the form of a reply is its variant's own affair", () => {
  const FORMS = [
    "refund",
    '"refund"',
    '{"intent": "refund", "why": "delay"}',
    '{"x": "Refund"}',
    '{"why": "", "answer": "refund"}',
  ];

  test.each([[[]], [withSchema({ intent: { enum: ["refund", "delay"] } })]])(
    "whatever the other has: %j",
    async (more) => {
      expect(await verdicts(INTENTS, FORMS, ...more)).toBe("pass pass pass pass pass");
      expect(await verdicts(INTENTS, ['{"a": "refund", "b": 1}', '["refund", "delay"]'], ...more)).toBe("unsure wrong");
    },
  );

  test("but its own schema must be satisfied", async () => {
    const [, files] = withSchema({ intent: {} });
    expect(await verdicts(INTENTS, FORMS.slice(0, 3), { defaults: { schema: "s.json" } }, files)).toBe(
      "invalid invalid pass",
    );
  });

  test("and a fence around JSON is a fault, as is leaked reasoning beside a schema", async () => {
    const [fenced, [, files]] = [['```json\n{"intent": "refund"}\n```'], withSchema({ intent: {} })];
    expect(await scoreSheet(INTENTS, fenced)).toMatchObject([
      { outcome: "invalid", findings: [{ code: "fenced-json" }] },
    ]);
    expect(
      await verdicts(
        INTENTS,
        [...fenced, '<think>So.</think>{"intent": "refund"}'],
        { defaults: { schema: "s.json" } },
        files,
      ),
    ).toBe("invalid invalid");
  });

  test.each([[withSchema({ city: { type: "string" } })], [[{ compare: { city: { text: "exact" } } }]]])(
    "free text that a schema or a rule names stays exact: %j",
    async (more) =>
      expect(
        await verdicts(
          sheet("city", "Rome", "Oslo"),
          ["Rome", '{"city": "Rome"}', "It is Rome.", '{"city": "rome"}'],
          ...more,
        ),
      ).toBe("pass pass wrong wrong"),
  );

  test("and so does a list", async () => {
    const replies = ['{"codes": ["a1", "b2"]}', '{"codes": ["a1"]}', "a1"];
    expect(await verdicts(sheet("codes", ["a1", "b2"]), replies, ...withSchema({ codes: {} }))).toBe(
      "pass wrong wrong",
    );
    expect(await verdicts(sheet("codes", ["a1", "b2"]), replies)).toBe("pass wrong pass");
  });
});

test.each(["", "Think inside <think> tags."])("reasoning is not read, under the prompt %j", async (prompt) => {
  const replies = ["<think>Rome? No.</think>Milan.", "<think>Milan? No.</think>Rome.", "<scratchpad>Rome</scratchpad>"];
  expect(await verdicts(sheet("answer", "Rome"), replies, { defaults: { prompt: "p.txt" } }, { "p.txt": prompt })).toBe(
    "wrong pass wrong",
  );
});

test("reasoning that leaks is still invalid where other checks would read it", async () =>
  expect(await verdicts([{ input: "?", answer: "Rome", "check.maxWords": 9 }], ["<think>Hm.</think>Rome"])).toBe(
    "invalid",
  ));

test("among labels, a number and a yes are still read as such", async () => {
  const answers = ["Yes, there is no difference.", "Maybe.", "I have no idea."];
  expect(await verdicts(sheet("answer", "yes", "no", "maybe", "yes", "no"), answers)).toBe("pass wrong wrong");
  expect(await verdicts(sheet("answer", 3, 2, "N/A", 3, 2), ["5 - 2 = 3", "2^3"])).toBe("pass wrong");
  expect(await verdicts(sheet("answer", "Y", "N"), ["Yes.", "Y", "N"])).toBe("pass pass wrong");
});

test("a number takes its column's tolerance", async () =>
  expect(
    await verdicts(sheet("total", 11.76), ["About 11.77.", "11.8"], { compare: { total: { tolerance: 0.01 } } }),
  ).toBe("pass wrong"));

test.each([
  [{ input: "?", answer: 7 }, "fields.answer"],
  [{ input: "?", expect: { answer: 7 } }, "answer"],
  [{ input: "?", ideal: ["7"] }, "states"],
  [{ instruction: "?", output: "7", category: "sums" }, "states"],
])("%j is read, under the key %s", async (row, key) =>
  expect((await scoreSheet([row], ["7 crates of 6 hold 42."]))[0].checks).toMatchObject([
    { key, pass: false, read: "42" },
  ]),
);

test("the checks `states` and `number` keep their own rules, but take no piece of a number", async () => {
  expect(await verdicts([{ input: "?", expect: { states: "7" } }], ["7 crates of 6 hold 42."])).toBe("pass");
  const replies = ["The answer is 5, of 8", "8 m2", "5/8", "-€8", "2^8", "16/2"];
  expect(await verdicts([{ input: "?", expect: { number: 8 } }], replies)).toBe("pass pass wrong wrong wrong pass");
});

test.each([
  [{ question: "?", answer: "Rome", Source: "An atlas", topic: "cities" }, "answer", ["Source", "topic"]],
  [{ question: "?", capital: "Rome", Source: "An atlas" }, "capital", ["Source"]],
])("in %j, only %s is expected", async (row, column, unused) => {
  const { cases, warnings } = await readSheet([row]);
  expect([cases[0].expect, warnings.map((each) => each.column)]).toEqual([{ fields: { [column]: "Rome" } }, unused]);
});

test("a row with an answer may stand beside one with `expect`", async () => {
  const rows = [
    { input: "A", answer: 7 },
    { input: "B", expect: { contains: "b" } },
  ];
  expect((await scoreSheet(rows, ["It is 7.", "b"])).map(verdictOf)).toEqual(["pass", "pass"]);
});

test("a reply is cut only once its answer is surely wrong", async () => {
  const [task] = (await readSheet(INTENTS)).cases;
  expect(["Refund", "delay"].map((value) => wrongSoFar(`{"intent": "${value}", "w`, task).length)).toEqual([0, 1]);
});

test("labels have a floor and a confusion table, whatever the form of the replies", async () => {
  const replies = ["Refund.", '{"intent": "delay"}', "It is a delay.", "No idea."];
  const results = (await scoreSheet(INTENTS, replies)).map((score, at) => ({ ...score, case: `c${at}` }));
  const { answers, casesAt } = confusionOf(results, "fields.intent");
  expect(answers).toEqual(["refund", "delay", null]);
  expect(answers.map((answer) => [casesAt("refund", answer), casesAt("delay", answer)].join("/"))).toEqual([
    "c0/",
    "c1/c2",
    "/c3",
  ]);
  expect(floorOf((await readSheet(INTENTS)).cases).score).toBe(0.5);
});
