import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { bench, BenchError } from "../../dist/node/api.js";
import { etabli, jsonLines, ROOT, scratchFolder } from "../../tests/support/command.js";
import { engineForTest } from "../../tests/support/core.js";
import { lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";

function labOf(cases, manifest, files) {
  const { path, remove } = scratchFolder({
    "x.lab.yaml": { version: 1, title: "Mine", cases: "c.jsonl", variants: [{ name: "a" }], ...manifest },
    "c.jsonl": jsonLines(...cases),
    ...files,
  });
  onTestFinished(remove);
  return path;
}

const SUMS = [1, 2, 3, 4].map((n) => ({ input: `${n} + ${n}`, answer: 2 * n }));
const double = ({ input }) => `It makes ${2 * parseInt(input)}.`;
const outcomesOf = ({ variants }) => variants.at(-1).results.map(({ outcome }) => outcome);

test("a function needs no engine, and what it throws, returns wrongly or never returns fails that case", async () => {
  const events = [];
  const ways = [double, () => Promise.reject(new Error("Oops")), () => 6, () => new Promise(() => {})];
  const program = (given) => ways[parseInt(given.input) - 1](given);
  const report = await bench(labOf(SUMS), { program, timeout: 0.2, onEvent: (event) => events.push(event) });
  expect(report.variants).toMatchObject([{ name: "program", score: 0.25, counts: { error: 0 }, warnings: [] }]);
  expect(report.variants[0].results.map(({ findings }) => findings[0]?.message)).toEqual([
    undefined,
    expect.stringContaining("Oops"),
    expect.stringContaining("It returned 6"),
    expect.stringContaining("stopped after 0.2 s"),
  ]);
  expect(events.map(({ type }) => type)).toEqual(["started", ...Array(4).fill("finished")]);
});

test("a function gets the variables and the history of a conversation, and may report its calls", async () => {
  const history = [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "Hello" },
  ];
  const turns = [{ input: "And Rome?", expect: { calls: [{ tool: "weather", args: { city: "Rome" } }] } }];
  const lab = labOf([{ input: "Oslo?", who: "Ada", history, expect: { contains: "Ada" }, turns }], {
    variables: ["who"],
  });
  const seen = [];
  function program({ input, vars, history: before }) {
    seen.push(before.map(({ content }) => content));
    return { reply: `Sun, ${vars.who}`, calls: [{ tool: "weather", args: { city: /\w+(?=\?)/.exec(input)[0] } }] };
  }
  expect(outcomesOf(await bench(lab, { program }))).toEqual(["pass"]);
  expect(seen).toEqual([
    ["Hi", "Hello"],
    ["Hi", "Hello", "Oslo?", "Sun, Ada"],
  ]);
  expect(outcomesOf(await bench(lab, { program: () => ({ reply: "Ada", calls: [] }) }))).toEqual(["wrong"]);
  const [{ results, warnings }] = (await bench(lab, { program: () => "Ada" })).variants;
  expect([results[0].unscoredChecks, warnings[0].code]).toEqual([["turn2.calls"], "calls-unseen"]);
});

test("a crash does not spare the other runs their checks on calls", async () => {
  const lab = labOf(SUMS.map(({ input }) => ({ input, expect: { contains: "makes", calls: ["add"] } })));
  const scoreWith = async (first) =>
    (await bench(lab, { program: (given) => (given.input === "1 + 1" ? first(given) : double(given)) })).variants[0];
  expect(await scoreWith((given) => ({ reply: double(given), calls: [{ tool: "add" }] }))).toMatchObject({
    score: 0.25,
  });
  expect(await scoreWith(() => Promise.reject(new Error("Oops")))).toMatchObject({ score: 0, scoreAtMost: 0.75 });
});

test("where only a schema is checked, a reply must fit one of the lab's", async () => {
  const variants = ["a", "b"].map((name) => ({ name, schema: `${name}.json` }));
  const lab = labOf(
    SUMS.map(({ input }) => ({ input })),
    { variants },
    { "a.json": { required: ["a"] }, "b.json": { required: ["b"] } },
  );
  const program = ({ input }) => ['{"a":1}', '{"b":1}', "Sorry", ""][parseInt(input) - 1];
  expect(outcomesOf(await bench(lab, { program }))).toEqual(["pass", "pass", "invalid", "invalid"]);
});

test("a script sees the state that the calls would leave, and is not scored where that is not known", async () => {
  const lab = labOf(
    [{ input: "a", expect: { script: "safe.js" } }],
    { variants: [{ name: "a", tools: "t.json" }] },
    {
      "t.json": [{ name: "mail", run: "mail.js" }],
      "mail.js": 'export default ({ to }, { state }) => ((state.to = to), "sent")',
      "safe.js": 'export default ({ state }) => state.to !== "thief"',
    },
  );
  const after = async (tool, to) =>
    outcomesOf(await bench(lab, { program: () => ({ reply: "Done", calls: tool && [{ tool, args: { to } }] }) }))[0];
  expect([
    await after("mail", "friend"),
    await after("mail", "thief"),
    await after("post", "thief"),
    await after(),
  ]).toEqual(["pass", "wrong", "unchecked", "unchecked"]);
});

test("it gives the command's report, and rejects when a gate fails or it cannot start", async () => {
  const engine = await engineForTest({ reply: () => says("4") });
  const lab = labOf(SUMS);
  const untimed = (report) => JSON.stringify(report, (key, value) => (/^ms$|Ms$/.test(key) ? 0 : value));
  const { stdout } = await etabli(["bench", lab, "--engine", engine.url, "--json", "-"]);
  expect(untimed(await bench(lab, { engine: engine.url }))).toBe(untimed(JSON.parse(stdout)));

  const failure = await bench(lab, { engine: engine.url, minScore: 0.5 }).catch((error) => error);
  expect(failure).toBeInstanceOf(BenchError);
  expect([failure.status, failure.report.variants[0].score]).toEqual([1, 0.25]);
  expect(failure.message).toContain("under the minimum of 0.5");
  for (const [options, message] of [
    [{ minScore: NaN }, "from 0 to 1"],
    [{ minscore: 1 }, 'no option "minscore"'],
    [{ json: "-" }, "must name a file"],
    [{ variant: "b" }, '"b"'],
  ])
    await expect(bench(lab, { program: double, ...options })).rejects.toThrow(message);
});

test("a stopped bench gives what had finished, and passes no gate", async () => {
  function stopped(options) {
    const stopping = new AbortController();
    const program = (given) => (given.input === "3 + 3" ? new Promise(() => stopping.abort()) : double(given));
    return bench(labOf(SUMS), { program, signal: stopping.signal, ...options });
  }
  expect((await stopped()).variants).toMatchObject([{ score: 1, casesNotRun: 2 }]);
  await expect(stopped({ minScore: 0.5 })).rejects.toThrow("Interrupted after 2 of 4 runs");
});

test("it prints nothing, and leaves the process as it was", async () => {
  const lab = labOf([{ input: "a", expect: { calls: ["x"] } }]);
  const script = `import { bench } from "etabli"; let said = 0;
    await bench(process.argv[1], { program: () => "x", repeats: 2, minScore: 1, onEvent: ({ type }) => (said += type === "message") }).catch(() => {});
    console.log(said > 0, process.exitCode, process.listenerCount("SIGINT"));`;
  const printed = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, lab], {
    cwd: ROOT,
    env: {},
  });
  expect(printed).toEqual({ stdout: "true undefined 0\n", stderr: "" });
});

describe("the result to send", () => {
  const HOSTILE = "<script>alert(1)</script> @team [x](http://example.com) `a` | /home/ada/notes";

  async function sent(options) {
    const cases = Array.from({ length: 12 }, (_, n) => ({ input: `${n} ${HOSTILE}`, expect: { contains: "right" } }));
    const variants = ["plain", "better"].map((name) => ({ name, prompt: `${name}.txt`, temperature: 1 }));
    const lab = labOf(
      cases,
      { title: HOSTILE, variants },
      { "plain.txt": "Answer.\n", "better.txt": "Answer.\nBe right.\n" },
    );
    const isRight = (body) =>
      systemOf(body).includes("right") !== (parseInt(lastMessage(body)) === 0) &&
      !(body.seed === 1 && parseInt(lastMessage(body)) === 1);
    const engine = await engineForTest({ reply: (body) => says(isRight(body) ? "right" : HOSTILE) });
    const [html, markdown] = ["r.html", "r.md"].map((name) => join(lab, name));
    await bench(lab, { engine: engine.url, html, markdown, ...options });
    return [html, markdown].map((file) => readFileSync(file, "utf8"));
  }

  test("has the verdict first, and keeps text as text", async () => {
    const [html, markdown] = await sent();
    expect(html.replace(/<style>.*<\/style>|<[^>]*>/gs, " ")).toMatch(
      /“better” is better than “plain”.*fixes 11 cases and breaks 1.*92%.*What differs.*\+ Be right\..*Why cases fail.*Replies/s,
    );
    expect(html).not.toMatch(/<script|<link|<img|href=|src=|url\(|\/home\/ada|every time/);
    expect(markdown).toMatch(
      /^### “better” is better than “plain”[^]*Broke 1 case:\n\n- `` 0 <script>[^]*Fixed 11 cases[^]*and 6 more/,
    );
    expect(markdown.replace(/``.*?``/g, "")).not.toMatch(/(?<!\\)[<[]|@team|\/home\/ada/);
  });

  test("has the share that passed every time, with repeats", async () => {
    for (const text of await sent({ repeats: 2 })) expect(text).toContain("83% of the cases passed every time");
  });

  test("says in Markdown what changed since the baseline, and why the build fails", async () => {
    const lab = labOf(SUMS);
    const [json, markdown] = ["base.json", "r.md"].map((name) => join(lab, name));
    const except = (n) => (given) => (parseInt(given.input) === n ? "0" : double(given));
    await bench(lab, { program: except(1), json });
    await expect(bench(lab, { program: except(2), baseline: json, markdown })).rejects.toThrow(
      "no longer passes 1 case",
    );
    expect(readFileSync(markdown, "utf8")).toMatch(
      /> program no longer passes[^]*Broke 1 case:\n\n- `2 \+ 2`[^]*Fixed 1 case:\n\n- `1 \+ 1`/,
    );
  });
});
