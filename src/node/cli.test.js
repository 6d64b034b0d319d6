import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { etabli, jsonLines, scratchFolder, servePage } from "../../tests/support/command.js";
import { engineForTest, TRIAGE } from "../../tests/support/core.js";
import { calls, deadAddress, lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";

function lab(files) {
  const folder = scratchFolder({
    "x.lab.yaml":
      "version: 1\ntitle: Mine\ncases: c.jsonl\ndefaults: { schema: s.json }\nvariants:\n  - { name: bare }\n  - { name: told, prompt: p.txt }\n",
    "s.json": TRIAGE,
    "p.txt": "Sort it.",
    "c.jsonl": jsonLines(
      { id: "c1", message: "outage", category: "outage" },
      { id: "c2", message: "access", category: "access" },
    ),
    ...files,
  });
  onTestFinished(folder.remove);
  return join(folder.path, "x.lab.yaml");
}
const obedient = (body) => says({ category: systemOf(body) ? lastMessage(body) : "outage" });

describe("etabli bench", () => {
  test("runs a case that checks nothing, scores the rest, and lets no gate pass until it is marked", async () => {
    const engine = await engineForTest({ reply: (body) => says(lastMessage(body)) });
    const files = {
      "x.lab.yaml": "version: 1\ncases: c.csv\nmarks: m.jsonl\nvariants: [{ name: a }]\n",
      "m.jsonl": "",
    };
    const manifest = lab({ ...files, "c.csv": "id,input,answer\nfull,Paris,Paris\nblank,Rome,\n" });
    const [report, junit] = ["r.json", "j.xml"].map((name) => join(manifest, "..", name));
    const bench = (...flags) => etabli(["bench", manifest, "--engine", engine.url, ...flags]);
    const free = await bench("--json", report, "--junit", junit);
    expect([free.status, free.stdout]).toEqual([0, expect.stringContaining("leaves out 1 unchecked reply")]);
    expect(JSON.parse(readFileSync(report, "utf8")).variants[0]).toMatchObject({
      score: 1,
      counts: { pass: 1, unchecked: 1 },
      results: [{ outcome: "pass" }, { outcome: "unchecked", reply: "Rome" }],
    });
    expect(readFileSync(junit, "utf8")).toMatch(/skipped="1".*name="blank"[^>]*><skipped/s);
    for (const gate of [
      ["--min-score", "0"],
      ["--baseline", report],
    ])
      expect(await bench(...gate)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/passes no gate.*blank/s),
      });
    writeFileSync(join(manifest, "..", "m.jsonl"), jsonLines({ case: "blank", reply: "Rome", right: true }));
    expect((await bench("--min-score", "1")).status).toBe(0);
  });

  test.each(["llama", "ollama", "openai"])(
    "writes only the report to standard output with --json - on %s",
    async (api) => {
      const engine = await engineForTest({ api, reply: obedient });
      const { status, stdout } = await etabli([
        "bench",
        lab(),
        "--engine",
        `${engine.url}/v1/`,
        "--json",
        "-",
        "--concurrency",
        "3",
      ]);
      const {
        variants: [bare, told],
        ...report
      } = JSON.parse(stdout);
      expect([status, report]).toEqual([
        0,
        {
          version: 1,
          lab: "Mine",
          floor: 0.5,
          lookup: 0,
          nextStep: expect.objectContaining({ variant: "told", step: "moveOn" }),
        },
      ]);
      expect(bare).toMatchObject({
        name: "bare",
        model: "scripted",
        settings: { constrain: false },
        counts: { pass: 1, wrong: 1, invalid: 0, error: 0, repaired: 0 },
        score: 0.5,
        checks: { "fields.category": { pass: 1, total: 2 } },
        results: [
          {
            case: "c1",
            repeat: 1,
            input: "outage",
            outcome: "pass",
            reply: '{"category":"outage"}',
            calls: [],
            steps: 1,
            findings: [],
          },
          {
            case: "c2",
            outcome: "wrong",
            checks: [{ key: "fields.category", pass: false, expected: "access", actual: "outage" }],
          },
        ],
      });
      expect(bare).not.toHaveProperty("versusBaseline");
      expect(told).toMatchObject({ score: 1, versusBaseline: { fixed: ["c2"], broke: [], p: 1, pAdjusted: 1 } });
    },
  );

  test("prints a table, writes the report, and gates on a score", async () => {
    const engine = await engineForTest({ reply: obedient });
    const manifest = lab();
    const file = join(manifest, "../out/report.json");
    const { status, stdout, stderr } = await etabli([
      "bench",
      manifest,
      "--engine",
      engine.url,
      "--json",
      file,
      "--min-score",
      "0.6",
      "--repeats",
      "2",
    ]);
    expect(stdout).toMatch(/^bare +50% +9-91 +2 +2 +0 +0 +0 +2\/4/m);
    expect(stderr).toMatch(/temperature 0[^]*bare scored 0.500/);
    expect([status, JSON.parse(readFileSync(file, "utf8")).variants.length]).toEqual([1, 2]);
    expect(
      (await etabli(["bench", manifest, "--engine", engine.url, "--min-score", "1", "--variant", "told"])).status,
    ).toBe(0);
  });

  test("runs a cases file of a course folder, with a variant for each prompt of its name", async () => {
    const engine = await engineForTest({ reply: obedient });
    const cases = jsonLines({ message: "access", category: "access" });
    const prompts = { "prompts/triage-few.txt": "B", "prompts/triage.txt": "A", "prompts/triages.txt": "C" };
    const folder = join(
      lab({ ...prompts, "schemas/triage.json": TRIAGE, "bench/triage.jsonl": cases, "bench/other.jsonl": cases }),
      "..",
    );
    const scores = async (file) =>
      JSON.parse(
        (await etabli(["bench", join(folder, file), "--engine", engine.url, "--json", "-"])).stdout,
      ).variants.map(({ name, score }) => [name, score]);
    expect(await scores("bench/triage.jsonl")).toEqual([
      ["triage", 1],
      ["triage-few", 1],
    ]);
    expect(await scores("bench/other.jsonl")).toEqual([["default", 0]]);
  });

  test("runs a shipped lab's scripts", async () => {
    const engine = await engineForTest({
      reply: (body) =>
        body.messages.at(-1).role === "tool"
          ? says(lastMessage(body))
          : calls("calculate", { operation: "multiply", a: 736, b: 489 }),
    });
    const { stdout } = await etabli([
      "bench",
      "bench/calculator",
      "--engine",
      engine.url,
      "--variant",
      "with-tool",
      "--json",
      "-",
    ]);
    expect(JSON.parse(stdout).variants[0].results[0]).toMatchObject({ outcome: "pass", reply: "359904", steps: 2 });
  });

  test("sends each variant to the engine that it names, with the key", async () => {
    const [near, far] = [
      await engineForTest({ key: "sk-secret" }),
      await engineForTest({ api: "ollama", models: ["a:1b", "b:latest"] }),
    ];
    const manifest = lab({
      "x.lab.yaml": "version: 1\ncases: c.jsonl\nvariants:\n  - { name: a }\n  - { name: b, engine: far, model: b }\n",
    });
    const { stdout } = await etabli(
      ["bench", manifest, "--engine", `far=${far.url}`, "--engine", near.url, "--json", "-"],
      { ETABLI_API_KEY: "sk-secret" },
    );
    expect(JSON.parse(stdout).variants.map(({ engine, model }) => `${engine} ${model}`)).toEqual([
      "llama-server b0-mock scripted",
      "Ollama 0.0-mock b:latest",
    ]);
    expect(stdout).not.toContain("sk-secret");
  });

  test("runs a tool marked confirm only with --trust", async () => {
    const engine = await engineForTest({
      reply: (body) => (body.messages.length > 1 ? says(lastMessage(body)) : calls("wipe", {})),
    });
    const manifest = lab({
      "x.lab.yaml": "version: 1\ncases: c.jsonl\nvariants: [{ name: a, tools: t.yaml }]\n",
      "t.yaml": "- { name: wipe, result: wiped, confirm: true }",
      "c.jsonl": jsonLines({ input: "Go", equals: "wiped" }),
    });
    const scoreWith = async (...flags) =>
      JSON.parse((await etabli(["bench", manifest, "--engine", engine.url, "--json", "-", ...flags])).stdout)
        .variants[0].score;
    expect([await scoreWith(), await scoreWith("--trust")]).toEqual([null, 1]);
  });

  test("exits with 3 when a run ends in an error, before any gate", async () => {
    const engine = await engineForTest({ reply: (body) => says("{", { cut: lastMessage(body) === "access" }) });
    const { status, stdout, stderr } = await etabli([
      "bench",
      lab(),
      "--engine",
      engine.url,
      "--json",
      "-",
      "--min-score",
      "1",
    ]);
    expect([status, JSON.parse(stdout).variants[0].counts]).toMatchObject([3, { invalid: 1, error: 1 }]);
    expect(stderr).toContain("before its end marker");
  });

  test("refuses an --engine that comes before the command", async () => {
    const url = await deadAddress();
    expect((await etabli(["--engine", url, "bench", lab(), "--engine", url])).status).toBe(2);
  });

  test("exits with 3 when the engine is not running, and says how to start one", async () => {
    expect(await etabli(["bench", lab(), "--engine", await deadAddress()])).toMatchObject({
      status: 3,
      stdout: "",
      stderr: expect.stringContaining("ollama serve"),
    });
  });

  test.each([
    [/x\.lab\.yaml:2: Unknown key `case`\. Did you mean `cases`/, { "x.lab.yaml": "version: 1\ncase: c\n" }],
    [/s\.json:2: This is not valid JSON/, { "s.json": "{\n  oops\n}" }],
    [/c\.jsonl:2: /, { "c.jsonl": '{"message": "a"}\n[1]\n' }],
    [/Unknown key `\\u001b\[2J`/, { "x.lab.yaml": 'version: 1\n"\\e[2J": 1\n' }],
    [/no variant "nope"\. The lab has: bare, told/, {}, "--variant", "nope"],
    [/no model "nope".*ollama pull nope/, {}, "--model", "nope"],
    [/--repeats.*whole number/, {}, "--repeats", "1.5"],
    [/unknown option/, {}, "--frobnicate"],
    [/cannot be written/, {}, "--json", "."],
  ])("exits with 2, one message and no request: %s", async (message, files, ...flags) => {
    const engine = await engineForTest({ api: "ollama" });
    const { status, stderr } = await etabli(["bench", lab(files), "--engine", engine.url, ...flags]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([status, engine.requests]).toEqual([2, []]);
  });

  test.each([
    ["a byte-order mark", Buffer.from("\ufeffL’été")],
    ["UTF-16", Buffer.from("\ufeffL’été", "utf16le")],
    ["Windows-1252", Buffer.from([0x4c, 0x92, 0xe9, 0x74, 0xe9])],
  ])("reads a prompt saved with %s", async (_name, bytes) => {
    const engine = await engineForTest();
    await etabli(["bench", lab({ "p.txt": bytes }), "--engine", engine.url, "--variant", "told"]);
    expect(systemOf(engine.requests[0].body)).toBe("L’été");
  });

  test.skipIf(process.platform === "win32")("does not follow a link out of the lab's folder", async () => {
    const manifest = lab({ "x.lab.yaml": "version: 1\ncases: c.jsonl\nvariants: [{ name: a, prompt: link.txt }]\n" });
    symlinkSync(lab(), join(manifest, "../link.txt"));
    expect(await etabli(["bench", manifest, "--engine", await deadAddress()])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("leads outside"),
    });
  });
});

test("the server gives the page only to its own host name, and says when its port is taken", async () => {
  const { root: url, proof, close } = await servePage("--engine", "localhost:9");
  onTestFinished(close);
  const response = await fetch(url);
  const served = await fetch(`${url}api/served`, { headers: { "x-etabli-proof": await proof() } });
  expect(await served.json()).toMatchObject({ engine: "localhost:9" });
  expect(response.headers.get("content-security-policy")).toContain("default-src 'self'");
  expect(
    (await new Promise((resolve) => get(url, { headers: { host: "elsewhere.example" } }, resolve))).statusCode,
  ).toBe(403);
  expect(await etabli(["--no-open", "--port", new URL(url).port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--port"),
  });
});
