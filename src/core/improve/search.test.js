import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest, load, SEEDED, variant } from "../../../tests/support/core.js";
import { imitator, LEARNING } from "../../../tests/support/learning.js";
import { calls, lastMessage, says } from "../../../tests/support/mock-engine.js";
import { planSearch } from "./plan";

async function improve(files, reply, ...flags) {
  const [engine, folder] = [await engineForTest({ reply }), scratchFolder(files)];
  onTestFinished(folder.remove);
  const args = ["tune", folder.path, "--variant", "a", "--engine", engine.url, "--method", "examples", "--json"];
  const ended = await etabli([...args, ...flags]);
  return {
    ...ended,
    report: ended.stdout && JSON.parse(ended.stdout),
    bodies: engine.requests.map(({ body }) => body),
  };
}

const shownIn = (body) => body.messages.slice(0, -1).flatMap(({ role, content }) => (role === "user" ? content : []));

test("the search finds the examples that help, scores none of them, and shows no held-out case", async () => {
  const { status, report, bodies } = await improve(LEARNING, imitator);
  const { heldOut, candidates, examples, written } = report;
  expect([status, heldOut.before, heldOut.after, heldOut.verdict]).toEqual([0, 0, 1, "better"]);
  expect([report.calls, report.calls <= 200]).toEqual([bodies.length, true]);
  expect(candidates.filter(({ isDropped }) => !isDropped).map((each) => each.examples)).toEqual([examples]);
  expect(new Set(candidates.map(({ passes }) => passes.length)).size).toBeGreaterThan(2);
  expect(candidates.some(({ passes }) => passes.includes(false))).toBe(true);

  const shown = new Set(bodies.flatMap(shownIn));
  const scored = bodies.filter((body) => !body.response_format).map(lastMessage);
  expect([shown.size > 8, scored.filter((input) => shown.has(input))]).toEqual([true, []]);
  // The label is the user's, and only the reason is the model's.
  const [question, answer] = written[0].messages;
  expect(JSON.parse(answer.content)).toEqual({ kind: question.content.split(" ")[0], why: "it says so" });
});

test.each([
  ["passes every case", (body) => lastMessage(body).split(" ")[0], "No examples were tried"],
  [
    "learns nothing",
    (body) => body.response_format?.json_schema.schema.properties.kind.enum[0] ?? "sun",
    "No set of examples did better",
  ],
])("for a model that %s, the command says why it keeps no examples", async (_, kindFor, why) => {
  const engine = await engineForTest({ reply: (body) => says({ kind: kindFor(body), why: "it says so" }) });
  const folder = scratchFolder(LEARNING);
  onTestFinished(folder.remove);
  const ended = await etabli(["tune", folder.path, "--variant", "a", "--engine", engine.url, "--method", "examples"]);
  expect(ended.stdout).toContain(why);
});

test("in a tool lab the examples are calls, no tool is run, and what is printed can be read as a lab's examples", async () => {
  const tools = ["find", "open"].map((name) => ({
    name,
    parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
    result: "RAN",
  }));
  const rows = Array.from({ length: 30 }, (_, n) =>
    n % 3 === 2
      ? { input: `hello ${n}`, tool: null }
      : { input: `${tools[n % 3].name} w${n}`, tool: tools[n % 3].name, keyword: `w${n}` },
  );
  const manifest = { version: 1, cases: "c.json", variants: [{ name: "a", tools: "t.json" }] };
  const files = { "x.lab.yaml": manifest, "t.json": tools, "c.json": rows };
  function reply(body) {
    const [name, word] = lastMessage(body).split(" ");
    return name !== "hello" && body.messages.some(({ tool_calls: made }) => made) ? calls(name, { word }) : says("Hi.");
  }
  const { report, bodies } = await improve(files, reply);
  expect([report.heldOut.after, JSON.stringify(bodies).includes("RAN")]).toEqual([1, false]);
  const variants = [{ ...manifest.variants[0], examples: "e.json" }];
  const lab = await load({ ...files, "x.lab.yaml": { ...manifest, variants }, "e.json": report.messages });
  const made = lab.variants[0].examples.flatMap((message) => message.calls ?? []);
  expect(made[0].arguments).toMatch(/^\{"word":"w\d+"\}$/);
});

test("the budget holds when runs take more calls than was foreseen, and a small one is refused at once", async () => {
  const files = {
    ...LEARNING,
    "lab.lab.yaml": LEARNING["lab.lab.yaml"].replace("name: a", "name: a, tools: t.json, maxSteps: 8"),
    "t.json": [{ name: "look", result: "Cloudy." }],
  };
  const { status, stderr, report, bodies } = await improve(files, () => calls("look", {}), "--concurrency", "3");
  expect([status, report.calls, bodies.length <= 200]).toEqual([2, bodies.length, true]);
  expect(stderr).toContain("the budget of 200 ran out");
  const small = await improve(LEARNING, imitator, "--budget", "11");
  expect([small.status, small.bodies, small.stderr]).toEqual([2, [], expect.stringContaining("at least 12")]);
});

test("runs that go side by side lose none of the budget", async () => {
  const files = {
    ...LEARNING,
    "lab.lab.yaml": LEARNING["lab.lab.yaml"].replace("name: a", "name: a, tools: t.json, maxSteps: 40"),
    "t.json": [{ name: "look", result: "Cloudy." }],
  };
  const [alone, together] = await Promise.all(
    ["1", "8"].map((width) => improve(files, imitator, "--concurrency", width)),
  );
  expect([together.report.heldOut.cases.length, together.report.heldOut]).toEqual([11, alone.report.heldOut]);
});

test("any plan fits its budget, and no input has two roles", () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 6, max: 300 }),
      fc.integer({ min: 12, max: 2000 }),
      fc.nat(),
      (count, budget, seed) => {
        const cases = Array.from({ length: count + 4 }, (_, n) => ({
          id: `c${n}`,
          input: `input ${n % count}`,
          history: [],
          expect: { equals: `${n % 3}` },
        }));
        const { pool, seen, heldOut, runs } = planSearch(variant(), cases, { seed, budget, repeats: 1 });
        const inputs = [pool, seen, heldOut].flatMap((some) => [...new Set(some.map(({ input }) => input))]);
        expect([runs <= budget, new Set(inputs).size]).toEqual([true, inputs.length]);
      },
    ),
    SEEDED,
  ));
