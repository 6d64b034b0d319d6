import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import {
  ADD,
  connectionTo,
  converse,
  engineForTest,
  fixture,
  problemOf,
  targetAt,
  variant,
} from "../../../tests/support/core.js";
import { calls, deadAddress, inTurn, says } from "../../../tests/support/mock-engine.js";
import { chatRequest } from "../run/request";
import { probe } from "./probe";

const ask = (url, more) => probe(connectionTo(url, more), null);
const warningsOf = ({ engine, model }, subject = variant()) => engine.warnings(chatRequest(subject, model, [], "step"));
const codesOf = (events) => events.flatMap((event) => (event.type === "warned" ? event.problem.code : []));
const PROPS = JSON.parse(fixture("captures/llama-props.json"));

test.each(["llama", "ollama", "openai"])("%s is recognised, with its models", async (api) => {
  const { url } = await engineForTest({ api, models: ["a", "b"] });
  expect(await ask(url)).toMatchObject({ api, models: [{ name: "a" }, { name: "b" }] });
});

test("a real /props gives the build and the context size", async () => {
  const server = await engineForTest({ routes: { "/props": PROPS } });
  expect(await ask(server.url)).toMatchObject({
    label: "llama-server b1-3c585b3",
    contextSize: 4096,
    models: [{ traits: { tools: "yes" } }],
  });
});

test("failures are told apart", async () => {
  const codeOf = async (options, more) => (await problemOf(ask((await engineForTest(options)).url, more))).code;
  expect((await problemOf(ask(await deadAddress()))).code).toBe("unreachable");
  expect(await codeOf({ before: ({ socket }) => socket.resetAndDestroy() })).toBe("connection-broken");
  expect(await codeOf({ before: () => new Promise(() => {}) }, { timeoutSeconds: 0.2 })).toBe("timeout");
  expect(await codeOf({ loading: true })).toBe("loading");
  expect(await codeOf({ key: "right" }, { key: "wrong" })).toBe("wrong-key");
  expect(await codeOf({ api: "openai", key: "right" })).toBe("wrong-key");
  expect(await codeOf({}, { key: "line\nbreak" })).toBe("bad-key");
  expect(await codeOf({ api: "openai", routes: { "/v1/models": null } })).toBe("not-an-engine");
});

describe("slowness never changes the dialect", () => {
  const slow = (route, wait) => (request) => request.url === route && wait(request);

  test("a /props that takes 3 s is waited for", async () => {
    const { url } = await engineForTest({ before: slow("/props", () => sleep(3000)) });
    expect(await ask(url)).toMatchObject({ api: "llama", singleModel: true, contextSize: 4096 });
  });

  test.each([
    ["llama", "/props"],
    ["ollama", "/api/tags"],
    ["ollama", "/api/version"],
    ["openai", "/props"],
  ])("%s stays itself when %s never answers, or is reset", async (api, route) => {
    for (const fault of [() => new Promise(() => {}), ({ socket }) => socket.resetAndDestroy()]) {
      const { url } = await engineForTest({ api, before: slow(route, fault) });
      expect(await ask(url, { timeoutSeconds: 1 })).toMatchObject({ api, models: [{ name: "scripted" }] });
    }
  });
});

describe("the model that answers", () => {
  test("is named as the engine lists it", async () => {
    const ollama = await engineForTest({ api: "ollama", models: ["a:1b", "b:latest"] });
    expect((await targetAt(ollama.url, { model: "b" })).model).toBe("b:latest");
    expect(await problemOf(targetAt(ollama.url, { model: "c" }))).toMatchObject({
      code: "unknown-model",
      known: ["a:1b", "b:latest"],
    });
    const single = await targetAt((await engineForTest({ models: ["real"] })).url, { model: "wished" });
    expect([single.model, warningsOf(single)]).toMatchObject(["real", [{ setting: "model" }]]);
  });

  test.each([{ role: "router" }, PROPS])("may be asked for by an alias", async (props) => {
    const list = { data: [{ id: "long-name", aliases: ["small"], owned_by: "llamacpp" }] };
    const { url } = await engineForTest({ routes: { "/props": props, "/v1/models": list } });
    const target = await targetAt(url, { model: "small" });
    expect([target.model, warningsOf(target)]).toEqual(["long-name", []]);
  });

  test.each(["/models/m.gguf", "C:\\models\\m.gguf"])("goes by its file's name when it is listed as %s", async (id) => {
    const { url } = await engineForTest({
      routes: { "/props": PROPS, "/v1/models": { data: [{ id, owned_by: "llamacpp" }] } },
    });
    for (const model of ["m.gguf", id]) {
      const target = await targetAt(url, { model });
      expect([target.model, warningsOf(target)]).toEqual(["m.gguf", []]);
    }
  });

  test("is never a cloud model unless it is named, and that is said", async () => {
    const models = [{ name: "big:120b-cloud" }, { name: "mine:latest", remote_host: "https://ollama.com:443" }];
    const routes = { "/api/tags": { models } };
    const { url } = await engineForTest({ api: "ollama", routes });
    expect((await problemOf(targetAt(url))).code).toBe("only-cloud-models");
    models.push({ name: "cloudy:1b" });
    expect((await targetAt(url)).model).toBe("cloudy:1b");
    for (const model of ["big:120b-cloud", "mine"])
      expect(warningsOf(await targetAt(url, { model }))).toMatchObject([{ code: "leaves-machine" }]);
  });
});

describe("a template that cannot carry a call", () => {
  const props = { ...PROPS, chat_template_caps: { supports_tools: true, supports_tool_calls: false } };

  test.each([
    ["one model", { "/props": props }],
    ["a router", { "/props": { role: "router" }, "/props?model=scripted": props }],
  ])("is named before the first call, on %s", async (_, routes) => {
    const target = await targetAt((await engineForTest({ routes })).url);
    const { events } = await converse(variant({ tools: [ADD] }), null, { target });
    expect(events.slice(1, 3)).toMatchObject([{ problem: { code: "template-drops-calls" } }, { type: "asked" }]);
    expect(warningsOf(target)).toEqual([]);
  });
});

describe("Ollama", () => {
  const refusal = { status: 400, body: '{"error":"logprobs is not supported with tools + stream"}' };

  test.each([
    ["0.24.0", [true, true]],
    ["0.30.0", [undefined, undefined]],
    ["1.0.0-rc1", [undefined, undefined]],
    // Built from source, so only its refusal shows what it is.
    ["0.0.0", [true, undefined, undefined]],
  ])("%s runs a tool loop, with log probabilities only where they are allowed", async (version, asked) => {
    const next = inTurn(calls("add", { a: 1, b: 2 }), says("3"));
    const reply = (body) => (body.logprobs && version !== "0.24.0" ? refusal : next());
    const server = await engineForTest({ api: "ollama", routes: { "/api/version": { version } }, reply });
    const { ending, events } = await converse(variant({ tools: [ADD] }), null, { target: await targetAt(server.url) });
    expect([ending.reason, codesOf(events), server.requests.map(({ body }) => body.logprobs)]).toEqual([
      "answered",
      [],
      asked,
    ]);
  });

  test.each([
    [{ values: ["low", "medium", "high"], default: "medium" }, "", "low", "medium"],
    [{ values: [false, "low", "high"], default: "high" }, "", false, true],
    [{ values: [true, false] }, "", false, true],
    [undefined, "gptoss", "low", "medium"],
  ])("thinking %j of the family %j is sent as %j and %j", async (thinking, family, off, on) => {
    const routes = { "/api/show": () => ({ thinking }), "/api/tags": { models: [{ name: "m", details: { family } }] } };
    const server = await engineForTest({
      api: "ollama",
      routes,
      reply: () => says("Yes", { reasoning: off ? "Hm" : "" }),
    });
    const run = async (think) =>
      codesOf((await converse(variant({ settings: { think } }), null, { target: await targetAt(server.url) })).events);
    expect([await run(false), await run(true)]).toEqual([off ? ["thinks-by-level"] : [], []]);
    expect(server.requests.map(({ body }) => body.think)).toEqual([off, on]);
  });

  test("a model that cannot think answers all the same, and the setting is shown as not honoured", async () => {
    const reply = ({ think }) =>
      think ? { status: 400, body: '{"error":"\\"m\\" does not support thinking"}' } : says("Yes");
    const target = await targetAt((await engineForTest({ api: "ollama", reply })).url);
    const subject = variant({ settings: { think: true } });
    expect((await converse(subject, null, { target })).ending.reason).toBe("answered");
    expect([warningsOf(target, subject), warningsOf(target)]).toMatchObject([[{ setting: "think" }], []]);
  });
});

// The lists are what llama-server gave for the templates of these models.
test.each([
  ["Hy3", ["low", "high"], "", "low", "high"],
  ["Muse Spark", ["minimal", "low", "medium", "high"], "", "minimal", "medium"],
  ["Solar Open", ["low"], "", "low", undefined],
  ["Cohere2 MoE", ["none"], '== "none"', "none", undefined],
  ["gpt-oss", ["none", "minimal", "low", "medium", "high", "xhigh", "max"], "", "low", "medium"],
  ["DeepSeek V4", ["max"], "if enable_thinking", undefined, undefined],
  ["a template that no level changes", [], "", undefined, undefined],
  ["a server that lists none", undefined, "", "low", "medium"],
])("on llama-server, %s is asked for a level that it has", async (_, levels, more, off, on) => {
  const props = {
    ...PROPS,
    chat_template: `{{ reasoning_effort ${more} }}`,
    chat_template_caps: { reasoning_effort_levels: levels },
  };
  const target = await targetAt((await engineForTest({ routes: { "/props": props } })).url);
  const levelFor = (think) =>
    target.engine.body(chatRequest(variant({ settings: { think } }), "m", [], "step")).chat_template_kwargs
      .reasoning_effort;
  expect([levelFor(false), levelFor(true)]).toEqual([off, on]);
  expect(warningsOf(target)).toMatchObject(off && off !== "none" ? [{ code: "thinks-by-level", level: off }] : []);
});

describe("the models on offer", () => {
  const namesAt = async (options) => (await ask((await engineForTest(options)).url)).models.map(({ name }) => name);

  test("on Ollama are those that can chat, whatever their names", async () => {
    const models = [
      { name: "albert", capabilities: ["completion", "tools"] },
      { name: "embed-advisor", capabilities: ["completion"] },
      { name: "vectors", capabilities: ["embedding"] },
      { name: "painter", capabilities: ["image"] },
      { name: "robert", details: { family: "llama" } },
      { name: "embedded-c", details: { family: "qwen2" } },
      { name: "all-minilm", details: { family: "bert" } },
      { name: "qwen3-embedding", details: { family: "qwen3" } },
    ];
    const names = await namesAt({ api: "ollama", routes: { "/api/tags": { models } } });
    expect(names).toEqual(["albert", "embed-advisor", "robert", "embedded-c"]);
  });

  test("on a router leave out unfinished downloads", async () => {
    const data = ["incomplete", "downloading", "unloaded", "loaded"].map((id) => ({ id, status: { value: id } }));
    const names = await namesAt({ routes: { "/props": { role: "router" }, "/v1/models": { data } } });
    expect(names).toEqual(["unloaded", "loaded"]);
  });
});
