import { describe, expect, test } from "vitest";
import { beatSentence } from "../../messages/beats";
import { words } from "../../messages/english";
import { beatsOf, timesRun } from "./beats";
import { runOutline, partingOf } from "./outline";

const call = (name, args = "{}") => ({ id: name, name, arguments: args });
const started = { type: "started", messages: [{ role: "user", content: "Hi" }] };
const asked = (purpose = "step") => ({ type: "asked", step: 1, purpose });
const replied = (content, calls = [], more = {}) => ({
  type: "replied",
  reply: { content, calls },
  findings: [],
  setAside: false,
  ...more,
});
const answered = (name, by, ok) => [
  { type: "tool-called", call: call(name) },
  { type: "tool-returned", call: call(name), by, result: { ok, text: "" } },
];
const ended = (reason) => ({ type: "ended", reason });

function leads(...runs) {
  const variant = { tools: [{}], settings: { maxSteps: 2 } };
  return beatsOf(runs).map(
    (beat) => beatSentence(beat, { variant, events: runs.flat().slice(0, beat.shown), isHeld: false }, words)[0],
  );
}

describe("the beats of a run", () => {
  const parallel = [
    started,
    asked(),
    { type: "retrying", waitMs: 500 },
    replied("", [call("ghost"), call("add"), call("wipe")]),
    ...answered("ghost", "program", false),
    ...answered("add", "tool", true),
    ...answered("wipe", "user", false),
    asked(),
    replied("", [call("add")]),
    ended("step-limit"),
  ];

  test("tell a retry, parallel calls, both refusals and the cap apart", () => {
    expect(leads(parallel)).toEqual([
      "The program starts a list",
      "The program sends the message to the model,",
      "The engine fails to answer,",
      "The model asks for 3 calls at once,",
      "The program refuses the call to ghost:",
      "The program has checked call 2 of 3,",
      "The result of add joins the list,",
      "The program has checked call 3 of 3,",
      "You refused the call to wipe:",
      "The program sends all 5 messages again,",
      "The model asks for add,",
      "The program stops at its cap of 2 steps,",
    ]);
    expect([...timesRun(parallel)]).toEqual([["add", 1]]);
  });

  test("show a repair, and go on into a run that continues it", () => {
    const broken = replied("no", [], { findings: [{ code: "not-json" }] });
    const first = [
      started,
      asked(),
      broken,
      { type: "sent-back", text: "" },
      asked("repair"),
      replied("{}"),
      ended("answered"),
    ];
    expect(leads(first, [started, ended("stopped")]).slice(2)).toEqual([
      "The program cannot use this reply:",
      "The program adds the errors to the list,",
      "The program sends all 3 messages,",
      "The model writes its answer,",
      "The loop ends,",
      "The user's next message",
      "You stopped the run.",
    ]);
  });

  test("leave out no event, wherever a live run has come to", () => {
    const events = parallel.flatMap((event) => [event, ...(event.type === "asked" ? [{ type: "warned" }] : [])]);
    for (let count = 1; count <= events.length; count++)
      expect(beatsOf([events.slice(0, count)]).at(-1).shown).toBe(count);
  });
});

test("two runs part at the first word that differs, and not over spacing", () => {
  const run = (args, answer) => runOutline([replied("", [call("add", args)]), replied(answer)]);
  expect(partingOf(run('{"a": 1, "b": 2}', '{ "n": 3 }'), run('{"b":2,"a":1}', '{"n":3}'))).toBeNull();
  expect(partingOf(run("{}", "It is three"), run("{}", "It is thirty"))).toEqual({ leg: 1, at: 6 });
  expect(partingOf(run('{"a":12}', ""), run('{"a":13}', ""))).toEqual({ leg: 0, at: 8 });
});
