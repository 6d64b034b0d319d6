import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  ADD,
  converse,
  engineForTest,
  problemOf,
  SEEDED,
  services,
  targetAt,
  TRIAGE,
  variant,
} from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { provider } from "../../../tests/support/providers.js";
import { openingMessages } from "../run/conversation";
import { scoreRun } from "../score/score";
import { summarise } from "../score/summary";
import { callAssembler } from "./streamed-calls";

const warningsOf = (events) => events.flatMap((event) => (event.type === "warned" ? event.problem : []));
const LONG_ID = "a-call-that-was-written-by-hand-in-a-history-file";
const HISTORY = [
  { role: "user", content: "1 + 1?" },
  { role: "assistant", content: "", calls: [{ id: LONG_ID, name: "add", arguments: '{"a":1,"b":1}' }] },
  { role: "tool", content: "2", callId: LONG_ID, name: "add" },
  { role: "assistant", content: "2", calls: [] },
];

describe.each([
  ["OpenAI", ["top_p", "temperature"]],
  ["Mistral", ["seed"]],
  ["Gemini", ["seed"]],
  ["OpenRouter", ["top_p"]],
  ["vLLM", []],
  ["LM Studio", []],
  ["DeepSeek", []],
])("a server with the rules of %s", (name, notHonoured) => {
  test.each([[[]], [HISTORY]])("runs a tool loop, names what it lost, and is not sent that again", async (history) => {
    const server = await engineForTest(provider(name));
    const subject = variant({ tools: [ADD], settings: { seed: 1, think: false } });
    const refused = new Map();
    async function run() {
      const target = await targetAt(server.url, { refused });
      const { events, results, ending } = await converse(subject, null, {
        target,
        messages: openingMessages(subject, { input: "1 + 2?", history }),
      });
      const settings = warningsOf(events)
        .map(({ setting }) => setting)
        .filter((setting) => setting !== "think");
      expect([ending.reason, results, events.at(-2).reply.content]).toEqual(["answered", ["3"], "3"]);
      expect(settings.toSorted()).toEqual(notHonoured.toSorted());
      return server.requests.splice(0).map(({ body }) => body);
    }
    await run();
    const [, last, ...more] = await run();
    expect(more).toEqual([]);
    expect(last.max_tokens ?? last.max_completion_tokens).toBe(1024);
    const ids = last.messages.flatMap((message) => message.tool_calls?.map(({ id }) => id) ?? []);
    expect(last.messages.flatMap((message) => message.tool_call_id ?? [])).toEqual(ids);
  });
});

test("Gemini gets its own signature back, and a stand-in only where there is none", async () => {
  const server = await engineForTest(provider("Gemini"));
  const subject = variant({ tools: [ADD] });
  await converse(subject, null, {
    target: await targetAt(server.url),
    messages: openingMessages(subject, { input: "1 + 2?", history: HISTORY }),
  });
  const made = server.requests.at(-1).body.messages.flatMap((message) => message.tool_calls ?? []);
  expect(made.map(({ extra_content: { google } }) => google.thought_signature)).toEqual([
    "skip_thought_signature_validator",
    "c2lnbmVk",
  ]);
});

test("a schema is strict where that is needed and allowed, and one refusal does not loosen the next", async () => {
  const server = await engineForTest(provider("OpenAI"));
  const target = await targetAt(server.url);
  async function run(schema) {
    const { events } = await converse(variant({ schema, settings: { constrain: true } }), null, { target });
    return [
      server.requests.at(-1).body.response_format.json_schema.strict,
      warningsOf(events).find(({ code }) => code === "schema-not-strict")?.detail,
    ];
  }
  expect(await run(TRIAGE)).toEqual([undefined, expect.stringContaining("'additionalProperties' is required")]);
  expect(await run({ ...TRIAGE, additionalProperties: false })).toEqual([true, undefined]);
});

test("a server that takes no schema answers freely, and that is said", async () => {
  const target = await targetAt((await engineForTest(provider("DeepSeek"))).url);
  const { events, ending } = await converse(variant({ schema: {}, settings: { constrain: true } }), null, { target });
  expect([ending.reason, warningsOf(events)]).toMatchObject(["answered", [{ setting: "constrain" }]]);
});

test.each([
  ["a value out of range", "temperature must be at most 1.5", 1],
  ["tools", '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set', 1],
  ["a parameter that has gone already", "Unsupported parameter: 'top_p'", 2],
])("a complaint about %s stays an error, in the server's words", async (_, message, sent) => {
  const server = await engineForTest({
    api: "openai",
    reply: () => ({ status: 400, body: JSON.stringify({ error: { message } }) }),
  });
  const { ending } = await converse(variant({ tools: [ADD] }), null, { target: await targetAt(server.url) });
  expect([ending.problem.detail, server.requests.length]).toEqual([message, sent]);
});

test("Gemini's 400 for a bad key is a wrong key", async () => {
  const body = [{ error: { code: 400, message: "API key not valid. Please pass a valid API key." } }];
  const { url } = await engineForTest({ api: "openai", routes: { "/v1/models": { status: 400, body } } });
  expect((await problemOf(targetAt(url))).code).toBe("wrong-key");
});

test("parallel calls stay apart, however the server marks and cuts them", () => {
  const call = fc.record({
    name: fc.constantFrom("add", "find"),
    arguments: fc
      .dictionary(fc.constantFrom("a", "b"), fc.oneof(fc.nat(), fc.constantFrom("}", '"{', "]")))
      .map((value) => JSON.stringify(value)),
  });
  const style = fc.record({
    index: fc.constantFrom("counted", "zero", "none"),
    id: fc.constantFrom("own", "same", "none"),
    repeatsName: fc.boolean(),
    size: fc.integer({ min: 1, max: 30 }),
  });
  fc.assert(
    fc.property(fc.array(call, { minLength: 1, maxLength: 4 }), style, (written, { index, id, repeatsName, size }) => {
      const read = [];
      const add = callAssembler(read);
      for (const [at, { name, arguments: text }] of written.entries()) {
        for (const [nth, piece] of text.match(new RegExp(`.{1,${size}}`, "g")).entries()) {
          add({
            index: { counted: at, zero: 0 }[index],
            id: nth === 0 ? { own: `c${at}`, same: "c" }[id] : undefined,
            function: { name: nth === 0 || repeatsName ? name : undefined, arguments: piece },
          });
        }
      }
      expect(read).toMatchObject(written);
    }),
    SEEDED,
  );
});

describe("a call that the engine could not parse", () => {
  const failure = (message) => JSON.stringify({ error: { code: 500, message } });
  const midStream = (message) => ({
    raw: `data: {"choices":[{"delta":{"content":"Let me"}}]}\n\ndata: ${failure(message)}\n\n`,
  });
  const TODAY = "The model produced output that does not match the expected peg-native format";
  async function scored(options, subject = variant({ tools: [ADD] })) {
    const server = await engineForTest(options);
    const { events } = await converse(subject, null, { target: await targetAt(server.url) });
    return { ...(await scoreRun(events, { expect: { tool: "add" } }, services)), sent: server.requests.length };
  }

  test.each([
    ["llama", midStream(TODAY), "Let me"],
    ["llama", { status: 500, body: failure("Failed to parse input at pos 22: <tool_call>") }, ""],
    ["ollama", { raw: `{"error":"error parsing tool call: raw='{', err=unexpected end of JSON input"}\n` }, ""],
    [
      "ollama",
      { status: 500, body: '{"error":"llama-server returned invalid tool call arguments for \\"add\\""}' },
      "",
    ],
  ])("on %s is the model's failure, and is not asked again", async (api, reply, text) => {
    expect(await scored({ api, reply: () => reply })).toMatchObject({
      outcome: "invalid",
      reply: text,
      findings: [{ code: "engine-rejected-call" }],
      sent: 1,
    });
  });

  test("stays in the denominator, and leaves the others' tokens known", async () => {
    const [good, bad] = [
      await scored({ reply: inTurn(calls("add", { a: 1, b: 2 }), says("3")) }),
      await scored({ reply: () => midStream(TODAY) }),
    ];
    const summary = summarise([good, good, bad, bad].map((result, index) => ({ ...result, case: `c${index}` })));
    expect([summary.score, summary.tokensPerRun > 0]).toEqual([0.5, true]);
  });

  test("is the engine's failure under a constraint, and ours when it is about the history", async () => {
    const constrained = variant({ schema: TRIAGE, settings: { constrain: true } });
    expect((await scored({ reply: () => midStream(TODAY) }, constrained)).outcome).toBe("error");
    expect((await scored({ reply: () => midStream("Failed to parse tool call arguments as JSON") })).outcome).toBe(
      "error",
    );
  });
});
