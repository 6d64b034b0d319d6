import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { etabli, jsonLines, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest } from "../../../tests/support/core.js";
import { lastMessage, says, systemOf } from "../../../tests/support/mock-engine.js";

function lab() {
  const folder = scratchFolder({
    "x.lab.yaml":
      "version: 1\ncases: c.jsonl\nvariants:\n  - { name: bare }\n  - { name: told, prompt: p.txt, contextSize: 8192 }\n",
    "p.txt": "Repeat it.",
    "c.jsonl": jsonLines(
      ...Array.from({ length: 10 }, (_, index) => ({ input: `word${index}`, equals: `word${index}` })),
    ),
  });
  onTestFinished(folder.remove);
  return folder.path;
}
/** Only the large model follows the prompt. */
const reply = (body) => says(body.model.startsWith("large") && systemOf(body) ? lastMessage(body) : "No.");
const ollama = () => engineForTest({ api: "ollama", models: ["small:latest", "large:latest"], reply });
const bench = (...args) => etabli(["bench", lab(), ...args]);
const scoresIn = (stdout) => JSON.parse(stdout).variants.map(({ name, model, score }) => [name, model, score]);

test("each variant runs on each model, model by model, with verdicts both ways", async () => {
  const engine = await ollama();
  const { status, stdout } = await bench("--engine", engine.url, "--models", "small, large", "--json", "-");
  expect([status, ...scoresIn(stdout)]).toEqual([
    0,
    ["bare@small", "small:latest", 0],
    ["bare@large", "large:latest", 0],
    ["told@small", "small:latest", 0],
    ["told@large", "large:latest", 1],
  ]);
  const fixed = (versus) => versus?.fixed.length;
  const { variants } = JSON.parse(stdout);
  expect(variants.map((each) => [fixed(each.versusFirstVariant), fixed(each.versusFirstModel)])).toEqual([
    [undefined, undefined],
    [undefined, 0],
    [0, undefined],
    [10, 10],
  ]);
  // Two comparisons in each direction, and 10 of 10 changes one way.
  expect(variants[3].versusFirstModel.pAdjusted).toBeCloseTo(2 * (2 / 1024));
  const loaded = engine.requests.map(({ body }) => body.model).filter((model, index, all) => model !== all[index - 1]);
  expect(loaded).toEqual(["small:latest", "large:latest"]);
});

test("the table has a column for each model", async () => {
  const { stdout } = await bench("--engine", (await ollama()).url, "--models", "small,large");
  expect(stdout).toMatch(/variant +small +large\nbare +0%, .*\ntold +0%, [\d.]+ s, \d+ tokens +100%, /);
  expect(stdout).toMatch(/told@large: better than bare: fixes 10 .*; better than small: fixes 10 /);
});

test("models may be on different engines, and one that no engine has is never stood in for", async () => {
  const [one, other] = [
    await engineForTest({ models: ["small"], reply }),
    await engineForTest({ models: ["large"], reply }),
  ];
  const engines = ["--engine", one.url, "--engine", `big=${other.url}`];
  const { stdout } = await bench(...engines, "--models", "small,large", "--variant", "told", "--json", "-");
  expect(scoresIn(stdout)).toEqual([
    ["told@small", "small", 0],
    ["told@large", "large", 1],
  ]);
  expect(await bench(...engines, "--models", "small,huge")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("small, large"),
  });
  expect([one.requests.length, other.requests.length]).toEqual([10, 10]);
});

test("a bench of models is recorded, replayed and gated under its own names", async () => {
  const [recording, report] = ["r.json", "b.json"].map((name) => join(lab(), name));
  await bench("--engine", (await ollama()).url, "--models", "small,large", "--record", recording, "--json", report);
  const replayed = await bench("--replay", recording, "--models", "small,large", "--baseline", report, "--json", "-");
  expect([replayed.status, scoresIn(replayed.stdout).map(([, , score]) => score)]).toEqual([0, [0, 0, 0, 1]]);
  expect((await bench("--replay", recording, "--models", "small,huge")).status).toBe(2);
});

test.each([["small,small"], ["small,"], ["small,small:latest"], ["small", "--model", "large"]])(
  "--models %s is refused",
  async (...flags) => {
    const engine = await ollama();
    expect([(await bench("--engine", engine.url, "--models", ...flags)).status, engine.requests]).toEqual([2, []]);
  },
);

test("a repeated --model means the last, with a warning", async () => {
  const { stdout, stderr } = await bench(
    "--engine",
    (await ollama()).url,
    "--model",
    "small",
    "--model",
    "large",
    "--json",
    "-",
  );
  expect([scoresIn(stdout)[1], stderr]).toEqual([["told", "large:latest", 1], expect.stringContaining("--models")]);
});
