import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ADD, engineForTest, fixture, never, SEEDED, targetAt, TRIAGE, variant } from "../../../tests/support/core.js";
import { inTurn, says } from "../../../tests/support/mock-engine.js";
import { attempt } from "../base/problem";
import { chatRequest } from "../run/request";
import { parseAddress } from "./address";
import { ollamaReader } from "./ollama-wire";
import { openaiReader } from "./openai-reader";
import { RequestFailure, retryWait } from "./retry";
import { statusProblem } from "./server-error";

describe("addresses", () => {
  test.each([
    "localhost:8080",
    " http://localhost:8080/ ",
    "localhost:8080/v1",
    "http://localhost:8080/v1/",
    "HTTP://LOCALHOST:8080/v1/chat/completions",
    "localhost:8080/v1/models",
    "localhost:8080/api/chat",
  ])("%s is the same server", (typed) => {
    expect(parseAddress(typed)).toMatchObject({ root: "http://localhost:8080", openai: "http://localhost:8080/v1" });
  });

  test.each([
    ["8080", "http://127.0.0.1:8080/v1"],
    ["0.0.0.0:11434", "http://127.0.0.1:11434/v1"],
    ["[::1]:8080", "http://[::1]:8080/v1"],
    ["nas.local:8080", "http://nas.local:8080/v1"],
    ["gateway.example/api", "https://gateway.example/api/v1"],
    ["https://gateway.example/v1beta/openai/", "https://gateway.example/v1beta/openai"],
    ["https://gateway.example/llm/chat/completions", "https://gateway.example/llm"],
  ])("%s is called at %s", (typed, openai) => expect(parseAddress(typed).openai).toBe(openai));

  test.each([
    ["", "bad-address"],
    ["ftp://host", "bad-address"],
    ["two words", "bad-address"],
    ["http://me:secret@host", "address-has-secret"],
  ])("%j is refused", (typed, code) => expect(attempt(() => parseAddress(typed)).problem.code).toBe(code));
});

describe("streams captured from the engines", () => {
  function read(name, cuts = []) {
    const text = fixture(`captures/${name}`);
    const reader = (name.endsWith(".sse") ? openaiReader : ollamaReader)(() => {});
    const offsets = [0, ...cuts.map((cut) => cut % text.length).toSorted((a, b) => a - b), text.length];
    return attempt(() => {
      offsets.slice(1).forEach((end, index) => reader.feed(text.slice(offsets[index], end)));
      return reader.end();
    });
  }
  const TWO_CALLS = ["llama-two-tool-calls.sse", "ollama-native-two-tool-calls.ndjson", "ollama-v1-two-tool-calls.sse"];
  const THINKING = ["llama-reasoning-no-include-usage.sse", "ollama-native-thinking.ndjson"];

  test.each(TWO_CALLS)("%s has both calls", (name) => {
    expect(read(name).value.calls.map((call) => [call.name, JSON.parse(call.arguments)])).toEqual([
      ["get_weather", { city: "Paris", days: 99 }],
      ["get_weather", { city: "Oslo", days: 2 }],
    ]);
  });

  test.each(THINKING)("%s keeps reasoning apart and counts tokens", (name) => {
    expect(read(name).value).toMatchObject({
      reasoning: "Let me see.\n",
      content: '{"ok": true}',
      usage: { prompt: 21, completion: 8 },
    });
  });

  test.each([
    ["llama-error-after-200-regex-escape.sse", "stream-error"],
    ["llama-error-after-200-shared-context-tail.sse", "stream-error"],
    ["ollama-native-runner-died-tail.ndjson", "stream-error"],
    ["ollama-native-repeat-limit-no-done-tail.ndjson", "stream-cut"],
    ["ollama-v1-runner-died-tail.sse", "stream-cut"],
  ])("%s is an error, not a reply", (name, code) => expect(read(name).problem.code).toBe(code));

  test("where the network splits a stream makes no difference", () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...TWO_CALLS, ...THINKING, "llama-tool-call.sse"),
        fc.array(fc.nat()),
        (name, cuts) => {
          expect(read(name, cuts)).toEqual(read(name));
        },
      ),
      SEEDED,
    );
  });

  test.each([
    ["llama-400-context-overflow.json", 400, "context-overflow"],
    ["ollama-native-400-context-overflow.json", 400, "context-overflow"],
    ["llama-401-api-key.json", 401, "wrong-key"],
    ["llama-503-loading.json", 503, "loading"],
    ["ollama-native-404-model.json", 404, "unknown-model"],
    ["ollama-v1-404-model.json", 404, "unknown-model"],
    ["ollama-503-queue-full.json", 503, "http-error"],
    ["llama-400-bad-schema.json", 400, "http-error"],
    ["ollama-500-bad-schema.json", 500, "http-error"],
  ])("%s is named", (name, status, code) => {
    expect(statusProblem(status, fixture(`captures/${name}`), { model: "m", api: "ollama", sentKey: false }).code).toBe(
      code,
    );
  });
});

describe("retries", () => {
  function waitsFor(statuses, retryAfter = null) {
    const refusals = statuses.map((status) => new RequestFailure({ code: "loading" }, status, retryAfter));
    return refusals.map((refusal, index) => retryWait(refusal, refusals.slice(0, index)));
  }

  test.each([null, 429, 502, 503, 504])("%s is retried three times, with growing waits", (status) => {
    expect(waitsFor([status, status, status, status])).toEqual([500, 1000, 2000, null]);
  });
  test("500 is retried once", () => expect(waitsFor([503, 500, 500])).toEqual([500, 1000, null]));
  test.each([400, 401, 403, 404, 408, 422, 501])("%s is never retried", (status) =>
    expect(waitsFor([status])).toEqual([null]),
  );
  test("Retry-After is obeyed, as seconds or as a date, or not waited for at all", () => {
    expect(waitsFor([429], "7")).toEqual([7000]);
    expect(waitsFor([429], new Date(Date.now() + 60_000).toUTCString())[0]).toBeGreaterThan(30_000);
    expect(waitsFor([429], "soon")).toEqual([500]);
    expect(waitsFor([429], "3600")).toEqual([null]);
  });
});

describe("over HTTP", () => {
  async function chat(server, { subject = variant(), signal = never, onDelta = () => {}, ...connectionOptions } = {}) {
    const { engine } = await targetAt(server.url, connectionOptions);
    const seen = { exchanges: [], retries: [] };
    const request = chatRequest(subject, "scripted", [{ role: "user", content: "Hi" }], "step");
    const watcher = {
      signal,
      onDelta,
      onExchange: (each) => seen.exchanges.push(each),
      onRetry: (each) => seen.retries.push(each),
    };
    const outcome = await engine.chat(request, watcher).then(
      (reply) => ({ reply }),
      (error) => ({ error, problem: error.problem }),
    );
    return { ...outcome, ...seen, warnings: engine.warnings(request) };
  }
  const constrained = variant({ schema: TRIAGE, settings: { constrain: true, contextSize: 8192, seed: 3 } });

  test("llama-server gets every sampler value and the schema, and what is shown is what was sent", async () => {
    const server = await engineForTest();
    const { exchanges, warnings } = await chat(server, { subject: constrained });
    expect(server.requests[0].body).toMatchObject({
      response_format: { type: "json_schema", json_schema: { schema: TRIAGE } },
      chat_template_kwargs: { enable_thinking: false },
      temperature: 0,
      top_p: 1,
      top_k: 0,
      min_p: 0,
      repeat_penalty: 1,
      seed: 3,
      max_tokens: 1024,
      stream: true,
    });
    expect(exchanges[0].request).toBe(server.requests[0].text);
    expect(warnings).toMatchObject([{ code: "setting-ignored", setting: "contextSize" }]);
  });

  test("Ollama is called natively, and told not to truncate", async () => {
    const server = await engineForTest({ api: "ollama" });
    const { warnings } = await chat(server, { subject: constrained });
    expect(server.requests[0]).toMatchObject({
      path: "/api/chat",
      body: {
        format: TRIAGE,
        truncate: false,
        shift: false,
        think: false,
        options: { num_ctx: 8192, repeat_penalty: 1, num_predict: 1024 },
      },
    });
    expect(warnings).toEqual([]);
  });

  test("another server gets no key that it might refuse", async () => {
    const server = await engineForTest({ api: "openai" });
    await chat(server, { subject: variant({ tools: [ADD] }) });
    expect(Object.keys(server.requests[0].body)).toEqual([
      "model",
      "messages",
      "tools",
      "temperature",
      "top_p",
      "max_tokens",
      "stream",
      "stream_options",
    ]);
    expect(Object.keys(server.requests[0].body.tools[0].function)).toEqual(["name", "description", "parameters"]);
  });

  test("a reset connection and a 503 are retried", async () => {
    const server = await engineForTest({ reply: inTurn({ reset: true }, { status: 503 }, says("At last.")) });
    const { reply, retries, exchanges } = await chat(server);
    expect(reply.content).toBe("At last.");
    expect(retries.map(({ waitMs }) => waitMs)).toEqual([500, 1000]);
    expect(exchanges.map(({ status }) => status)).toEqual([null, 503, 200]);
  });

  test.each([
    ["a 400", { status: 400, body: "no" }, "http-error"],
    ["a cut stream", says("Half a rep", { cut: true }), "stream-cut"],
    ["[DONE] with no finish reason", { raw: "data: [DONE]\n\n" }, "stream-cut"],
    ["a web page", { raw: "<html>Hello</html>" }, "stream-garbled"],
    [
      "a reply over 5 MB",
      { raw: `data: ${JSON.stringify({ choices: [{ delta: { content: "x".repeat(6e6) } }] })}\n\n` },
      "reply-too-large",
    ],
  ])("%s is an error, and is sent once", async (_name, reply, code) => {
    const server = await engineForTest({ reply: () => reply });
    expect((await chat(server)).problem.code).toBe(code);
    expect(server.requests).toHaveLength(1);
  });

  test("a server that ignores `stream` is still read", async () => {
    const raw = JSON.stringify({ choices: [{ message: { content: "Whole." }, finish_reason: "stop" }] });
    const { reply } = await chat(await engineForTest({ reply: () => ({ raw }) }));
    expect(reply).toMatchObject({ content: "Whole.", usage: { prompt: null, completion: null } });
  });

  test("silence ends in a timeout, and the connection is closed", async () => {
    const server = await engineForTest({ reply: () => says("Then nothing", { until: new Promise(() => {}) }) });
    expect((await chat(server, { timeoutSeconds: 0.5 })).problem).toEqual({ code: "timeout", seconds: 0.5 });
    await expect.poll(() => server.aborted).toBe(1);
  });

  test("Stop closes the connection", async () => {
    const server = await engineForTest({ reply: () => says("Endless", { until: new Promise(() => {}) }) });
    const stop = new AbortController();
    expect((await chat(server, { signal: stop.signal, onDelta: () => stop.abort() })).error.name).toBe("AbortError");
    await expect.poll(() => server.aborted).toBe(1);
  });

  test("a key that the server quotes is kept out of errors and exchanges", async () => {
    const server = await engineForTest({
      key: "sk-secret",
      reply: () => ({ status: 403, body: '{"error":"sk-secret is over quota"}' }),
    });
    const outcome = await chat(server, { key: "sk-secret" });
    expect(outcome.problem.detail).toBe("*** is over quota");
    expect(JSON.stringify(outcome.exchanges)).not.toContain("sk-secret");
  });
});
