import { describe, expect, test } from "vitest";
import {
  ADD,
  converse,
  engineForTest,
  script,
  services,
  targetAt,
  tool,
  TRIAGE,
  variant,
} from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { fail } from "../base/problem";
import { scoreRun } from "../score/score";
import { systemMessage } from "./conversation";

const calculator = variant({ tools: [ADD] });

test("every call is dispatched, and its result goes back under its own id", async () => {
  const { requests, ending } = await converse(
    calculator,
    inTurn(
      {
        calls: [
          ["add", { a: 1, b: 2 }],
          ["add", { a: 3, b: 4 }],
        ],
      },
      says("3 and 7"),
    ),
  );
  const [, asked, first, second] = requests[1].messages;
  expect([first.content, second.content]).toEqual(["3", "7"]);
  expect([first.callId, second.callId]).toEqual(asked.calls.map(({ id }) => id));
  expect(first.callId).not.toBe(second.callId);
  expect(ending.reason).toBe("answered");
});

test.each([
  ["an unknown tool", calls("sum", {}), 'error: no tool named "sum". Available: add'],
  ["a quoted number", calls("add", { a: "1", b: 2 }), "error: invalid arguments: a must be number"],
  ["an invented parameter", calls("add", { a: 1, b: 2, c: 3 }), "error: no parameter named c. Parameters: a, b"],
  ["a list for arguments", calls("add", [1, 2]), "error: invalid arguments: the value must be object"],
  ["broken JSON", calls("add", '{"a": 1'), 'error: the arguments are not valid JSON: {"a": 1'],
  [
    "a call cut short",
    calls("add", '{"a": 1', { finish: "length" }),
    "error: it was cut off at the token limit; be shorter",
  ],
])("%s gets a short error, and does not poison the next request", async (_name, reply, error) => {
  const { results, requests } = await converse(calculator, inTurn(reply, says("Sorry.")));
  expect(results).toEqual([error]);
  expect(requests[1].messages[1].calls[0].arguments).toMatch(/^\{.*\}$/);
});

test("the step cap ends a model that never stops calling", async () => {
  const { requests, results, ending } = await converse(variant({ tools: [ADD], settings: { maxSteps: 3 } }), () =>
    calls("add", { a: 1, b: 1 }),
  );
  expect(requests).toHaveLength(3);
  expect(results).toHaveLength(2);
  expect(ending).toMatchObject({ reason: "step-limit" });
});

test("an invalid reply is sent back with its errors, with no tools, as often as allowed", async () => {
  const subject = variant({ schema: TRIAGE, tools: [ADD], settings: { repairs: 2, maxSteps: 1 } });
  const { requests } = await converse(subject, () => says('```json\n{"category": "vpn"}\n```'));
  expect(requests.map(({ tools }) => tools.length)).toEqual([1, 0, 0]);
  expect(requests[1].messages.at(-1).content).toBe(
    [
      "Your reply was not accepted:",
      "- the JSON is inside a code fence; remove the fence",
      '- category must be equal to one of the allowed values: ["outage","access"]',
      "Reply again with the corrected JSON and nothing else.",
    ].join("\n"),
  );
});

test("with tools and a constraint, the loop runs free and its reply is asked for again", async () => {
  const subject = variant({ schema: TRIAGE, tools: [ADD], settings: { constrain: true, maxSteps: 2 } });
  const { requests, events } = await converse(
    subject,
    inTurn(calls("add", { a: 1, b: 2 }), says("It is 3."), says({ category: "outage" })),
  );
  expect(requests.map(({ tools, schema }) => [tools.length, schema])).toEqual([
    [1, null],
    [1, null],
    [0, TRIAGE],
  ]);
  expect(requests[2].messages).toEqual(requests[1].messages);
  expect(events.filter(({ type }) => type === "replied").map(({ step, setAside }) => [step, setAside])).toEqual([
    [1, false],
    [2, true],
    [2, false],
  ]);
});

test("the system message is the prompt as written, or its parts joined by blank lines", () => {
  expect(systemMessage(variant({ prompt: " Be {{brief}}.\r\n", schema: TRIAGE }))).toBe(" Be {{brief}}.\r\n");
  expect(
    systemMessage(
      variant({ prompt: "A\n", instructions: "B", schema: { type: "object" }, settings: { schemaInPrompt: true } }),
    ),
  ).toBe('A\n\nB\n\nReply with JSON only. It must satisfy this JSON Schema:\n{"type":"object"}');
});

test("a tool marked confirm runs only if a hook approves it", async () => {
  const subject = variant({ tools: [{ ...ADD, confirm: true }] });
  const run = async (beforeTool) =>
    (await converse(subject, inTurn(calls("add", { a: 1, b: 2 }), says("Done.")), { beforeTool })).results;
  expect(await run(undefined)).toEqual(["error: this tool needs approval, and none was given"]);
  expect(await run(async () => "run")).toEqual(["3"]);
  expect(await run(async () => ({ ok: true, text: "typed" }))).toEqual(["typed"]);
});

test("an engine's failure is the run's last event, not an exception", async () => {
  expect((await converse(calculator, () => fail({ code: "stream-cut" }))).ending).toMatchObject({
    reason: "error",
    problem: { code: "stream-cut" },
  });
});

async function resultsOf(runner, argumentList = [{}], notes = {}) {
  const subject = variant({ tools: [tool("it", {}, runner, { parameters: { type: "object" } })], notes });
  return (await converse(subject, inTurn({ calls: argumentList.map((args) => ["it", args]) }, says("Done.")))).results;
}

describe("scripts", () => {
  test("get the notes, and a state that lasts for one run", async () => {
    const counter = script(
      "export default async (_, { notes, state }) => ({ n: (state.n = (state.n ?? 0) + 1), a: notes['a.md'] })",
    );
    expect(await resultsOf(counter, [{}, {}], { "a.md": "A" })).toEqual(['{"n":1,"a":"A"}', '{"n":2,"a":"A"}']);
    expect(await resultsOf(counter)).toEqual(['{"n":1}']);
  });

  test.each([
    ["export default () => { throw new RangeError('too big') }", /^error: RangeError: too big$/],
    ["export default () => {", /^error: SyntaxError/],
    ["const nothing = 1", /no default export/],
    ["export default () => new Promise(() => {})", /never settled/],
    ["import fs from 'node:fs'; export default () => fs", /^error: /],
    ["export default () => [typeof fetch, typeof process, typeof require].join()", /^undefined,undefined,undefined$/],
  ])("%s", async (source, result) => expect((await resultsOf(script(source)))[0]).toMatch(result));

  test.each([
    ["while (true);", "time"],
    ["new ArrayBuffer(100 * 1024 * 1024)", "memory"],
    ["for (let list; ; ) list = { list };", "memory"],
    ["for (let text = 'x'; ; ) text += text;", "memory"],
    ["(function again() { again() })()", "stack"],
  ])("%s ends the run in an error, and the model is asked no more", async (body, limit) => {
    const subject = variant({ tools: [tool("it", {}, script(`export default () => { ${body} }`))] });
    const { events, requests } = await converse(subject, inTurn(calls("it", {}), says("I cannot tell.")));
    const score = await scoreRun(events, { input: "Hello", history: [], expect: { contains: ["3"] } }, services);
    expect(score).toMatchObject({
      outcome: "error",
      error: { code: "script-limit", tool: "it", limit, at: { file: "tool.js" } },
    });
    expect(requests).toHaveLength(1);
  });

  test.each(["throw null", "throw new Error('out of memory')"])("%s is for the model to read", async (body) => {
    const subject = variant({ tools: [tool("it", {}, script(`export default () => { ${body} }`))] });
    expect((await converse(subject, inTurn(calls("it", {}), says("Sorry.")))).ending.reason).toBe("answered");
  });

  test("one that is stuck in a built-in is terminated, and the next one runs", async () => {
    expect(await resultsOf(script("export default () => { for (;;) (7n ** 200000n).toString(); }"))).toEqual([
      "error: the script ran for more than 2 s",
    ]);
    expect(await resultsOf(script("export default () => 0"))).toEqual(["0"]);
  });
});

describe("the notes tools", () => {
  const notes = {
    "a.md": Array.from({ length: 9 }, (_, n) => `Café ${n}`).join("\n"),
    "long.md": "x".repeat(9000),
    "b.md": "The café opens at nine.",
  };
  const builtin = async (name, args) => (await resultsOf({ kind: "builtin", name }, [args], notes))[0];

  test("list, read and search", async () => {
    expect(await builtin("list_notes", {})).toBe("a.md\nlong.md\nb.md");
    expect(await builtin("read_note", { name: "b.md" })).toBe(notes["b.md"]);
    expect(await builtin("search_notes", { query: "zebra" })).toBe("no match");
  });

  test("give five hits, the best first, and say that there are more", async () => {
    const lines = (await builtin("search_notes", { query: "CAFE opens" })).split("\n");
    expect(lines).toEqual([
      "b.md: The café opens at nine.",
      "a.md: Café 0",
      "a.md: Café 1",
      "a.md: Café 2",
      "a.md: Café 3",
      "[5 more not shown]",
    ]);
  });

  test("cut a result at 4,000 characters, and say so", async () => {
    const text = await builtin("read_note", { name: "long.md" });
    expect(text).toHaveLength(4000);
    expect(text).toMatch(/\[cut at 4000 characters; the whole has 9000\]$/);
  });

  test.each(["../x.lab.yaml", "/etc/hostname", "constructor", "__proto__"])("do not find %s", async (name) => {
    expect(await builtin("read_note", { name })).toBe(`error: no note named "${name}"`);
  });
});

test("a stream that never ends is ended at the run's limit, and what had come is kept", async () => {
  const engine = await engineForTest({ reply: () => says("more ".repeat(100_000), { gapMs: 20 }) });
  const { events } = await converse(variant(), null, { target: await targetAt(engine.url), limitMinutes: 0.02 });
  expect(events.at(-1)).toMatchObject({
    problem: { code: "run-too-long" },
    unfinished: { content: expect.stringMatching(/^more /) },
  });
});

test("a reply from a llama-server that was restarted with another model is not credited to the first", async () => {
  const chunk = { model: "other", choices: [{ index: 0, delta: { content: "Hi" }, finish_reason: "stop" }] };
  const engine = await engineForTest({ reply: () => ({ raw: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` }) });
  const { events } = await converse(variant(), null, { target: await targetAt(engine.url) });
  expect(events.at(-1).problem).toEqual({ code: "model-changed", model: "scripted", now: "other" });
});

test("valid JSON that is nested too deep is not named as text around JSON", async () => {
  const { events } = await converse(variant({ schema: TRIAGE }), () =>
    says(`${'{"a":'.repeat(500)}1${"}".repeat(500)}`),
  );
  expect(events.find(({ type }) => type === "replied").findings).toEqual([
    { code: "not-json", depth: expect.any(Number) },
  ]);
});
