import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { etabli, jsonLines, scratchFolder, start } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { forecaster, loopProgram, WEATHER } from "../../../tests/support/loop.js";
import { until } from "../../../tests/support/wait.js";

const CASES = [
  { input: "In Oslo", expect: { calls: [{ tool: "weather", args: { city: "Oslo" } }], contains: "sunny" } },
  { input: "In Rome", expect: { calls: ["weather"] } },
  { input: "In Bern", expect: { contains: "rainy" } },
];

async function setUp(source, { cases = CASES, manifest, engine: options } = {}) {
  const engine = await engineForTest({ reply: forecaster, ...options });
  const { path, remove } = scratchFolder({
    "x.lab.yaml": { version: 1, cases: "c.jsonl", variants: [{ name: "own", tools: "t.json" }], ...manifest },
    "t.json": [{ ...WEATHER, result: "sunny" }],
    "c.jsonl": jsonLines(...cases),
    "my program.mjs": typeof source === "function" ? source(engine) : source,
  });
  onTestFinished(remove);
  const args = [
    "bench",
    path,
    "--engine",
    engine.url,
    "--program",
    `"${process.execPath}" '${join(path, "my program.mjs")}'`,
  ];
  async function bench(flags = [], env) {
    const { status, stdout, stderr } = await etabli([...args, "--json", "-", ...flags], { HERE: path, ...env });
    const variants = stdout ? JSON.parse(stdout).variants : [];
    const program = variants.at(-1);
    return { status, stderr, variants, program, outcomes: program?.results.map(({ outcome }) => outcome) };
  }
  return { engine, bench, args, path, at: (name) => join(path, name) };
}

test("a program is scored by its calls and what it prints, beside a variant, under the gates", async () => {
  const { bench } = await setUp(loopProgram());
  const { status, variants, program, outcomes } = await bench([
    "--variant",
    "own",
    "--min-score",
    "0.7",
    "--concurrency",
    "3",
  ]);
  expect(outcomes).toEqual(["pass", "pass", "wrong"]);
  expect(program).toMatchObject({
    name: "program",
    program: true,
    model: "scripted",
    findings: {},
    versusBaseline: { against: "own" },
  });
  expect(program.results[0]).toMatchObject({ reply: "It is sunny in Oslo.", steps: 2, tokens: { completion: 2 } });
  expect([status, variants.length]).toEqual([1, 2]);
});

test("a fault of its loop is named with its cure, and decides no score", async () => {
  const { args } = await setUp(loopProgram({ mistake: "prompt-changed" }));
  const { stdout } = await etabli(args);
  expect(stdout).toMatch(/^program +67%[^]*prompt-changed 3[^]*Keep the system prompt the same/m);
});

test("a case that checks only the first call stops it there, though the lab has no such tool", async () => {
  const cases = [{ input: "In Oslo", expect: { tool: "weather" } }];
  const source = `${loopProgram()}\n(await import("node:fs")).writeFileSync(process.env.HERE + "/went-on", "");`;
  const { bench, engine, at } = await setUp(source, { cases, manifest: { variants: [{ name: "own" }] } });
  expect((await bench()).program).toMatchObject({ score: 1, findings: {} });
  expect([engine.requests.length, existsSync(at("went-on"))]).toEqual([1, false]);
});

describe("with calls that do not come through the relay", () => {
  test("checks on tools are unscored, it says why, and no gate passes", async () => {
    const { bench } = await setUp((engine) => loopProgram({ base: `${engine.url}/v1` }));
    const { status, stderr, program, outcomes } = await bench(["--variant", "own", "--min-score", "0"]);
    expect(outcomes).toEqual(["pass", "unchecked", "wrong"]);
    expect(program).toMatchObject({ engine: "program", tokens: { prompt: null }, checks: { contains: { total: 2 } } });
    expect(program.results[0].unscoredChecks).toEqual(["calls"]);
    expect(stderr).toMatch(/None of the program's calls came through.*`base_url`.*not scored: calls/);
    expect(status).toBe(1);
  });

  test("a program that only skips the model for some inputs gains nothing", async () => {
    const { bench } = await setUp(`if (process.argv[2] === "In Oslo") console.log("sunny"); else {${loopProgram()}}`);
    expect((await bench()).outcomes).toEqual(["wrong", "pass", "wrong"]);
  });
});

test("the input and the variables are arguments, and never shell text", async () => {
  const input = `"; touch $HERE/hacked; $(touch $HERE/hacked) \`x\` * -n\né`;
  const cases = [{ input, who: "a=b c", expect: { contains: "x" } }];
  const source = "console.log(JSON.stringify([...process.argv.slice(2), process.env.MODEL]))";
  const { bench, at } = await setUp(source, { cases, manifest: { variables: ["who"] } });
  expect(JSON.parse((await bench()).program.results[0].reply)).toEqual([input, "who=a=b c", "scripted"]);
  expect(existsSync(at("hacked"))).toBe(false);
});

const HELPER = `import { spawn } from "node:child_process"; import { writeFileSync } from "node:fs";
const helper = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "inherit", detached: process.platform === "linux" });
writeFileSync(process.env.HERE + "/pids", JSON.stringify([process.pid, helper.pid]));
console.log("sunny"); console.error("the last line, with " + process.env.MY_TOKEN);`;

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
const expectAllGone = (file) => until(() => expect(JSON.parse(readFileSync(file, "utf8")).filter(isAlive)).toEqual([]));

test.each([
  ["program-crashed", "process.exit(3)", "120"],
  ["program-crashed", 'process.kill(process.pid, "SIGKILL")', "120"],
  ["program-hung", 'setInterval(() => console.log("alive"), 10)', "2"],
  ["program-flooded", 'for (;;) await new Promise((sent) => process.stdout.write("x".repeat(1e5), sent))', "120"],
  ["program-hung", `for (;;) {${loopProgram()}}`, "120"],
])("%s fails its case, with its last lines, and leaves no process %#", async (code, ending, timeout) => {
  const { bench, at } = await setUp(`${HELPER}\n${ending}`, {
    cases: [{ input: "In Oslo", expect: { contains: "sunny" } }],
  });
  const { status, program } = await bench(["--timeout", timeout], { MY_TOKEN: "hush-hush" });
  expect([status, program.score, program.counts.error]).toEqual([0, 0, 0]);
  expect(program.results[0].findings).toContainEqual({
    code,
    step: expect.any(Number),
    message: expect.stringMatching(/the last line, with \*\*\*$/),
  });
  await expectAllGone(at("pids"));
});

test("Ctrl+C leaves no process either", async () => {
  const { args, at, path } = await setUp(HELPER);
  const child = start(args, { HERE: path });
  await until(() => JSON.parse(readFileSync(at("pids"), "utf8")));
  child.kill("SIGINT");
  await until(() => expect(child.exitCode).toBe(130));
  await expectAllGone(at("pids"));
});

test("a crash fails even a case that checks nothing, or only that no tool is called", async () => {
  const { bench } = await setUp("process.exit(1)", { cases: [{ input: "a" }, { input: "b", expect: { tool: null } }] });
  expect((await bench()).outcomes).toEqual(["invalid", "invalid"]);
});

test.each([
  [{ status: 503, body: "busy" }, "error"],
  [{ reset: true }, "error"],
  [{ status: 500, body: "error running the model: unexpected EOF" }, "error"],
  [{ status: 500, body: "Cannot use custom grammar constraints with tools." }, "invalid"],
  [{ status: 400, body: "bad list" }, "invalid"],
  [{ status: 500, body: "Failed to parse messages" }, "invalid"],
])("after the engine's %j, a crash is %s", async (reply, outcome) => {
  const { bench } = await setUp(loopProgram(), { cases: CASES.slice(0, 1), engine: { reply: () => reply } });
  expect((await bench()).outcomes).toEqual([outcome]);
});

test.each([
  ["a reply that never ends fails its case", ({ max_tokens: most }) => !most, "invalid"],
  ["an engine that answers nothing is an error", () => true, "error"],
])("%s", async (_, hangs, outcome) => {
  const reply = (body) => (hangs(body) ? new Promise(() => {}) : { content: "Hi" });
  const { bench } = await setUp(loopProgram(), { cases: CASES.slice(0, 1), engine: { reply } });
  expect((await bench(["--timeout", "3"])).outcomes).toEqual([outcome]);
});

test("no key and no home folder that it prints reaches the report", async () => {
  const source =
    'console.log(process.env.MY_API_KEY); if (process.argv[2] === "In Rome") throw Error("in /home/ada/x.py")';
  const { program } = await (await setUp(source)).bench([], { MY_API_KEY: "sk-hush-hush" });
  expect(program.results[0].reply).toBe("***");
  expect(JSON.stringify(program)).toContain("in ${HOME}/x.py");
  expect(JSON.stringify(program)).not.toMatch(/hush|home\/ada/);
});

test("the engine's key is added to its calls", async () => {
  const { bench } = await setUp(loopProgram(), { engine: { key: "sk-secret" } });
  expect((await bench([], { ETABLI_API_KEY: "sk-secret" })).outcomes).toEqual(["pass", "pass", "wrong"]);
});

test.each([
  [["--program", "no-such-command x"], 3, "`no-such-command` could not be started (ENOENT)"],
  [["--program", "node a.js | tee b"], 2, "No shell runs --program"],
  [["--program", 'node "a.js'], 2, "with each quote closed"],
  [["--models", "a,b"], 2, "cannot be used with"],
])("%j is refused", async (flags, status, message) =>
  expect(await (await setUp("")).bench(flags)).toMatchObject({ status, stderr: expect.stringContaining(message) }),
);

test("a conversation is refused, and a lab cannot name a program", async () => {
  const talking = await setUp("", { cases: [{ ...CASES[0], turns: [{ input: "And?" }] }] });
  expect(await talking.bench()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/c.jsonl:1: This case is a conversation/),
  });
  const naming = await setUp("", { manifest: { variants: [{ name: "own", program: "node x.js" }] } });
  expect(await naming.bench()).toMatchObject({ status: 2, stderr: expect.stringContaining("program") });
});
