import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest, variant } from "../../../tests/support/core.js";
import { BANK, BANK_CASES, clerk, schemaOf } from "../../../tests/support/bank.js";
import { lastMessage, says } from "../../../tests/support/mock-engine.js";
import { splitCases } from "./held-out";

async function setUp(files = BANK, reply = clerk) {
  const [engine, folder, out] = [await engineForTest({ reply }), scratchFolder(files), scratchFolder()];
  for (const each of [folder, out]) onTestFinished(each.remove);
  async function run(...args) {
    const ended = await etabli([
      ...args,
      ...(args[0] === "bench" && args.at(-1) === "--json" ? ["-"] : []),
      "--engine",
      engine.url,
    ]);
    const bodies = engine.requests.splice(0).map(({ body }) => body);
    return { ...ended, bodies, report: args.at(-1) === "--json" && JSON.parse(ended.stdout) };
  }
  return { folder, out, run, tune: (...flags) => run("tune", folder.path, "--variant", "a", ...flags) };
}

test("Improve climbs from one line, and its copy of the lab scores only the held-out cases", async () => {
  const { folder, out, run, tune } = await setUp();
  const { status, report, bodies } = await tune("--out", out.path, "--json");
  expect(report.steps).toMatchObject([
    { step: "labels", outcome: "kept", score: 1 / 3 },
    { step: "examples", outcome: "kept", score: 1 },
  ]);
  expect([status, report.calls, report.examples.length]).toEqual([0, bodies.length, 24]);
  expect(report.heldOut).toMatchObject({ before: 0, after: 1, verdict: "better", zeroAfter: 10 });
  // Ten seen cases and ten held-out ones are enough to know that it passes none.
  expect(bodies.filter((body) => !schemaOf(body))).toHaveLength(20);

  const [, improved] = (await run("bench", out.path, "--json")).report.variants;
  expect(improved).toMatchObject({ name: "a-improved", score: 1, counts: { pass: 12 }, seen: 24 });
  for (const [name, text] of Object.entries(BANK)) expect(readFileSync(join(folder.path, name), "utf8")).toBe(text);
  expect(await tune("--out", out.path)).toMatchObject({ status: 2, bodies: [], stderr: /not an empty folder/ });
});

test.each(["0", "1", "2"])(
  "no held-out case is sent before the verdict, or shown as an example (seed %s)",
  async (seed) => {
    const { report, bodies } = await (await setUp()).tune("--seed", seed, "--json");
    const shown = report.messages.map(({ content }) => content);
    const heldOut = BANK_CASES.map(([input]) => input).filter((input) => !shown.includes(input));
    const isOfVerdict = (body) => heldOut.includes(lastMessage(body));
    const verdict = bodies.slice(bodies.findIndex(isOfVerdict));
    const context = bodies.flatMap(({ messages }) => messages.slice(0, -1).map(({ content }) => content));
    expect([heldOut.length, verdict.every(isOfVerdict), context.filter((text) => heldOut.includes(text))]).toEqual([
      12,
      true,
      [],
    ]);
  },
);

test("whatever the model does on the held-out cases, the same steps are chosen", async () => {
  const { report } = await (await setUp()).tune("--json");
  const isSeen = (body) => report.messages.some(({ content }) => content === lastMessage(body));
  const spoilt = await setUp(BANK, (body) => (isSeen(body) ? clerk(body) : says("Once", { finish: "length" })));
  const { steps, heldOut } = (await spoilt.tune("--json")).report;
  expect([steps, heldOut.verdict]).toEqual([report.steps, "unclear"]);
});

test.each([5, 12, 40, 90])("a budget of %i calls holds, and still leaves a verdict", async (budget) => {
  const { report, bodies } = await (await setUp()).tune("--budget", `${budget}`, "--json");
  expect([bodies.length <= budget, report.heldOut.verdict === null]).toEqual([true, false]);
});

test("a step that gains nothing is dropped, and nothing is called better", async () => {
  const { stdout } = await (await setUp(BANK, () => says("I cannot say."))).tune();
  expect(stdout).toMatch(/1\. List the labels, and hold the model to them, no clear gain[^]*No step was kept\./);
});

test("a variant that decides is recorded and replayed, apart from one that does not", async () => {
  const variants = [false, true].map((decide) => ({ name: `${decide}`, schema: "s.json", constrain: true, decide }));
  const schema = {
    type: "object",
    properties: { category: { enum: ["lost_card", "new_loan", "refund"] } },
    required: ["category"],
  };
  const files = { ...BANK, "lab.lab.yaml": { version: 1, cases: "c.csv", variants }, "s.json": schema };
  const { folder, out, run } = await setUp(files, (body) =>
    says(body.max_tokens === 1 ? "new" : { category: "refund" }),
  );
  const recording = join(out.path, "r.json");
  const replies = ({ variants: all }) => all.map(({ results }) => JSON.parse(results[0].reply).category);
  const { report } = await run("bench", folder.path, "--record", recording, "--json");
  const replayed = JSON.parse((await etabli(["bench", folder.path, "--replay", recording, "--json", "-"])).stdout);
  expect([replies(report), replies(replayed)]).toEqual(Array(2).fill(["refund", "new_loan"]));
});

test("the command prints the next step and the lookup, and the report has both", async () => {
  const { folder, run } = await setUp();
  expect((await run("bench", folder.path)).stdout).toMatch(/most similar[^]*never told your labels[^]*\+ .*lost_card/);
  expect((await run("bench", folder.path, "--json")).report).toMatchObject({
    lookup: 1,
    nextStep: { variant: "a", step: "labels", cases: { length: 36 } },
  });
});

test("a variant that was shown every case has no score, and passes no gate", async () => {
  const files = {
    ...BANK,
    "lab.lab.yaml": BANK["lab.lab.yaml"].replace("name: a", "name: a, examples: e.json"),
    "e.json": BANK_CASES.flatMap(([input, label]) => [
      { role: "user", content: ` ${input.toUpperCase()}` },
      { role: "assistant", content: label },
    ]),
  };
  const { folder, run } = await setUp(files, (body) => says(new Map(BANK_CASES).get(lastMessage(body))));
  const { status, report } = await run("bench", folder.path, "--min-score", "0.5", "--json");
  expect([status, report.variants[0]]).toMatchObject([1, { score: null, seen: 36, counts: { pass: 0 } }]);
});

test("a case among the examples fails no gate and no JUnit test, is not ablated, and is named in the sheet", async () => {
  const [[input, label]] = BANK_CASES;
  const files = {
    ...BANK,
    "lab.lab.yaml": BANK["lab.lab.yaml"].replace("name: a", "name: a, examples: e.json"),
    "e.json": [
      { role: "user", content: input },
      { role: "assistant", content: label },
    ],
  };
  const answers = new Map(BANK_CASES);
  const { folder, out, run } = await setUp(files, (body) => says(answers.get(lastMessage(body))));
  const [saved, junit, sheet] = ["r.json", "r.xml", "r.csv"].map((name) => join(out.path, name));
  await run("bench", folder.path, "--json", saved);
  answers.set(input, "refund");
  const { status } = await run("bench", folder.path, "--baseline", saved, "--junit", junit, "--csv", sheet);
  expect([status, readFileSync(junit, "utf8")]).toEqual([
    0,
    expect.stringMatching(/failures="0" errors="0" skipped="1"/),
  ]);
  expect(readFileSync(sheet, "utf8")).toMatch(/,seen\r?\n.*,true\r?\n.*,\r?\n/);
  expect((await run("ablate", folder.path, "--variant", "a")).bodies.map(lastMessage)).not.toContain(input);
});

const caseOf = (n, more) => ({ id: `c${n}`, input: `Input ${n}`, history: [], expect: { equals: "x" }, ...more });

test("cases that differ only by a variable are different inputs, if the variant uses it", () => {
  const cases = Array.from({ length: 9 }, (_, n) => caseOf(n, { input: `Say ${n % 3}`, vars: { who: `${n}` } }));
  const inputsHeld = (subject) =>
    [0, 1, 2].map((seed) => new Set(splitCases(subject, cases, seed).heldOut.map(({ input }) => input)).size);
  expect(inputsHeld(variant())).toEqual([1, 1, 1]);
  for (const uses of [{ prompt: "You are {{who}}." }, { message: "{{input}} to {{who}}" }])
    expect(Math.max(...inputsHeld(variant(uses)))).toBeGreaterThan(1);
});

test("each answer gives a third of its cases, and a lone one is never held out", () => {
  const answers = "aaaaaabbbbbbc".split("");
  const cases = answers.map((equals, n) => caseOf(n, { expect: { equals } }));
  for (let seed = 0; seed < 20; seed++)
    expect(splitCases(variant(), cases, seed).heldOut.map((each) => each.expect.equals)).toEqual(["a", "a", "b", "b"]);
});
