import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import {
  ADD,
  connectionTo,
  converse,
  engineForTest,
  never,
  problemOf,
  scriptedTarget,
  services,
  tool,
  TRIAGE,
  variant,
} from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { fail } from "../base/problem";
import { targetOf } from "../engines/model-choice";
import { probe } from "../engines/probe";
import { asCurl, asPython } from "../engines/snippets";
import { openingMessages } from "../run/conversation";
import { continued, forkMessages, needsUserMessage } from "../run/fork";
import { logLines } from "../run/log";
import { runLoop } from "../run/loop";
import { chatRequest } from "../run/request";
import { budgetOf } from "../run/tokens";
import { findLosses } from "./dropped";
import { findOutWhich } from "./find-out";

const SUM = calls("add", { a: 1, b: 2 });
const renderAll = async ({ messages, tools }) =>
  [...tools.map(({ name }) => `tool ${name}`), ...messages.map(({ role, content }) => `${role} ${content}`)].join(" ");

describe("find out which", () => {
  function investigate(reply, render, settings) {
    const target = scriptedTarget(reply, render && { render });
    const subject = variant({ prompt: "Mine.", tools: [tool("other", {}, { kind: "manual" }), ADD], settings });
    return {
      target,
      result: findOutWhich({
        ...services,
        variant: subject,
        target,
        tool: ADD,
        conversation: [{ role: "user", content: "1 + 2?" }],
        expect: { args: { a: 1 } },
        signal: never,
      }),
    };
  }

  test.each([
    ["template", () => SUM, async ({ messages }) => messages[0].content],
    ["template", () => SUM, () => fail({ code: "http-error", status: 400, detail: "m does not support tools" })],
    ["template", () => says("3"), undefined],
    ["description", () => SUM, renderAll],
    ["capacity", () => says("3"), renderAll],
    ["capacity", () => calls("add", { a: "one" }), renderAll],
    ["unsure-arguments", () => calls("add", { a: 9, b: 2 }), renderAll],
    ["unsure-format", () => says("[add(a=1, b=2)]"), renderAll],
    ["unsure-cut", () => says("Let me", { finish: "length" }), renderAll],
  ])("concludes %s (%#)", async (cause, reply, render) =>
    expect((await investigate(reply, render).result).cause).toBe(cause),
  );

  test("offers only that tool, with only the order as the prompt, and samples more than once above temperature 0", async () => {
    const { target, result } = investigate(inTurn(SUM, says("3")), renderAll, { temperature: 0.7 });
    expect((await result).cause).toBe("unsure-mixed");
    expect(target.requests.map(({ tools, seed }) => [tools, seed])).toEqual([0, 1, 2].map((seed) => [[ADD], seed]));
    expect(target.requests[0].messages.map(({ content }) => content)).toEqual([
      expect.stringMatching(/^Call the tool add now/),
      "1 + 2?",
    ]);
  });

  test("concludes nothing from an engine that fails", async () => {
    expect(await problemOf(investigate(() => fail({ code: "stream-cut" }), renderAll).result)).toEqual({
      code: "stream-cut",
    });
  });
});

describe("forks", () => {
  const user = (content) => ({ role: "user", content });
  const reply = (content, ...ids) => ({
    role: "assistant",
    content,
    calls: ids.map((id) => ({ id, name: "add", arguments: "{}" })),
  });
  const result = (callId) => ({ role: "tool", content: callId, callId, name: "add" });
  const messages = [
    { role: "system", content: "S" },
    user("example"),
    reply("its reply"),
    user("Q"),
    reply("", "1", "2"),
    result("1"),
    result("2"),
    reply("A"),
  ];

  test.each([
    [0, 4],
    [2, 4],
    [3, 4],
    [4, 5],
    [5, 7],
    [7, 8],
  ])("editing message %i keeps %i", (index, kept) => {
    const edited = { ...messages[index], content: "edited" };
    const fork = forkMessages(messages, 4, index, edited);
    expect([fork.length, fork[index], needsUserMessage(fork)]).toEqual([kept, edited, index === 7]);
  });

  test("continuing leaves out calls that never got their result", () => {
    expect(continued(messages, "More")).toEqual([...messages, user("More")]);
    expect(continued(messages.slice(0, 6), "More")).toEqual([...messages.slice(0, 4), user("More")]);
    const sentSo = [...messages.slice(0, 5), user("Result: 3"), reply("A")];
    expect(continued(sentSo, "More")).toEqual([...sentSo, user("More")]);
  });

  test("a list that ends in calls starts by checking and running them", async () => {
    const edited = {
      role: "assistant",
      content: "",
      calls: [
        { id: "1", name: "add", arguments: '{"a": 4, "b": 5}' },
        { id: "2", name: "add", arguments: "{" },
      ],
    };
    const { results, requests } = await converse(variant({ tools: [ADD] }), () => says("9"), {
      messages: [user("Q"), edited],
    });
    expect(results).toEqual(["9", "error: the arguments are not valid JSON: {"]);
    expect(requests[0].messages[1].calls[1].arguments).toBe("{}");
  });
});

describe("context", () => {
  const countTokens = async ({ text }) => text.split(/\s+/).filter(Boolean).length;
  const examples = [
    { role: "user", content: "one two" },
    { role: "assistant", content: "three", calls: [] },
  ];
  const subject = variant({
    prompt: "Be very brief.",
    examples,
    schema: TRIAGE,
    tools: [ADD],
    settings: { schemaInPrompt: true },
  });
  const request = chatRequest(
    subject,
    "m",
    openingMessages(subject, { input: "How are you today?", history: [{ role: "user", content: "Earlier" }] }),
    "step",
  );

  test("with a tokenizer, the parts are exact and add up to the prompt", async () => {
    const { parts, total, floor } = await budgetOf(
      scriptedTarget(null, { render: renderAll, countTokens }),
      subject,
      request,
      null,
      never,
    );
    expect(Object.fromEntries(parts.map(({ kind, tokens }) => [kind, tokens]))).toEqual({
      prompt: 3,
      schema: 11,
      tool: 2,
      examples: 3,
      history: 1,
      input: 4,
      template: 5,
    });
    expect([total, floor, parts.every(({ isExact }) => isExact)]).toEqual([
      { tokens: 29, isExact: true },
      { tokens: 23, isExact: true },
      true,
    ]);
  });

  test("without one, only a total that the engine reported is exact", async () => {
    const { parts, total, floor } = await budgetOf(scriptedTarget(null), subject, request, 200, never);
    expect([total, floor.isExact, parts.some(({ isExact }) => isExact)]).toEqual([
      { tokens: 200, isExact: true },
      false,
      false,
    ]);
  });

  test("what makes no difference to the rendered prompt was dropped", async () => {
    const parameters = {
      type: "object",
      properties: { n: { description: "At most 7", maximum: 7 }, u: { oneOf: [{ minimum: 1 }] } },
    };
    const tools = [
      { name: "kept", description: "", parameters },
      { name: "lost", description: "", parameters },
    ];
    const render = async ({ tools: offered }) =>
      JSON.stringify(
        offered.filter(({ name }) => name === "kept"),
        (key, value) => (["maximum", "oneOf"].includes(key) ? undefined : value),
      );
    const { dropped } = await findLosses({ render }, { ...request, tools }, await render({ tools }), never);
    expect(dropped.map(({ kind, tool: name, path }) => [kind, name, path?.join(".")].join(" ").trim())).toEqual([
      "system",
      "tool lost",
      "keyword kept properties.n.maximum",
      "keyword kept properties.u.oneOf",
    ]);
  });
});

describe("the log", () => {
  async function runOn(server, options, input = "1 + 2?") {
    const connection = connectionTo(server.url, options);
    const target = targetOf(connection, await probe(connection, null), null);
    const run = await runLoop({
      ...services,
      variant: variant({ tools: [ADD] }),
      target,
      signal: never,
      messages: [{ role: "user", content: input }],
    });
    return { run, lines: logLines(run, { run: "r", variant: "v", engine: "e", model: "m" }) };
  }

  test("has a line for each call, with attempts and waits, and no key", async () => {
    const server = await engineForTest({
      key: "sk-secret",
      reply: inTurn({ status: 502 }, SUM, says("3", { cached: 9 })),
    });
    const { lines } = await runOn(server, { key: "sk-secret" });
    expect(lines).toMatchObject([
      { type: "model", id: "chat-1", model: "m", attempts: 2, waitsMs: [500], tokensOut: 3, status: "ok" },
      { type: "tool", tool: "add", arguments: '{"a":1,"b":2}', status: "ok" },
      { type: "model", attempts: 1, tokensCached: 9 },
    ]);
    expect(JSON.stringify(lines)).not.toContain("sk-secret");
  });

  test.each([
    ["busy", "llama", { status: "ok", attempts: 3, waitsMs: [500, 1000] }, 1],
    ["stall", "llama", { status: "timeout", attempts: 1 }, 0],
    ["drop", "llama", { status: "stream-cut", attempts: 1 }, 1],
    ["drop", "ollama", { status: "stream-cut", attempts: 1 }, 1],
  ])("shows an injected %s on %s as injected", async (fault, api, line, reached) => {
    const server = await engineForTest({ api });
    const { lines } = await runOn(server, { fault: () => fault, timeoutSeconds: fault === "stall" ? 0.2 : 20 });
    expect([lines, server.requests.length]).toMatchObject([[{ ...line, injected: fault }], reached]);
  });

  const has = (command) => !spawnSync(command, ["--version"]).error;
  test.for([
    ["curl", "bash", asCurl],
    ["python3", "python3", asPython],
  ])("a request copied for %s sends the same bytes", async ([command, shell, asCode], { skip }) => {
    skip(!has(command) || !has(shell), "not installed");
    const server = await engineForTest({ key: "sk-secret" });
    const { run } = await runOn(server, { key: "sk-secret" }, "It's $(echo no) `echo no` \"é🔥\" \\n\n!! '''");
    const code = asCode(run.exchanges[0]);
    const { stdout } = await promisify(execFile)(shell, ["-c", code], {
      env: { ...process.env, ETABLI_API_KEY: "sk-secret", no_proxy: "*" },
    });
    expect(stdout).toContain("[DONE]");
    expect(server.requests[1].text).toBe(server.requests[0].text);
    expect(code).not.toContain("sk-secret");
  });
});
