import { describe, expect, test } from "vitest";
import {
  ADD,
  converse,
  engineForTest,
  never,
  services,
  targetAt,
  TRIAGE,
  variant,
} from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { findings as wording } from "../../messages/en/findings";
import { messagesOf } from "../run/conversation";
import { continued, forkMessages } from "../run/fork";
import { chatRequest } from "../run/request";
import { budgetOf, estimate } from "../run/tokens";
import { scoreRun } from "../score/score";

const TASK = { input: "Hello", history: [], expect: { contains: ["3"] } };
const streamOf = (reason, ...deltas) => ({
  raw: [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: reason }]
    .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
    .join(""),
});

async function runOn(options, subject = variant(), more) {
  const server = await engineForTest(options);
  const target = await targetAt(server.url, { api: options.via });
  const { events } = await converse(subject, null, { target, ...more });
  return {
    events,
    target,
    sent: server.requests.map(({ body }) => body),
    score: await scoreRun(events, TASK, services),
  };
}

describe("a model's own samplers", () => {
  const PENALTIES = { presence_penalty: 0, frequency_penalty: 0 };

  test("are turned off on each local engine", async () => {
    const sentTo = async (options) => (await runOn(options)).sent[0];
    expect(await sentTo({ api: "llama" })).toMatchObject({ samplers: ["temperature"], mirostat: 0, dynatemp_range: 0 });
    expect(await sentTo({ api: "ollama", via: "openai" })).toMatchObject(PENALTIES);
    const { options } = await sentTo({ api: "ollama" });
    expect(options).toMatchObject(PENALTIES);
    expect(options).not.toHaveProperty("typical_p");
  });

  test("include a Modelfile's typical_p, and an Ollama that refuses it still answers", async () => {
    const { sent, score } = await runOn({
      api: "ollama",
      routes: { "/api/show": () => ({ parameters: "top_k      20\ntypical_p  0.5" }) },
      reply: inTurn({ status: 400, body: '{"error":"typical_p is no longer supported"}' }, says("3")),
    });
    expect(sent.map(({ options }) => options.typical_p)).toEqual([1, undefined]);
    expect(score).toMatchObject({ outcome: "pass", warnings: [{ setting: "typical_p" }] });
  });
});

describe("a call's reasoning", () => {
  const PLAN = "First I add, and then I tell the user.";
  const thinker = variant({ tools: [ADD], settings: { think: true } });
  const thinks = () => inTurn(calls("add", { a: 1, b: 2 }, { reasoning: PLAN }), says("3", { reasoning: "Done." }));
  const call = { tool_calls: [{ index: 0, id: "c", function: { name: "add", arguments: '{"a":1,"b":2}' } }] };
  const keysOfPlan = ({ messages }) =>
    messages.flatMap((each) => Object.keys(each).filter((key) => each[key] === PLAN));

  test.each([
    ["llama", "reasoning_content"],
    ["ollama", "thinking"],
    ["openai", "reasoning_content"],
  ])("goes back to %s as %s, and that of a final reply does not", async (api, key) => {
    const { sent } = await runOn({ api, reply: thinks() }, thinker, { turns: [{ input: "Sure?" }] });
    expect(sent.map(keysOfPlan)).toEqual([[], [key], [key]]);
    expect(JSON.stringify(sent)).not.toContain("Done.");
  });

  test("goes back to a service under the name that it came with, unless that is refused", async () => {
    const refusal = { status: 400, body: `{"error":"'messages.1': property 'reasoning' is unsupported"}` };
    const reply = inTurn(streamOf("tool_calls", { reasoning_content: "", reasoning: PLAN }, call), refusal, says("3"));
    const { sent, score } = await runOn({ api: "openai", reply }, thinker);
    expect([sent.map(keysOfPlan), score.outcome]).toEqual([[[], ["reasoning"], []], "pass"]);
  });

  test.each([
    ["llama", ["reasoning_content"]],
    ["ollama", ["thinking"]],
    ["openai", []],
  ])("from Ollama stays in a fork or a continuation, as %s takes it", async (api, keys) => {
    const made = (await runOn({ api: "ollama", reply: thinks() }, thinker)).events.flatMap(messagesOf);
    for (const messages of [continued(made, "Sure?"), forkMessages(made, 1, 2, { ...made[2], content: "4" })])
      expect((await runOn({ api }, thinker, { messages })).sent.map(keysOfPlan)).toEqual([keys]);
  });

  test("is counted in the history", async () => {
    async function historyTokens(reply) {
      const { events, target } = await runOn({ api: "ollama", reply }, thinker);
      const request = chatRequest(thinker, "m", events.flatMap(messagesOf).slice(0, -1), "step");
      return (await budgetOf(target, thinker, request, null, never)).parts.find(({ kind }) => kind === "history")
        .tokens;
    }
    const without = await historyTokens(inTurn(calls("add", { a: 1, b: 2 }), says("3")));
    expect((await historyTokens(thinks())) - without).toBe(estimate(`\n${PLAN}`).tokens);
  });
});

describe("how a reply ends", () => {
  test.each([
    ["openai", "stop", "pass"],
    ["openai", "STOP", "pass"],
    ["openai", "eos", "pass"],
    ["openai", "end_turn", "pass"],
    ["openai", "length", "invalid"],
    ["openai", "MAX_TOKENS", "invalid"],
    ["ollama", "length", "invalid"],
  ])("%s: %s is the model's doing, and the run is %s", async (api, finish, outcome) => {
    const { score } = await runOn({ api, reply: () => says("3", { finish }) });
    expect(score).toMatchObject({ outcome, findings: outcome === "pass" ? [] : [{ code: "truncated" }] });
  });

  test.each([
    ["openai", "content_filter: RECITATION", { detail: "finish_reason: content_filter: RECITATION" }],
    ["openai", "insufficient_system_resource", { detail: "finish_reason: insufficient_system_resource" }],
    ["llama", "never_seen_before", { detail: "finish_reason: never_seen_before" }],
    ["ollama", "unload", { detail: "done_reason: unload" }],
    ["ollama", "", { code: "stream-cut" }],
  ])("%s: %j is an error", async (api, finish, error) => {
    const { score } = await runOn({ api, reply: () => says("3", { finish }) });
    expect(score).toMatchObject({ outcome: "error", error });
  });
});

describe("under a schema that was to be enforced", () => {
  const constrained = variant({ schema: TRIAGE, settings: { constrain: true } });

  test("a refusal is the reply's text, and no fault of the engine", async () => {
    const reply = () => streamOf("stop", { content: null, refusal: "I cannot " }, { refusal: "help." });
    const { score } = await runOn({ api: "openai", reply }, constrained);
    expect([score.reply, score.warnings]).toEqual(["I cannot help.", []]);
    expect(score.findings).toEqual([{ code: "not-json", step: 1, decisive: true }]);
  });

  test.each(["Certainly.", '```\n{"category":"access"}\n```', 'Here: {"category":"access"}', '{"category":"vpn"}'])(
    "%j is told as the engine's failure to enforce it",
    async (text) => {
      async function adviceFor(subject) {
        const [finding] = (await runOn({ api: "openai", reply: () => says(text) }, subject)).score.findings;
        return wording[finding.code](finding).next;
      }
      expect(await adviceFor(constrained)).toMatch(/^The engine was asked to enforce the schema, and did not/);
      expect(await adviceFor(variant({ schema: TRIAGE }))).toMatch(/or enforce the schema\.$/);
    },
  );
});

test.each([
  ["37s", 37_000],
  ["1.5s", 1500],
])("Gemini's retryDelay of %s is waited for", async (retryDelay, waitMs) => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay }];
  const body = JSON.stringify([{ error: { code: 429, message: "Quota exceeded", details } }], null, 2);
  const stop = new AbortController();
  const onEvent = ({ type }) => type === "retrying" && stop.abort();
  const { events } = await runOn({ api: "openai", reply: () => ({ status: 429, body }) }, variant(), {
    signal: stop.signal,
    onEvent,
  });
  expect(events.find(({ type }) => type === "retrying").waitMs).toBe(waitMs);
});
