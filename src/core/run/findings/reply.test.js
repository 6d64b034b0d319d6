import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../../tests/support/command.js";
import { fixture, SEEDED, services, toReply } from "../../../../tests/support/core.js";
import { ollamaReader } from "../../engines/ollama-wire";
import { replyFindings } from "./reply";

const schemas = JSON.parse(fixture("replies.schemas.json"));
const tools = Object.entries(schemas.tools).map(([name, parameters]) => ({ name, description: "", parameters }));

async function codesOf(reply, task) {
  const context = { tools: task === "tools" ? tools : [], schema: task === "triage" ? schemas.triage : null };
  return (
    await replyFindings(reply, {
      ...context,
      toolNames: context.tools.map(({ name }) => name),
      system: "",
      earlierCalls: new Set(),
      validator: services.validator,
    })
  ).map(({ code }) => code);
}
const ofText = (content, task = "tools") => codesOf(toReply({ content }), task);

test.each(
  fixture("replies.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
)("$id", async ({ task, message, finish_reason: finish, findings }) => {
  const calls = (message.tool_calls ?? []).map((call) => [call.function.name, call.function.arguments]);
  expect(
    await codesOf(
      toReply({ content: message.content ?? "", reasoning: message.reasoning_content, calls, finish }),
      task,
    ),
  ).toEqual(findings);
});

test.each([
  '{"name": "add", "arguments": {"a": 1, "b": 2}}',
  '[{"name": "add", "parameters": {"a": 1, "b": 2}}]',
  '{"name": "add", "arguments": {"a": 1, "b": 2}}\n</tool_call>',
  '<tool_call>\n{"name": "add", "arguments": {"a": 1,',
  '<tool_call>[{"name": "multiply", "arguments": {}}]</tool_call>',
  '{"name": "multiply", "arguments": {"a": 6}}',
  '{"type": "function", "function": {"name": "add", "arguments": "{}"}}',
  '{"tool_calls": [{"name": "list_notes"}]}',
  '{"action": "search_notes", "action_input": "router"}',
  "{'name': 'add', 'arguments': {'a': 1, 'b': 2}}",
  '<function=add>{"a": 1, "b": 2}</function>',
  "<function=search_notes>\n<parameter=query>\nvpn",
  '<function_calls><invoke name="add"><parameter name="a">1</parameter></invoke></function_calls>',
  "<tool_call>add\n<arg_key>a</arg_key><arg_value>1</arg_value>",
  "<search_notes>\n<query>vpn</query>\n</search_notes>",
  '<tools>{"name": "add", "arguments": {"a": 1, "b": 2}}</tools>',
  '[TOOL_CALLS][{"name": "add", "arguments": {"a": 1, "b": 2}}]',
  'read_note[ARGS]{"name": "vpn.md"}',
  '[TOOL_REQUEST]{"name": "add", "arguments": {}}[END_TOOL_REQUEST]',
  'functools[{"name": "add", "arguments": {"a": 1}}]',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>add\n```json\n{"a": 1}\n```',
  '<|tool_calls_section_begin|><|tool_call_begin|>functions.add:0<|tool_call_argument_begin|>{"a": 1}',
  "<start_function_call>call:add{a:1,b:2}<end_function_call>",
  "[add(a=1, b=2), list_notes()]",
  "[multiply(a=6, b=7)]",
  'Let me look.\nsearch_notes(query="router")',
  '```tool_code\nprint(default_api.read_note(name="nas.md"))\n```',
  '<|python_tag|>brave_search.call(query="weather")',
  'Thought: I need the note.\nAction: read_note\nAction Input: {"name": "nas.md"}',
  'commentary to=functions.add json{"a":1,"b":2}',
  'add {"a": 1, "b": 2}',
])("a call written as text: %s", async (text) => expect(await ofText(text)).toEqual(["call-as-text"]));

test.each([
  "I called add(17, 25) and it gave 42.",
  "add(17, 25) gave 42.",
  "add(2, 3) = 5 (five)",
  "You can add (if you like) a second disk.",
  "Models wrap their calls in `<tool_call>` tags (so I hear).",
  "Reasoning models write <think> and </think> around their thoughts.",
  '{"name": "add", "description": "Adds two numbers", "parameters": {"type": "object"}}',
  '{"name": "Ada", "role": "admin"}',
  '{"answer": "The log shows <tool_call> {x}"}',
  "```python\ndef add(a, b):\n    return a + b\n\nprint(add(1, 2))\n```",
  "The tools are:\n- add\n- list_notes",
  "Use the git command:\n\n    git add {file}",
])("healthy: %s", async (text) => expect(await ofText(text)).toEqual([]));

test.each([
  ['```\n{"category": "outage", "urgency": "high"}', ["fenced-json"]],
  ['```json\n{"category": "vpn", "urgency": "high"}\n```', ["fenced-json", "schema-violation"]],
  ['{"category": "outage", "urgency": "high"} Hope this helps!', ["text-around-json"]],
  ['{"category": "outage", "urgency": "high",}', ["not-json"]],
  ['{"category": "outage", "details": {"a": 1}', ["not-json"]],
  ["It is an outage [1].", ["not-json"]],
  ['"outage"', ["schema-violation"]],
  ['{"type": "object", "properties": {"category": "outage", "urgency": "high"}}', ["schema-echoed"]],
  ['It is down.\n</think>\n{"category": "outage", "urgency": "high"}', ["leaked-thinking"]],
  ['{"category": "other", "urgency": "normal", "reason": "asks about </think>"}', []],
  ["[".repeat(5000), ["not-json"]],
])("under a schema: %#", async (text, codes) => expect(await ofText(text, "triage")).toEqual(codes));

describe("what Ollama swallows", () => {
  function swallowed(tokens, content = "") {
    const reader = ollamaReader(() => {});
    reader.feed(
      jsonLines(
        { message: { content }, logprobs: tokens.map((token) => ({ token })) },
        { done: true, done_reason: "stop" },
      ),
    );
    return reader.end();
  }

  test.each([
    [["<tool_call>", '{"name": "multiply", "arguments": {}}', "</tool_call>"], "unknown-tool"],
    [["<tool_call>", '{"name": "add", "arguments": {"a": 1,}}', "</tool_call>"], "arguments-not-json"],
    [[], "empty-reply"],
  ])("%j is %s", async (tokens, code) => expect(await codesOf(swallowed(tokens), "tools")).toEqual([code]));

  test("a plain reply has lost nothing", () =>
    expect(swallowed(["It is ", "{fine}", "\ufffd"], "It is {fine}").lost).toBeUndefined());
});

test("any text that is valid under the schema raises nothing, and no text throws", async () => {
  const tricky = fc.array(
    fc.oneof(fc.string(), fc.constantFrom("<think>", "</think>", "```", "<tool_call>", "{", "]", '"', "add(", "\n")),
    { maxLength: 6 },
  );
  await fc.assert(
    fc.asyncProperty(tricky, async (parts) => {
      const reason = parts.join("").slice(0, 80);
      expect(await ofText(JSON.stringify({ category: "other", urgency: "normal", reason }), "triage")).toEqual([]);
      expect(await ofText(reason, "triage")).not.toEqual([]);
      await ofText(reason);
    }),
    SEEDED,
  );
});
