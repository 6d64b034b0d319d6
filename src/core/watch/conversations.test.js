import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../tests/support/command.js";
import { SEEDED, services } from "../../../tests/support/core.js";
import { logOf, MISTAKES, WEATHER } from "../../../tests/support/loop.js";
import { messagesOf } from "../run/conversation";
import { eventsOf } from "../run/events";
import { stepsOf } from "../run/steps";
import { faultsByCall, openConversations } from "./conversations";
import { runsOf } from "./events";
import { readLog } from "./log";
import fc from "fast-check";

async function joined(lines, contextSize = 4096) {
  const conversations = openConversations(services.validator, () => contextSize);
  await conversations.addAll(await readLog("log.jsonl", jsonLines(...lines)));
  return conversations.all;
}
const faultsOf = ({ calls }) => faultsByCall(calls, true).flatMap((faults) => faults.map(({ code }) => code));
const faultsIn = async (...given) => (await joined(...given)).map(faultsOf);

const user = (content) => ({ role: "user", content });
const said = (content) => ({ role: "assistant", content });
const asks = (id, args = '{"city":"Oslo"}') => ({
  role: "assistant",
  tool_calls: [id].flat().map((each) => ({ id: each, function: { name: "weather", arguments: args } })),
});
const result = (id, content = "sun") => ({ role: "tool", tool_call_id: id, content });
const line = (messages, message, more, about) => ({
  request: { messages, ...more },
  response: { choices: [{ message }] },
  ...about,
});
const withTools = { tools: [WEATHER] };

describe("a loop", () => {
  test("that is right has no fault", async () => expect(await faultsIn(await logOf("In Oslo"))).toEqual([[]]));

  test.each(MISTAKES)("with the mistake %s has that fault alone", async (mistake) =>
    expect(await faultsIn(await logOf("In Oslo", mistake))).toEqual([[mistake]]),
  );

  test.each(MISTAKES)("shows %s in its requests alone", async (mistake) => {
    const requests = (await logOf("In Oslo", mistake)).map(({ request }) => request);
    expect(await faultsIn(requests)).toEqual([[mistake]]);
  });

  test.each([undefined, ...MISTAKES])("with %s is shown with the very lists that it sent", async (mistake) => {
    const lines = await logOf("In Oslo", mistake);
    const [{ calls }] = await joined(lines);
    const shown = runsOf(calls, true).flatMap(({ events }) =>
      stepsOf(events)
        .filter(({ kind }) => kind === "model")
        .map(({ message }) => events.flatMap(messagesOf).slice(0, message)),
    );
    const texts = (messages) => messages.map(({ role, content }) => `${role} ${content ?? ""}`);
    expect(shown.map(texts)).toEqual(lines.map(({ request }) => texts(request.messages)));
  });
});

test("conversations that run at once are told apart, even where the engine repeats its ids", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(undefined, ...MISTAKES.slice(0, -1)), { minLength: 2, maxLength: 6 }),
      fc.infiniteStream(fc.nat()),
      fc.boolean(),
      async (mistakes, draws, repeatsIds) => {
        const logs = await Promise.all(
          mistakes.map((mistake, index) => logOf(`In city${index}`, mistake, repeatsIds ? () => "call_0" : undefined)),
        );
        const lines = [];
        for (let left = logs; left.length > 0; left = left.filter(({ length }) => length > 0))
          lines.push(left[draws.next().value % left.length].shift());
        const found = (await joined(lines)).map((each) => [each.calls[0].sent.messages[1].content, faultsOf(each)]);
        expect(Object.fromEntries(found)).toEqual(
          Object.fromEntries(mistakes.map((mistake, index) => [`In city${index}`, mistake ? [mistake] : []])),
        );
        expect(found).toHaveLength(mistakes.length);
      },
    ),
    SEEDED,
  ));

const examples = [user("Good"), said("positive")];
const at = (time) => ({ role: "system", content: `It is ${time}. Be brief.` });
const format = { response_format: { type: "json_object" } };

test.each([
  ["the same input twice", [line([user("a")], said("x")), line([user("a")], said("x"))], [[], []]],
  [
    "an example that has the last reply",
    [line([...examples, user("a")], said("positive")), line([...examples, user("b")], said("x"))],
    [[], []],
  ],
  ["a chat", [line([user("a")], said("x")), line([user("a"), said("x"), user("b")], said("y"))], [[]]],
  [
    "a chat without the replies",
    [line([user("a")], said("x")), line([user("a"), user("b")], said("y"))],
    [["reply-not-sent-back"]],
  ],
  [
    "a chat that keeps its last three messages",
    [line([user("a"), said("x"), user("b")], said("y")), line([user("b"), said("y"), user("c")], said("z"))],
    [["history-dropped"]],
  ],
  [
    "a time in each prompt",
    [line([at("10:01:02"), user("a")], said("x")), line([at("10:01:07"), user("b")], said("x"))],
    [[], ["prompt-changed"]],
  ],
  [
    "a prompt that the user edited",
    [line([at("May 1"), user("a")], said("x")), line([at("May 2"), user("b")], said("x"))],
    [[], []],
  ],
  ["a program that never runs the tool", [line([user("a")], asks("1"), withTools)], [["call-unanswered"]]],
  [
    "a loop that stops at its own cap",
    [line([user("a")], asks("1"), withTools), line([user("a"), asks("1"), result("1")], asks("2", "{}"), withTools)],
    [[]],
  ],
  [
    "a result for only the first of two calls",
    [
      line([user("a")], asks(["1", "2"]), withTools),
      line([user("a"), asks(["1", "2"]), result("1")], said("x"), withTools),
    ],
    [["call-unanswered"]],
  ],
  [
    "results in another order",
    [
      line([user("a")], asks(["1", "2"]), withTools),
      line([user("a"), asks(["1", "2"]), result("2"), result("1")], said("x"), withTools),
    ],
    [[]],
  ],
  [
    "the model's text sent back without its calls",
    [line([user("a")], asks("1"), withTools), line([user("a"), said(""), result("1")], said("x"), withTools)],
    [["reply-not-sent-back"]],
  ],
  [
    "a result with no id",
    [line([user("a")], asks("1"), withTools), line([user("a"), asks("1"), result(undefined)], said("x"), withTools)],
    [["wrong-call-id"]],
  ],
  [
    "Ollama's results, which need none",
    [
      line([user("a")], asks("1"), withTools),
      line([user("a"), asks("1", { city: "Oslo" }), result(undefined)], said("x"), withTools),
    ],
    [[]],
  ],
  [
    "one process that adds nothing to its list",
    [1, 2].map((id) => line([user("a")], asks(`${id}`), withTools, { connection: 1 })),
    [["reply-not-sent-back", "call-unanswered"]],
  ],
  [
    "a last call that enforces a format",
    [line([user("a")], said("x"), withTools), line([user("a")], said("{}"), format)],
    [[]],
  ],
  [
    "the same, with a new connection for each call",
    [1, 2].map((id) =>
      line([user("a")], asks(`${id}`), withTools, { connection: id, time: new Date(100 * id).toISOString(), ms: 95 }),
    ),
    [["reply-not-sent-back", "call-unanswered"]],
  ],
  [
    "a call that is forced, to get JSON",
    [1, 2].map((id) =>
      line([user("a")], asks(`${id}`), { ...withTools, tool_choice: { type: "function" } }, { connection: 1 }),
    ),
    [[], []],
  ],
  [
    "a chat that is given a title on the side",
    [
      line([at("Monday"), user("a")], said("x")),
      line([{ role: "system", content: "Write a title." }, user("a"), said("x"), user("Title?")], said("t")),
      line([at("Monday"), user("a"), said("x"), user("b")], said("y")),
    ],
    [[], []],
  ],
  ...[
    { name: "a result before its call", added: [result("1"), asks("1")], fault: "result-misplaced" },
    {
      name: "the model's message once for each call",
      added: [asks(["1", "2"]), result("1"), asks(["1", "2"]), result("2")],
      fault: "result-misplaced",
    },
    { name: "a result that is a dict", added: [asks("1"), result("1", { sky: "sun" })], fault: "result-not-text" },
    { name: "a result that is None", added: [asks("1"), result("1", null)], fault: "result-not-text" },
  ].map(({ name, added, fault }) => [
    name,
    [
      line(
        [user("a")],
        added.find(({ tool_calls: made }) => made),
        withTools,
      ),
      line([user("a"), ...added], said("x"), withTools),
    ],
    [[fault]],
  ]),
])("%s", async (_, lines, faults) => expect(await faultsIn(lines)).toEqual(faults));

test("a result is too long by the engine's context, or by its refusal", async () => {
  const lines = await logOf("In Oslo", "result-too-long");
  expect(await faultsIn(lines, 100_000)).toEqual([[]]);
  const refused = { ...lines[1], status: 400, response: { error: { message: "exceeds the available context size" } } };
  expect(await faultsIn([lines[0], refused], 100_000)).toEqual([["result-too-long"]]);
});

test("the model's faults are found too, and a tool's broken schema only stops that check", async () => {
  const broken = { type: "function", function: { name: "weather", parameters: { type: "objekt" } } };
  const all = await joined([
    line([user("a")], asks("1", '{"town":"Oslo"}'), withTools),
    line([user("b")], said("```json\n{}\n```"), format),
    line([user("c")], asks("3"), { tools: [broken] }),
  ]);
  const [first, second, third] = all.map(({ calls }) => runsOf(calls, true)[0].events);
  const codes = (events) => eventsOf(events, "replied")[0].findings.map(({ code }) => code);
  expect([codes(first), codes(second)]).toEqual([["invented-parameter", "arguments-invalid"], ["fenced-json"]]);
  expect(eventsOf(third, "warned")).toHaveLength(1);
});
