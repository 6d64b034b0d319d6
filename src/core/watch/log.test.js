import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../tests/support/command.js";
import { SEEDED, services, TRIAGE } from "../../../tests/support/core.js";
import { logOf } from "../../../tests/support/loop.js";
import { sourceOf } from "../files/files";
import { checkLab } from "../lab/check-lab";
import { readLab } from "../lab/read-lab";
import { faultsByCall, openConversations } from "./conversations";
import { liftLab } from "./lift";
import { kindOfLog, logLine, readLog } from "./log";
import fc from "fast-check";

async function joined(text) {
  const conversations = openConversations(services.validator, () => null);
  await conversations.addAll(await readLog("log", text));
  return conversations.all;
}

async function lifted(text) {
  const { lab, ...facts } = await liftLab(await joined(text), { title: "Mine", name: "mine", stem: "program" });
  return {
    ...facts,
    files: lab.files,
    ...(await checkLab(readLab(sourceOf(lab.files), lab.manifest), services.validator)),
  };
}

const user = (content) => ({ role: "user", content });
const said = (content) => ({ role: "assistant", content });
const request = { model: "m", messages: [user("Hi")] };
const chat = { messages: [user("Hi"), said("Hello")] };

test.each([
  ["one request", JSON.stringify(request, null, 2), "request"],
  ["twelve requests", jsonLines(...Array(12).fill(request)), "log"],
  ["a list of requests", JSON.stringify([request, request], null, 2), "log"],
  ["one line of ours", jsonLines({ request, response: null }), "log"],
  ["replies under messages", jsonLines(chat, chat), "messages"],
  ["a list", JSON.stringify(chat.messages), "list"],
  ["a message on each line", jsonLines(...chat.messages), "list"],
  ["a list that lacks a comma", '[\n{"role": "user" "content": "Hi"}\n]', "list"],
  ["cases with their input under messages", jsonLines(...Array(2).fill({ messages: [user("Hi")], answer: "x" })), null],
  ["cases with a history", jsonLines({ input: "Hi", history: chat.messages }), null],
  ["cases with a role", jsonLines({ role: "admin", input: "a" }, { role: "user", content: "b", expected: "c" }), null],
  ["cases that name a model", jsonLines(...Array(2).fill({ ...request, expected: "x" })), null],
  ["questions alone", jsonLines(...Array(2).fill({ messages: [user("Hi")] })), null],
  ["a sheet with a request in a cell", `input\tanswer\n${JSON.stringify(request)}\tb`, null],
  ["a sheet", 'input,answer\n"role",b', null],
])("%s is recognised", (_, text, kind) => expect(kindOfLog(text)).toBe(kind));

test("one line of messages in a file of lines is asked about", () =>
  expect(kindOfLog(jsonLines(chat), true)).toBe("messages"));

test.each([
  ["a completion", { response: { choices: [{ message: said("Hello") }] } }],
  ["Ollama's reply", { response: { message: said("Hello"), done: true } }],
  ["a message", { response: said("Hello") }],
  ["a text", { response: "Hello" }],
  ["a batch's result", { response: { status_code: 200, body: { choices: [{ message: said("Hello") }] } } }],
  ["chunks", { response: ["Hel", "lo"].map((content) => ({ choices: [{ delta: { content } }] })) }],
  ["a stream", { response: 'data: {"choices":[{"delta":{"content":"Hello"},"finish_reason":"stop"}]}\n\n' }],
])("a response may be %s", async (_, rest) =>
  expect(await readLog("log", jsonLines({ request, ...rest }))).toMatchObject([
    { answer: { reply: { content: "Hello" } } },
  ]),
);

test.each([
  `[{"role": "user", "content": "It's"}, {"role": "tool", "tool_call_id": "1", "content": "x"}]`,
  `messages = [\n  {'role': 'user', 'content': "It's"},\n  {'role': 'tool', 'tool_call_id': '1', 'content': 'x', 'a': None},\n]`,
  `\`\`\`python\n[{"role": "user", "content": "It's"}, {"role": "tool", "tool_call_id": "1", "content": "x"},]\n\`\`\``,
  `import json\n# It's a list\nmessages: list = [  # the start\n  dict(role="user", content="""It's"""),\n  {"role": "tool", "tool_call_id": "1", "content": '''a "b"\n# c'''},\n]\nprint(messages)`,
])("a list that was written by hand is checked: %s", async (text) => {
  expect(kindOfLog(text)).toBe("list");
  const [{ calls }] = await joined(text);
  expect(calls[0].sent.messages[0].content).toBe("It's");
  expect(faultsByCall(calls, true).flat()).toEqual([{ code: "reply-not-sent-back" }]);
});

test("a comment, a last comma and a NaN, as Python writes it, cost no line", async () => {
  const line = JSON.stringify(request).slice(0, -1);
  const calls = await readLog("log", `// Monday\n${line}}\n${line},}\n${line},"cost":NaN}\n`);
  expect(calls.map(({ sent }) => sent.messages)).toEqual(Array(3).fill([user("Hi")]));
});

test("what Python prints of a right list has no fault, of the program or of the model", async () => {
  const printed = `[{'role': 'user', 'content': 'Hi (you)'}, ChatCompletionMessage(content='', refusal=None, role='assistant', tool_calls=[ChatCompletionMessageFunctionToolCall(id='1', function=Function(arguments='{"a": 1}', name='add'), type='function')]), {'role': 'tool', 'tool_call_id': '1', 'content': '2'}, {'role': 'assistant', 'content': 'Two'}]`;
  const [{ calls }] = await joined(printed);
  expect(calls).toMatchObject([
    { answer: { reply: { calls: [{ name: "add", arguments: '{"a": 1}' }] } }, faults: [], findings: [] },
    { answer: { reply: { content: "Two" } }, faults: [], findings: [] },
  ]);
});

test.each([
  ['{"messages": [', { code: "json-syntax" }],
  [JSON.stringify({ messages: [{ role: "model" }] }), { code: "wrong-kind", key: "role" }],
  [JSON.stringify({ request: { messages: ["Hi"] }, response: null }), { code: "wrong-kind", key: "messages" }],
  [JSON.stringify({ request, response: { text: "x" } }), { code: "missing-key", key: "choices" }],
])("a line that cannot be read is named, and stops no other: %s", async (line, problem) => {
  const calls = await readLog("log", `${jsonLines(request)}${line}\n${jsonLines(request)}`);
  expect(calls.map(({ unread }) => unread)).toMatchObject([undefined, { ...problem, at: { line: 2 } }, undefined]);
});

test.each([
  ['{"prompt": "x"}', { code: "missing-key", key: "messages" }],
  [
    'messages = [\n{"role": "user", "content": """a\nb"""},\n{"role": "user", "content": question}]',
    { found: "question}]", at: { line: 4 } },
  ],
])("a text with nothing to read is refused: %s", (text, problem) =>
  expect(readLog("log", text)).rejects.toMatchObject({ problem }),
);

test("lines of messages that only end alike, or start alike, stay apart", async () => {
  const ending = [user("Thanks"), said("You are welcome.")];
  const lists = [
    [user("a"), said("x"), ...ending],
    [user("b"), said("y"), ...ending],
    [user("c"), said("Yes")],
    [user("c"), said("No")],
  ];
  expect(await joined(jsonLines(...lists.map((messages) => ({ messages }))))).toHaveLength(4);
});

test("call → line → call", () => {
  const text = fc.string({ unit: "grapheme" });
  const call = fc.record({ id: fc.uuid(), function: fc.record({ name: fc.constant("f"), arguments: text }) });
  const reply = fc.record({
    role: fc.constant("assistant"),
    content: text,
    tool_calls: fc.array(call, { maxLength: 2 }),
  });
  return fc.assert(
    fc.asyncProperty(text, reply, fc.constantFrom("stop", "length"), async (input, message, reason) => {
      const line = {
        request: { messages: [user(input)] },
        response: { choices: [{ message, finish_reason: reason }] },
        ms: 3,
      };
      const [read] = await readLog("log", jsonLines(line));
      expect(read.answer.reply.content).toBe(message.content);
      expect(await readLog("log", logLine(read))).toMatchObject([
        { sent: { messages: [user(input)] }, answer: read.answer, ms: 3 },
      ]);
    }),
    SEEDED,
  );
});

describe("a lab that is made of", () => {
  test("a loop has its prompt, its tool with the results seen, and cases that expect nothing", async () => {
    const logs = await Promise.all([
      logOf("In Oslo"),
      logOf("In Rome", "wrong-call-id"),
      logOf("In Oslo", "result-too-long"),
    ]);
    const { variants, cases, files, unlike } = await lifted(jsonLines(...logs.flat()));
    expect(variants).toMatchObject([{ prompt: "You tell the weather.", tools: [{ name: "weather" }] }]);
    expect(cases.map(({ input, expect: expected }) => [input, expected])).toEqual([
      ["In Oslo", {}],
      ["In Rome", {}],
    ]);
    expect([unlike, files.get("log.jsonl").trim().split("\n").length]).toEqual([0, 4]);
    const run = (city) =>
      services.sandbox(
        { ...variants[0].tools[0].runner, args: { city }, notes: {}, state: {} },
        new AbortController().signal,
      );
    expect(await run("Oslo")).toMatchObject({ ok: true, text: "sunny in Oslo" });
    expect(await run("Rome")).toMatchObject({ ok: true, text: "sunny in Rome" });
    expect(await run("Bern")).toMatchObject({ ok: false, reason: "this tool has no implementation" });
  });

  test("a chat has shared examples, later turns, the commonest prompt, and no key", async () => {
    const opening = (prompt) => [{ role: "system", content: prompt }, user("Good"), said("positive")];
    const line = (messages) => ({ request: { messages, api_key: "sk-secret" }, response: "x" });
    const { variants, cases, files, unlike } = await lifted(
      jsonLines(
        line([...opening("Sort."), user("a")]),
        line([...opening("Sort."), user("a"), said("x"), user("And?")]),
        line([...opening("Sort."), user("b")]),
        line([...opening("Old."), user("c")]),
      ),
    );
    expect(variants).toMatchObject([{ prompt: "Sort.", examples: [{ content: "Good" }, { content: "positive" }] }]);
    expect(cases).toMatchObject([
      { input: "a", history: [], turns: [{ input: "And?" }] },
      { input: "b" },
      { input: "c" },
    ]);
    expect(unlike).toBe(1);
    expect([...files.values()].join()).not.toContain("sk-secret");
  });

  test("requests with a picture says that it is left out, and keeps no folder", async () => {
    const messages = [
      user([
        { type: "text", text: "What?" },
        { type: "image_url", image_url: { url: "data:," } },
      ]),
    ];
    const { leftOut, files } = await lifted(
      jsonLines({ request: { model: "/home/ada/m.gguf", messages }, response: "A cat" }),
    );
    expect(leftOut).toEqual(["model", "image_url"]);
    expect(files.get("log.jsonl")).toContain('"model":"m.gguf"');
  });

  const call = { id: "1", type: "function", function: { name: "add", arguments: "{}" } };
  const json = JSON.stringify({
    model: "big",
    messages: [
      { role: "developer", content: "It's simple." },
      user("Before"),
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: "1", content: "2" },
      user([{ type: "text", text: "Now" }]),
      said("Done"),
    ],
    tools: [{ type: "function", function: { name: "add", strict: true } }],
    response_format: { type: "json_schema", json_schema: { name: "x", schema: TRIAGE } },
    temperature: 0.5,
    max_tokens: -1,
    seed: 3,
    stream: true,
  });

  test.each([json, `curl http://localhost:1/v1 -H 'a: b' -d '${json.replaceAll("'", "'\\''")}'`])(
    "one request has its settings and its history %#",
    async (text) =>
      expect(await lifted(text)).toMatchObject({
        variants: [
          {
            prompt: "It's simple.",
            schema: TRIAGE,
            tools: [{ name: "add" }],
            settings: { constrain: true, temperature: 0.5, seed: 3 },
          },
        ],
        cases: [{ input: "Now", history: [{ content: "Before" }, { calls: [{ name: "add" }] }, { content: "2" }] }],
        leftOut: ["model", "max_tokens"],
        logged: 1,
      }),
  );
});
