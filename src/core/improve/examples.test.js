import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest, load, SEEDED, variant } from "../../../tests/support/core.js";
import { imitator, LEARNING } from "../../../tests/support/learning.js";
import { calls, lastMessage, says } from "../../../tests/support/mock-engine.js";
import { planImprove } from "./improve";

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

const withSettings = (files, settings) => ({
  ...files,
  "lab.lab.yaml": files["lab.lab.yaml"].replace("name: a", `name: a, ${settings}`),
});

const kindsIn = (messages) =>
  ["rain", "snow", "hail"].map(
    (kind) => messages.filter(({ role, content }) => role === "user" && content.startsWith(kind)).length,
  );

test("every case that is not held out becomes an example, and the held-out ones give the verdict", async () => {
  const { status, report, bodies } = await improve(LEARNING, imitator);
  const { heldOut, examples, messages, calls: made } = report;
  expect([status, heldOut.before, heldOut.after, heldOut.verdict]).toEqual([0, 0, 1, "better"]);
  expect([examples.length, heldOut.cases.length, made, bodies.length]).toEqual([40, 20, 80, 80]);

  const shown = new Set(bodies.flatMap(shownIn));
  const scored = bodies.filter((body) => !body.response_format).map(lastMessage);
  expect([shown.size, scored.filter((input) => shown.has(input))]).toEqual([40, []]);
  // The label is the user's, and only the reason is the model's.
  const [question, answer] = messages;
  expect(JSON.parse(answer.content)).toEqual({ kind: question.content.split(" ")[0], why: "it says so" });
});

test("a small context gets a smaller set, balanced however skewed the cases are, and the same for a seed", async () => {
  const rows = Array.from({ length: 90 }, (_, n) => ["snow", "hail"][n % 6] ?? "rain").map((kind, n) => ({
    input: `${kind} on day ${n}`,
    kind,
  }));
  const files = withSettings({ ...LEARNING, "c.json": rows }, "contextSize: 900, maxTokens: 100");
  const [first, again, other] = await Promise.all(
    ["0", "0", "1"].map(async (seed) => (await improve(files, imitator, "--seed", seed)).report),
  );
  const counts = kindsIn(first.messages);
  expect(Math.min(...counts)).toBeGreaterThan(2);
  expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
  expect(again.messages).toEqual(first.messages);
  expect(other.examples).not.toEqual(first.examples);
});

test("the set leaves room in the engine's context for the reply and the longest input", async () => {
  const long = { input: `rain ${"and more ".repeat(150)}`, kind: "rain", history: [{ role: "user", content: "Hi." }] };
  const tight = withSettings(LEARNING, "maxTokens: 3000");
  const [short, withLong, full] = await Promise.all(
    [tight, { ...tight, "c.json": [...LEARNING["c.json"], long] }, withSettings(LEARNING, "maxTokens: 4090")].map(
      (files) => improve(files, imitator),
    ),
  );
  expect([short.status, withLong.status, full.status]).toEqual([0, 0, 2]);
  expect(short.report.examples.length).toBeLessThan(40);
  expect(withLong.report.examples.length).toBeLessThan(short.report.examples.length - 3);
  expect(full.stderr).toContain("no room for an example");
});

test("examples that teach nothing are still printed, and are not called better", async () => {
  const kindFor = (body) => body.response_format?.json_schema.schema.properties.kind.enum[0] ?? "sun";
  const engine = await engineForTest({ reply: (body) => says({ kind: kindFor(body), why: "it says so" }) });
  const folder = scratchFolder(LEARNING);
  onTestFinished(folder.remove);
  const ended = await etabli(["tune", folder.path, "--variant", "a", "--engine", engine.url, "--method", "examples"]);
  expect(ended.stdout).toMatch(/examples\.jsonl[^]*Too few held-out cases to tell\.\n20 held-out cases: 0% → 0%\./);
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
  expect(stderr).toContain("No case could be made into an example");
  const small = await improve(LEARNING, imitator, "--budget", "2");
  expect([small.status, small.bodies, small.stderr]).toEqual([2, [], expect.stringContaining("at least 3")]);
});

test("a small budget scores fewer cases and writes fewer examples", async () => {
  const { report, bodies } = await improve(LEARNING, imitator, "--budget", "36", "--repeats", "2");
  expect([report.heldOut.cases.length, kindsIn(report.messages), bodies.length]).toEqual([6, [4, 4, 4], 36]);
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
  expect([together.report.heldOut.cases.length, together.report.heldOut]).toEqual([20, alone.report.heldOut]);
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
        const {
          seen,
          heldOut,
          calls: runs,
        } = planImprove(variant(), cases, { method: "steps", seed, budget, rounds: 0, repeats: 1 });
        const inputs = [seen, heldOut].flatMap((some) => [...new Set(some.map(({ input }) => input))]);
        expect([runs <= budget, new Set(inputs).size]).toEqual([true, inputs.length]);
      },
    ),
    SEEDED,
  ));
