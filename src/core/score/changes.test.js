// What counts as evidence: unsure runs go against the winner, and one input counts once.
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { load, SEEDED } from "../../../tests/support/core.js";
import { lastMessage, says } from "../../../tests/support/mock-engine.js";
import { benched, labFiles } from "../../../tests/support/own-task.js";
import { toMarkdown } from "../../messages/documents/report";
import { words } from "../../messages/english";
import { verdictSentence } from "../../messages/verdict";
import { reportTable } from "../../node/commands/report-table";
import { english } from "../../node/host/english";
import { plainTask } from "../cases/task";
import { toJunit } from "../report/exports";
import { toCsv } from "../report/sheet";
import { failedGates, parseBaseline } from "../report/gates";
import { reportOf } from "../report/report";
import { wordedReport } from "../report/worded";
import { againstFloor } from "./floor";
import { underMarks } from "./score";
import { wilson } from "./statistics";
import { drawOrder, watchPairs } from "./stopping";

const RUN = {
  repeat: 1,
  input: "",
  calls: [],
  findings: [],
  warnings: [],
  ms: 1,
  tokens: { prompt: 1, completion: 1 },
};
const check = (sign) => ({ key: "equals", expected: "1", actual: sign, pass: sign === "1", unsure: /[?¿]/.test(sign) });
const scored = (reply, checks, task = plainTask("")) => underMarks({ ...RUN, reply, checks }, task);

/** A sign for each case, in the order of the draw: 1 passes, 0 fails, ? and ¿ are unsure, and a space was not run. */
function reportOn(a, b, mayStop = false) {
  const cases = Array.from(a, (_, n) => ({ ...plainTask(`c${n}`), id: `c${n}`, unmarkedHash: `c${n}` }));
  const variants = Object.entries({ a, b }).map(([name, signs]) => ({
    name,
    engine: "e",
    model: "m",
    casesNotRun: 0,
    results: drawOrder(cases).flatMap(({ id }, at) =>
      signs[at] === " " ? [] : { case: id, caseHash: id, ...scored(signs[at], [check(signs[at])]) },
    ),
  }));
  return reportOf({ title: "", cases }, { variants }, { baseline: null, variants: ["a", "b"], models: [], mayStop });
}
const versus = (...given) => reportOn(...given).variants[1].versusBaseline;

test("a run is unsure only if nothing else fails it, and no mark settles it", () => {
  const marked = (right) => ({ ...plainTask(""), marks: [{ reply: "x", right }] });
  const unsure = scored("x", [check("1"), check("?")]);
  expect(unsure).toMatchObject({ outcome: "wrong", unsure: true });
  expect(scored("x", [check("0"), check("?")])).not.toHaveProperty("unsure");
  for (const right of [true, false]) {
    const settled = underMarks(unsure, marked(right));
    expect([settled.outcome, settled.unsure]).toEqual([right ? "pass" : "wrong", undefined]);
    expect(underMarks(settled, plainTask(""))).toEqual(unsure);
  }
});

test("the score has a range, which the interval covers and the floor respects", () => {
  const [a] = reportOn("11??0", "11111").variants;
  expect(a).toMatchObject({ score: 0.4, scoreAtMost: 0.8, counts: { pass: 2, wrong: 3, unsure: 2 } });
  expect(a.interval).toEqual([wilson(0.4, 5)[0], wilson(0.8, 5)[1]]);
  expect([0.6, 0.8].map((floor) => againstFloor(a, floor))).toEqual(["unclear", "notAbove"]);
});

test.each([
  ["000000", "111111", "better", undefined],
  ["00000?", "111111", "unclear", 1],
  ["000000", "11111?", "unclear", 1],
  ["111111", "00000?", "unclear", 1],
  ["0000000", "111111?", "better", undefined],
  ["000000?", "1111110", "unclear", 1],
  ["??????", "¿¿¿¿¿¿", "unclear", 12],
  // No marks could give a verdict: there are too few cases, or both gave the same replies.
  ["00?", "111", "unclear", undefined],
  ["??????", "??????", "unclear", undefined],
])("%j against %j is %s, with %s to mark", (a, b, verdict, toMark) => {
  for (const mayStop of [false, true]) {
    const found = versus(a, b, mayStop);
    expect([found.verdict, found.toMark, "moreCases" in found]).toEqual([
      verdict,
      toMark,
      verdict === "unclear" && !toMark,
    ]);
  }
});

test("a bench does not stop on unsure runs", () => {
  const rest = " ".repeat(20);
  const stops = (a, b) => {
    const [before, after] = reportOn(a, b).variants.map(({ results }) => results);
    return watchPairs((place) => after[place] && [[before[place]], [after[place]]], 1)();
  };
  expect([stops("000000000", "111111111"), stops("00000000?", "111111111"), stops("111111111", "00000000?")]).toEqual([
    "better",
    null,
    null,
  ]);
  expect(versus(`00000000?${rest}`, `111111111${rest}`, true)).toMatchObject({ verdict: "unclear", toMark: 1 });
});

test("a verdict holds however the unsure runs are then marked", () => {
  const row = fc.tuple(
    fc.constantFrom(..."000001?".split("")),
    fc.constantFrom(..."111110¿".split("")),
    fc.boolean(),
    fc.boolean(),
  );
  let verdicts = 0;
  fc.assert(
    fc.property(
      fc.array(row, { minLength: 8, maxLength: 25 }),
      fc.boolean(),
      fc.boolean(),
      (rows, mayStop, isSwapped) => {
        const sides = isSwapped ? [1, 0] : [0, 1];
        const { verdict } = versus(...sides.map((at) => rows.map((each) => each[at]).join("")), mayStop);
        const marked = sides.map((at) => rows.map((each) => each[at].replace(/[?¿]/, Number(each[at + 2]))).join(""));
        if (verdict !== "unclear" && ++verdicts) expect(versus(...marked, mayStop).verdict).toBe(verdict);
      },
    ),
    SEEDED,
  );
  expect(verdicts).toBeGreaterThan(20);
});

test("the page, the command and the exports say what is unsure, and ask for marks and not for cases", () => {
  const report = reportOn("00000???", "11111111", true);
  const worded = wordedReport(report, english);
  expect(verdictSentence(report.variants, words).join(" ")).toBe(
    "No verdict yet between “b” and “a”. It depends on 3 replies that code cannot judge. Mark them right or wrong.",
  );
  const table = reportTable(report);
  expect(table).toMatch(/pass +unsure +wrong[^]*a +0% to 38% +0-69 +0 +3 +5 [^]*left open by 3 unsure replies\. Mark/);
  expect(table).not.toMatch(/more case|few cases/);
  expect(
    Papa.parse([...toCsv(worded, { cases: [] })].join("").trim(), { header: true }).data.filter(
      ({ unsure }) => unsure === "true",
    ),
  ).toMatchObject(Array(3).fill({ outcome: "wrong", why: expect.stringContaining("code cannot tell") }));
  expect(
    toJunit(worded)
      .join("")
      .match(/(?<=type=")\w+/g),
  ).toEqual([...Array(5).fill("wrong"), ...Array(3).fill("unsure")]);
  const markdown = toMarkdown({ time: 0, note: "", manifest: "x", files: new Map() }, report, words);
  expect([markdown.includes("0% to 38%"), markdown.match(/\| unsure \|/g).length]).toEqual([true, 4]);
});

test("a gate neither passes on an unsure run nor calls it a regression", () => {
  const [a, b] = wordedReport(reportOn("111?", "10??"), english).variants;
  const baseline = parseBaseline("r.json", JSON.stringify({ version: 1, variants: [{ ...a, name: "b" }] }));
  const said = (gates) => failedGates(b, gates).map(({ message }) => message);
  expect(said({ baseline })).toEqual([
    expect.stringMatching(/^b no longer passes 1 /),
    expect.stringMatching(/^Code cannot tell whether b still passes 1 /),
  ]);
  expect([0.25, 0.75, 0.8].map((minScore) => said({ minScore }))).toEqual([
    [],
    [expect.stringContaining("depends on 2 unsure")],
    ["b scored 0.250 to 0.750, under the minimum of 0.8."],
  ]);
});

/** Variant `a` always says "no", and `b` says the input. */
async function benchOf(rows, marks = "") {
  const variants = [{ name: "a" }, { name: "b", seed: 7 }];
  const files = labFiles(rows, { variants, marks: "m.jsonl" }, { "m.jsonl": marks });
  const { lab, results } = await benched(files, (request) => says(request.seed === 7 ? lastMessage(request) : "no"));
  const runs = variants.map(({ name }, at) => ({
    name,
    results: results.slice(at * rows.length, (at + 1) * rows.length),
  }));
  const rule = (mayStop) => ({ baseline: null, variants: ["a", "b"], models: [], mayStop });
  return [false, true].map((mayStop) => reportOf({ title: "", cases: lab.cases }, { variants: runs }, rule(mayStop)));
}
const times = (count, row) => Array.from({ length: count }, (_, n) => row(n));

test("copies count once, whatever their ids and marks, and each keeps its results", async () => {
  const rows = [...times(12, (n) => ({ id: `c${n}`, input: "yes", equals: "yes" })), { input: "x", equals: "no" }];
  for (const {
    floor,
    variants: [a, b],
  } of await benchOf(rows, '{"case": "c3", "reply": "yes", "right": true}')) {
    expect([a.score, b.score, floor.score, b.interval]).toEqual([0.5, 0.5, 0.5, wilson(0.5, 2)]);
    expect(b.versusBaseline).toMatchObject({ fixed: ["c0"], p: 1, difference: 0, verdict: "unclear" });
    expect([new Set(b.results.map((result) => result.case)).size, b.counts.pass]).toEqual([13, 12]);
  }
});

test("different checks on one input each count in the score, and once in the interval and the verdict", async () => {
  for (const {
    variants: [, b],
  } of await benchOf(times(12, (n) => ({ input: "a b c d e f g h i j k l", contains: "abcdefghijkl"[n] })))) {
    expect(b).toMatchObject({ score: 1, interval: wilson(1, 1), versusBaseline: { p: 1, verdict: "unclear" } });
    expect(b.versusBaseline.fixed).toHaveLength(12);
  }
});

test.each([
  [[{ equals: "a" }, { equals: "a", id: "b" }, { equals: "a" }], [{ code: "copied-cases", count: 2, lines: [1, 2] }]],
  [
    [{ answer: "Rome" }, { input: "other", answer: "Oslo" }, { answer: "Milan" }],
    [{ code: "two-answers", lines: [1, 3] }],
  ],
  [[{ expect: { number: 1 } }, { expect: { number: 2 } }], [{ code: "two-answers" }]],
  [[{ expect: { fields: { a: 1 } } }, { expect: { fields: { a: 1, b: 2 } } }], [{ code: "same-input" }]],
  [[{ contains: "a" }, { contains: "b" }], [{ code: "same-input", count: 1 }]],
  [
    [
      { equals: "a" },
      {
        equals: "b",
        history: [
          { role: "user", content: "Hi" },
          { role: "assistant", content: "Yes" },
        ],
      },
    ],
    [],
  ],
])("the warnings about %j", async (rows, warnings) =>
  expect((await load(labFiles(rows.map((row) => ({ input: "Q", ...row }))))).warnings).toMatchObject(warnings),
);
