import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { etabli, jsonLines, scratchFolder } from "../../../tests/support/command.js";
import { converse, engineForTest, never, scriptedTarget, SEEDED, variant } from "../../../tests/support/core.js";
import { calls, deadAddress, inTurn, lastMessage, says, systemOf } from "../../../tests/support/mock-engine.js";
import { benchLab } from "../../node/playwright";
import { byModel } from "../bench/plan";
import { exchangesOf, writeRecording } from "../bench/recorder";
import { parseRecording } from "../recordings/read-recording";
import { replayTarget } from "../recordings/recording";
import { confusionOf, INVALID } from "../score/confusion";
import { summarise } from "../score/summary";
import { toJunit } from "./exports";
import { toCsv } from "./sheet";
import { compareEntries, keyChange } from "./notebook";
import fc from "fast-check";
import Papa from "papaparse";

const CASES = [
  { id: "c1", input: "one", contains: "one" },
  { id: "c2", input: "two", contains: "two" },
];

function project(variants = "[{ name: a, prompt: p.txt, tools: t.yaml }]") {
  const folder = scratchFolder({
    "x.lab.yaml": `version: 1\ncases: c.jsonl\nvariants: ${variants}\n`,
    "p.txt": "Echo.",
    "t.yaml": "- { name: echo, run: echo.js }",
    "echo.js": "export default () => 'heard'",
    "c.jsonl": jsonLines(...CASES),
  });
  onTestFinished(folder.remove);
  const at = (name) => join(folder.path, name);
  return {
    at,
    bench: (...flags) => etabli(["bench", at("x.lab.yaml"), ...flags]),
    read: (name) => readFileSync(at(name), "utf8"),
  };
}
const echo = (body) => says(lastMessage(body));

describe("record and replay", () => {
  const outcomes = ({ stdout }) =>
    JSON.parse(stdout).variants.map(({ results }) =>
      results.map(({ reply, outcome, tokens, calls: made }) => [reply, outcome, tokens, made]),
    );

  test("a replay gives each variant and repeat its own replies, says that it is one, and makes up nothing", async () => {
    let count = 0;
    const engine = await engineForTest({
      api: "ollama",
      models: ["s", "l"],
      key: "sk-secret",
      reply: (body) => (body.messages.length === 2 ? calls("echo", {}) : says(`one ${count++}`)),
    });
    const { at, bench, read } = project(
      "[{ name: a, prompt: p.txt, tools: t.yaml }, { name: b, prompt: p.txt, tools: t.yaml, repairs: 1 }, { name: c, prompt: p.txt, tools: t.yaml, model: l }]",
    );
    const live = await etabli(
      [
        "bench",
        at("x.lab.yaml"),
        "--engine",
        engine.url,
        "--repeats",
        "2",
        "--record",
        at("r.json"),
        "--json",
        "-",
        "--allow-lab-models",
      ],
      { ETABLI_API_KEY: "sk-secret" },
    );
    const asked = engine.requests.length;
    const replay = (repeats) =>
      bench("--replay", at("r.json"), "--engine", engine.url, "--repeats", repeats, "--json", "-");
    const replayed = await replay("2");
    expect([replayed.status, outcomes(replayed)]).toEqual([0, outcomes(live)]);
    expect(JSON.parse(replayed.stdout).variants[2]).toMatchObject({
      model: "l",
      engine: expect.stringMatching(/^recording of Ollama 0.0-mock, \d{4}-/),
    });
    expect(read("r.json")).not.toContain("sk-secret");

    expect(JSON.parse((await replay("3")).stdout).variants[0].counts.error).toBe(2);
    writeFileSync(at("p.txt"), "Echo!");
    expect(await replay("1")).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("error in 6 run(s): There is no recording"),
    });
    expect(engine.requests).toHaveLength(asked);
  });

  test("twin cases keep their own replies, another model is refused, and a failed recording replaces nothing", async () => {
    const engine = await engineForTest({ reply: inTurn(says("one"), says("no"), { status: 400 }) });
    const { at, bench, read } = project();
    writeFileSync(at("c.jsonl"), jsonLines(CASES[0], { ...CASES[0], id: "twin" }));
    await bench("--engine", engine.url, "--record", at("r.json"));
    const recorded = read("r.json");
    expect((await bench("--engine", engine.url, "--record", at("r.json"))).stderr).toContain("r.json.partial");
    expect(read("r.json")).toBe(recorded);
    expect(JSON.parse((await bench("--replay", at("r.json"), "--json", "-")).stdout).variants[0].score).toBe(0.5);
    expect((await bench("--replay", at("r.json"), "--model", "other")).status).toBe(2);
  });

  test("any reply survives being recorded and replayed", async () => {
    const text = fc.string({ unit: "binary" });
    await fc.assert(
      fc.asyncProperty(text, text, async (prompt, content) => {
        const subject = variant({ prompt });
        const { events, requests } = await converse(subject, () => ({ content, reasoning: prompt }));
        const exchanges = exchangesOf({ variant: subject, case: { expect: {} }, repeat: 1 }, events, {
          engine: "e",
          model: "m",
          date: "2026-01-01",
        });
        const { engine } = replayTarget(
          parseRecording("r.json", [...writeRecording(exchanges)].join("")),
          subject.settings,
        );
        expect(await engine.chat(requests[0], { signal: never })).toMatchObject({ content, reasoning: prompt });
      }),
      SEEDED,
    );
  });

  test.each([
    ["{}", /not a recording/],
    ['{"format": "etabli-recording", "version": 2}', /newer/],
    ['{"format": "etabli-recording", "version": 1,\n"exchanges": [{}]}', /r\.json:2: `variant` is missing/],
  ])("%s is refused", async (text, message) => {
    const { at, bench } = project();
    writeFileSync(at("r.json"), text);
    expect(await bench("--replay", at("r.json"))).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

describe("--baseline", () => {
  async function withBaseline(reply = echo) {
    const engine = await engineForTest({ reply });
    const lab = project();
    await lab.bench("--engine", engine.url, "--repeats", "2", "--json", lab.at("base.json"));
    return {
      ...lab,
      engine,
      check: (...flags) => lab.bench("--engine", engine.url, "--baseline", lab.at("base.json"), ...flags),
    };
  }

  test("names each case that no longer passes, and --junit has it too", async () => {
    const { at, read, engine, check } = await withBaseline();
    writeFileSync(at("c.jsonl"), jsonLines({ id: "new", input: "x", contains: "y" }, ...CASES));
    expect(await check()).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("for 1 case(s), and does not guard"),
    });
    engine.reply = (body) => says(systemOf(body) && "<one> & \u0007");
    const { status, stderr } = await check("--junit", at("j.xml"));
    expect([status, stderr.match(/^ {2}\w+/gm)]).toEqual([1, ["  c2"]]);
    expect(stderr).toContain('contains: expected "two", got "<one>');
    expect(read("j.xml")).toMatch(
      /<testsuite name="a" tests="3" failures="2" errors="0"[^]*name="c2".*<failure type="wrong".*Reply: &lt;one&gt; &amp; \ufffd</,
    );
  });

  test("refuses one in which nothing was scored", async () => {
    const { check } = await withBaseline(() => ({ status: 400 }));
    expect(await check()).toMatchObject({ status: 2, stderr: expect.stringContaining("would guard nothing") });
  });

  test("does not hold a flaky case against the run", async () => {
    const { engine, check } = await withBaseline((body) => (body.seed === 1 ? says("no") : echo(body)));
    engine.reply = () => says("no");
    expect((await check()).status).toBe(0);
  });

  test.each([
    ["c.jsonl", jsonLines(CASES[0]), /Missing now: c2/],
    ["c.jsonl", jsonLines(CASES[0], { ...CASES[1], contains: "t" }), /Edited since: c2/],
    ["x.lab.yaml", "version: 1\ncases: c.jsonl\nvariants: [{ name: other }]", /no variant in common/],
    ["base.json", "[]", /base\.json:1/],
  ])("exits with 2 before any engine is asked, after a change to %s", async (file, text, message) => {
    const { at, bench } = await withBaseline();
    writeFileSync(at(file), text);
    expect(await bench("--engine", await deadAddress(), "--baseline", at("base.json"))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

const result = (id, outcome, more) => ({
  case: id,
  outcome,
  repeat: 1,
  input: id,
  reply: "",
  calls: [],
  checks: [],
  findings: [],
  repairs: 0,
  ms: 10,
  tokens: { prompt: 200, completion: 50 },
  ...more,
});

test("exports keep text as text", () => {
  const inputs = ["=1+1", "@x", "-2", "007", "1/2", "TRUE", 'a,"b"\nc'];
  const report = {
    lab: "L",
    variants: [
      { name: '"v"', engine: "e", model: "m", results: inputs.map((input) => result("c", "pass", { input })) },
    ],
  };
  expect(
    Papa.parse([...toCsv(report, { cases: [] })].join("").trim(), { header: true }).data.map(({ input }) => input),
  ).toEqual([...inputs.slice(0, -1).map((input) => `'${input}`), inputs.at(-1)]);
  expect(toJunit(report).join("")).toContain('<testsuite name="&quot;v&quot;" tests="7" failures="0"');
});

test("the figures of a variant leave out its errors", () => {
  const results = [
    result("a", "pass", { repairs: 1, repaired: true }),
    result("a", "invalid", { repairs: 2, ms: 30 }),
    result("b", "error", { ms: 9000, tokens: { prompt: null, completion: null } }),
  ];
  expect(summarise(results)).toMatchObject({
    tokensPerRun: 250,
    scorePerThousandTokens: 2,
    medianMs: 20,
    p95Ms: 29,
    repairsTried: 2,
    flaky: ["a"],
  });
});

test("a confusion matrix keeps invalid replies apart from answers", () => {
  const chose = (id, outcome, expected, actual) => result(id, outcome, { checks: [{ key: "tool", expected, actual }] });
  const matrix = confusionOf(
    [chose("a", "pass", null, null), chose("b", "invalid", null, null), chose("c", "wrong", "read", "search")],
    "tool",
  );
  expect([matrix.answers, matrix.rows]).toEqual([[null, "read", "search"], 2]);
  expect([matrix.casesAt(null, null), matrix.casesAt(null, INVALID), matrix.casesAt("read", "search")]).toEqual([
    ["a"],
    ["b"],
    ["c"],
  ]);
});

test("an edited answer key is flagged, and fixes nothing", () => {
  const entry = (hashes, outcome) => ({
    cases: new Map(Object.entries(hashes)),
    variants: [{ name: "v", results: Object.keys(hashes).map((id) => result(id, outcome)) }],
  });
  const [before, after] = [entry({ a: "1", b: "1", gone: "1" }, "wrong"), entry({ a: "1", b: "2" }, "pass")];
  expect([keyChange(before, after), keyChange(before, before)]).toEqual([
    { added: 0, removed: 1, edited: 1, hasNewJudge: false },
    null,
  ]);
  expect(compareEntries(before, after).get("v").fixed).toEqual(["a"]);
});

test("variants that share a model run together", () => {
  const variants = ["small", "large", "small"].map((model, index) => ({
    variant: variant({ name: `v${index}` }),
    target: { ...scriptedTarget(), model },
  }));
  expect(byModel(variants).map((each) => each.variant.name)).toEqual(["v0", "v2", "v1"]);
});

test.each([{ minScore: NaN }, { minScore: null }, { minScore: 80 }, { repeats: 0 }, { variants: [] }])(
  "the Playwright helper refuses %j",
  (options) => {
    expect(() => benchLab({}, "bench/notes", options)).toThrow(Object.keys(options)[0]);
  },
);

test("the notebook corrects for the number of variants", () => {
  const ids = ["a", "b", "c", "d", "e", "f"];
  const entry = (outcome) => ({
    cases: new Map(),
    variants: ["x", "y", "z"].map((name) => ({
      name,
      results: ids.map((id) => result(id, name === "x" ? outcome : "pass")),
    })),
  });
  expect(compareEntries(entry("wrong"), entry("pass")).get("x")).toMatchObject({ p: 0.03125, pAdjusted: 0.09375 });
});
