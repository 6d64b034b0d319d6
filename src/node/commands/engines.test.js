// Who the command asks, with which key, and what it takes from its cache or keeps when something fails.
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder, start } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { lastMessage, says, systemOf } from "../../../tests/support/mock-engine.js";

function labWith(manifest, checks = { equals: "yes" }, files = {}) {
  const { path, remove } = scratchFolder({
    "x.lab.yaml": { version: 1, cases: "c.json", variants: [{ name: "a" }], ...manifest },
    "c.json": Array.from({ length: 8 }, (_, n) => ({ id: `c${n}`, input: `${n}`, ...checks })),
    ...files,
  });
  onTestFinished(remove);
  const at = (name) => join(path, name);
  return { path, at, cache: ["--cache", at("cache")], bench: (flags, env) => etabli(["bench", path, ...flags], env) };
}
const yes = () => says("yes");
const llamaWith = (path) => ({
  "/props": { default_generation_settings: {}, model_path: path },
  "/v1/models": { data: [{ id: path, owned_by: "llamacpp" }] },
});

describe("the cache", () => {
  test("keeps two engines of one host apart", async () => {
    const engine = await engineForTest({ api: "openai" });
    engine.before = (request) => {
      const [, which, route] = /^\/(\w+)(.*)/.exec(request.url);
      request.url = route;
      engine.reply = () => says(which === "good" ? "yes" : "no");
    };
    const { bench, cache } = labWith();
    const gate = async (which) =>
      (await bench(["--engine", `${engine.url}/${which}/v1`, "--min-score", "1", ...cache])).status;
    expect([await gate("good"), await gate("poor"), await gate("good"), engine.requests.length]).toEqual([0, 1, 0, 16]);
  });

  test("keeps two files of one name apart", async () => {
    const engine = await engineForTest({ reply: yes });
    const { bench, cache } = labWith();
    for (const folder of ["one", "two", "one"]) {
      engine.routes = { ...llamaWith("model.gguf"), "/props": llamaWith(`/${folder}/model.gguf`)["/props"] };
      await bench(["--engine", engine.url, ...cache]);
    }
    expect(engine.requests).toHaveLength(16);
  });

  test("gives a gate no reply that was made beside others", async () => {
    const engine = await engineForTest({ reply: yes });
    const { bench, cache } = labWith();
    const asked = [];
    for (const flags of [["--concurrency", "4"], [], ["--min-score", "1"], ["--min-score", "1"]]) {
      await bench(["--engine", engine.url, ...cache, ...flags]);
      asked.push(engine.requests.splice(0).length);
    }
    expect(asked).toEqual([8, 0, 8, 0]);
  });

  test("makes a run again if its file cannot be read or written", async () => {
    const engine = await engineForTest({ reply: yes });
    const { bench, cache, at } = labWith();
    await bench(["--engine", engine.url, ...cache]);
    const file = join(
      at("cache"),
      readdirSync(at("cache"), { recursive: true }).find((name) => name.endsWith(".json")),
    );
    rmSync(file);
    mkdirSync(file);
    const { status, stdout } = await bench(["--engine", engine.url, ...cache]);
    expect([status, stdout, engine.requests.length]).toEqual([0, expect.stringContaining("100%"), 9]);
  });

  test("has the runs of a command that was killed before its judge's turn", async () => {
    const isJudge = (body) => systemOf(body).startsWith("You check");
    const { path, bench, cache } = labWith({ judge: { model: "judge" } }, { expect: { rubric: "Fine." } });
    const engine = await engineForTest({ api: "ollama", models: ["small", "judge"] });
    const child = start(["bench", path, "--engine", engine.url, ...cache]);
    engine.reply = (body) => (isJudge(body) && child.kill("SIGKILL"), says(lastMessage(body)));
    await once(child, "close");
    Object.assign(engine, { requests: [], reply: () => says({ reason: "So.", verdict: "yes" }) });
    expect((await bench(["--engine", engine.url, ...cache])).stdout).toContain("100%");
    expect(engine.requests.filter(({ body }) => !isJudge(body))).toEqual([]);
  });
});

describe("a key", () => {
  const keysSentTo = (engine) => {
    const keys = new Set();
    engine.before = ({ headers }) => keys.add(headers.authorization?.replace("Bearer ", "") ?? null);
    return keys;
  };

  test.each([
    [["", "my-paid="], { ETABLI_API_KEY: "plain" }, ["plain", null]],
    [["", "my-paid="], { ETABLI_API_KEY: "plain", ETABLI_API_KEY_MY_PAID: "own" }, ["plain", "own"]],
    [["local=", "my-paid="], { ETABLI_API_KEY: "plain", ETABLI_API_KEY_MY_PAID: "own" }, [null, "own"]],
  ])("goes only to its own engine: %j with %j", async (names, env, wanted) => {
    const engines = [await engineForTest({ reply: yes }), await engineForTest({ reply: yes })];
    const sent = engines.map(keysSentTo);
    const { bench } = labWith({ variants: [{ name: "a" }, { name: "b", engine: "my-paid" }] });
    const { status } = await bench(
      names.flatMap((name, index) => ["--engine", name + engines[index].url]),
      env,
    );
    expect([status, sent]).toEqual([0, wanted.map((key) => new Set([key]))]);
  });

  test("with no name is that of the only engine, named or not", async () => {
    const engine = await engineForTest({ reply: yes, key: "plain" });
    expect((await labWith().bench(["--engine", `paid=${engine.url}`], { ETABLI_API_KEY: "plain" })).status).toBe(0);
  });
});

describe("a model that the lab chooses", () => {
  const KEY = { ETABLI_API_KEY: "sk-secret" };
  const MODELS = ["cheap", "dear", "big:cloud"];

  test.each([
    ["dear", {}, [], 0],
    ["dear", KEY, [], 2],
    ["dear", KEY, ["--model", "cheap"], 2],
    ["dear", KEY, ["--model", "dear"], 0],
    ["dear", KEY, ["--allow-lab-models"], 0],
    ["big:cloud", {}, [], 2],
    ["big:cloud", {}, ["--allow-lab-models"], 0],
  ])("%s, with %j and %j, is named and exits with %i", async (model, env, flags, wanted) => {
    const engine = await engineForTest({ api: "ollama", models: MODELS, reply: yes });
    const { status, stderr } = await labWith({ variants: [{ name: "a", model }] }).bench(
      ["--engine", engine.url, ...flags],
      env,
    );
    expect(stderr).toContain(`the lab chooses ${model} on Ollama`);
    expect([status, engine.requests.length]).toEqual([wanted, wanted === 0 ? 8 : 0]);
  });

  test.each([
    [[], 2],
    [["--model", "dear"], 0],
    [["--allow-lab-models"], 0],
  ])("by naming only a paid engine of several, with %j, exits with %i", async (flags, wanted) => {
    const [local, paid] = [await engineForTest(), await engineForTest({ api: "openai", models: ["dear", "cheap"] })];
    const engines = ["--engine", local.url, "--engine", `paid=${paid.url}`];
    const { bench } = labWith({ variants: [{ name: "a", engine: "paid" }] });
    const { status } = await bench([...engines, ...flags], { ETABLI_API_KEY_PAID: "sk" });
    expect([status, paid.requests.length]).toEqual([wanted, wanted === 0 ? 8 : 0]);
  });

  test("needs the flag as a judge too, unless the user names the judge", async () => {
    const engine = await engineForTest({
      api: "ollama",
      models: MODELS,
      reply: () => says({ reason: "", verdict: "yes" }),
    });
    const { bench } = labWith({ judge: { model: "dear" } }, { expect: { rubric: "Fine." } });
    expect(await bench(["--engine", engine.url], KEY)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--allow-lab-models"),
    });
    expect(engine.requests).toEqual([]);
    expect((await bench(["--engine", engine.url, "--judge-model", "dear"], KEY)).status).toBe(0);
  });
});

test("a model's path is in nothing that the command prints or writes", async () => {
  const engine = await engineForTest({ reply: yes, routes: llamaWith("/home/someone/models/tiny.gguf") });
  const { bench, at } = labWith();
  const files = ["json", "junit", "record"];
  const { stdout, stderr } = await bench(["--engine", engine.url, ...files.flatMap((name) => [`--${name}`, at(name)])]);
  const written = [stdout, ...files.map((name) => readFileSync(at(name), "utf8"))];
  for (const text of written) expect(text).toContain("tiny.gguf");
  expect([...written, stderr].join()).not.toContain("someone");
  const compared = await bench(["--engine", engine.url, "--models", "/home/someone/models/tiny.gguf", "--json", "-"]);
  expect(JSON.parse(compared.stdout).variants[0].name).toBe("a@tiny.gguf");
  expect((await bench(["--replay", at("record"), "--model", "/home/someone/models/tiny.gguf"])).status).toBe(0);
});

test("a gateway is asked for a model by its whole path", async () => {
  const engine = await engineForTest({ api: "openai", models: ["/one/m.gguf", "/two/m.gguf"], reply: yes });
  const { stdout } = await labWith().bench(["--engine", engine.url, "--model", "two/m.gguf", "--json", "-"]);
  expect([JSON.parse(stdout).variants[0].model, engine.requests[0].body.model]).toEqual(["two/m.gguf", "/two/m.gguf"]);
});

test("among several models, the judge runs on the engine that has its model", async () => {
  const reply = () => says({ reason: "So.", verdict: "yes" });
  const [one, two] = [
    await engineForTest({ models: ["small"], reply }),
    await engineForTest({ models: ["big"], reply }),
  ];
  const flags = [
    "--engine",
    `one=${one.url}`,
    "--engine",
    `two=${two.url}`,
    "--models",
    "small,big",
    "--judge-model",
    "big",
  ];
  const { stdout } = await labWith({}, { expect: { rubric: "Fine." } }).bench([...flags, "--json", "-"]);
  expect(JSON.parse(stdout).judge.model).toBe("big");
});

test("a report that cannot be written at the end takes neither the table nor the other files with it", async () => {
  const { bench, at } = labWith();
  const engine = await engineForTest({ reply: () => (mkdirSync(at("out.json"), { recursive: true }), yes()) });
  const { status, stdout, stderr } = await bench([
    "--engine",
    engine.url,
    "--json",
    at("out.json"),
    "--junit",
    at("out.xml"),
  ]);
  expect([status, stdout, readFileSync(at("out.xml"), "utf8")]).toEqual([
    2,
    expect.stringContaining("100%"),
    expect.stringContaining("<testcase"),
  ]);
  const [, elsewhere] = /It is in (.*) instead/.exec(stderr);
  onTestFinished(() => rmSync(dirname(elsewhere), { recursive: true }));
  expect(JSON.parse(readFileSync(elsewhere, "utf8")).variants[0].score).toBe(1);
});

test("grades are printed when their CSV cannot be written at the end", async () => {
  const { path, at } = labWith({ goal: { score: 1 } });
  const handIn = labWith({ "x-handin": { name: "Ana", variant: "a" } });
  const { url } = await engineForTest({ reply: () => (mkdirSync(at("out.csv"), { recursive: true }), yes()) });
  const { status, stdout, stderr } = await etabli([
    "grade",
    path,
    handIn.path,
    "--engine",
    url,
    "--csv",
    at("out.csv"),
  ]);
  const [, elsewhere] = /It is in (.*) instead/.exec(stderr);
  onTestFinished(() => rmSync(dirname(elsewhere), { recursive: true }));
  expect([status, stdout]).toEqual([2, expect.stringMatching(/Ana.*100%/)]);
  expect(readFileSync(elsewhere, "utf8")).toContain("Ana");
});

test("one engine error takes its case out of an ablation, and no verdict", async () => {
  const rows = Array.from({ length: 12 }, (_, n) => ({ id: `c${n}`, input: `${n}`, equals: "yes" }));
  const { path } = labWith(
    { variants: [{ name: "a", prompt: "p.txt" }] },
    {},
    { "c.json": rows, "p.txt": "Say yes.\nBe kind.\n" },
  );
  const reply = (body) =>
    lastMessage(body) === "3" ? { status: 400 } : says(systemOf(body).includes("yes") ? "yes" : "no");
  const { url } = await engineForTest({ reply });
  const { status, stdout } = await etabli(["ablate", path, "--variant", "a", "--engine", url, "--json"]);
  expect([status, JSON.parse(stdout).units.map(({ verdict }) => verdict)]).toEqual([3, ["needed", "unseen"]]);
});
