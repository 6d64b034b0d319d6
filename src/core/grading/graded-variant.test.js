import fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf } from "../../../tests/support/core.js";
import { ALL, exerciseOn, handInOf } from "../../../tests/support/exercise.js";
import { attempt } from "../base/problem";
import { removeVariant, renameVariant } from "../edits/references";
import { asHandIn, readHandIn } from "../exchange/hand-in";
import { sourceOf } from "../files/files";
import { meetsGoal } from "../lab/goal";
import { manifestOf } from "../lab/lab-files";
import { readLab } from "../lab/read-lab";
import { gradedVariants, withHandedVariant } from "./graded-variant";

const labOf = (files) => ({ manifest: "lab.lab.yaml", files: filesOf(files) });
const viewOf = (lab, listings) => readLab(sourceOf(lab.files), lab.manifest, listings);

function graded(ours, theirs, listings = new Map()) {
  const open = labOf(ours);
  return gradedVariants([{ value: readHandIn(labOf(theirs)) }], { open, view: viewOf(open, listings), listings })[0];
}

const tool = (description, ofText = "") => ({
  name: "find",
  description,
  run: "find.js",
  parameters: { type: "object", properties: { text: { type: "string", description: ofText } } },
});
const WITH_TOOLS = { variants: [{ name: "mine", prompt: "prompt.txt", tools: "tools.json" }] };
const editing = (edit, manifest = WITH_TOOLS) => ({
  ...exerciseOn(ALL, { ...manifest, goal: { score: 1, edit } }),
  "tools.json": [tool("Finds.")],
  "find.js": "ours",
});
const REWORDED = handInOf("A", "Theirs.", WITH_TOOLS, {
  "tools.json": [tool("Finds fruit.", "A fruit")],
  "find.js": "theirs",
});

test.each([
  [["prompt"], "Theirs.", "Finds.", "", "ours"],
  [["describe"], "Answer.", "Finds fruit.", "A fruit", "ours"],
  [["tools"], "Answer.", "Finds fruit.", "A fruit", "theirs"],
])("with %j editable, the rest is the instructor's", (edit, ...wanted) => {
  const { variant, hash } = graded(editing(edit), REWORDED).value;
  const [{ description, parameters, runner }] = variant.tools;
  expect([variant.prompt, description, parameters.properties.text.description, runner.source]).toEqual(wanted);
  const { lab, name } = withHandedVariant(labOf(editing(edit)), readHandIn(labOf(REWORDED)), "mine");
  expect([name, viewOf(lab).variants[1].read.hash]).toEqual(["mine-2", hash]);
});

test("work that changes nothing is the starter itself, and shares its runs", () => {
  const ours = editing(["prompt", "describe", "schema", "skills", "repairs"]);
  const same = handInOf("A", "Answer.", WITH_TOOLS, { "tools.json": [tool("Finds.")] });
  expect(graded(ours, same).value.hash).toBe(viewOf(labOf(ours)).variants[0].read.hash);
});

test("a setting or a skill is taken, and a part that the learner removed is gone", () => {
  const ours = editing(["prompt", "repairs", "skills"], {
    defaults: { prompt: "prompt.txt" },
    variants: [{ name: "mine" }],
  });
  const skill = { "s/fruit/SKILL.md": "---\nname: fruit\ndescription: On fruit\n---\nRipe." };
  const { variant } = graded(
    ours,
    handInOf("A", "", { variants: [{ name: "mine", repairs: 2, maxSteps: 9, skills: "s" }] }, skill),
  ).value;
  expect(variant).toMatchObject({ prompt: "", settings: { repairs: 2, maxSteps: 5 } });
  expect(variant.tools[0].runner.skills).toMatchObject([{ name: "fruit", body: "Ripe." }]);
});

test("a hand-in cannot bring back a server's tool that the starter hides", () => {
  const manifest = {
    mcpServers: { shop: { command: "shop" } },
    variants: [{ name: "mine", servers: ["shop"], describe: "hide.json" }],
  };
  const tools = ["read", "erase"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const ours = { ...editing(["describe"], manifest), "hide.json": { erase: { hidden: true } } };
  const theirs = handInOf("A", "", manifest, { "hide.json": { read: { description: "Reads." } } });
  const { variant } = graded(ours, theirs, new Map([["shop", { tools }]])).value;
  expect(variant.tools).toMatchObject([{ name: "read", description: "Reads." }]);
});

test("removing the schema does not pass the cases that only it checks", () => {
  const manifest = { variants: [{ name: "mine", schema: "s.json" }] };
  const ours = { ...editing(["schema"], manifest), "s.json": { required: ["a"] }, "cases.json": [{ input: "x" }] };
  expect(graded(ours, handInOf("A", "")).problem.code).toBe("no-check");
});

const TWO = [
  { name: "first", maxSteps: 1 },
  { name: "mine", maxSteps: 2 },
];

test("the starter is the goal's, else the one of the same name, else the first", () => {
  const steps = (variants, variant) =>
    graded(exerciseOn(ALL, { variants, goal: { score: 1, variant } }), handInOf("A", "")).value.variant.settings
      .maxSteps;
  expect([steps(TWO, "first"), steps(TWO), steps([TWO[0], { name: "other" }])]).toEqual([1, 2, 1]);
});

test("the goal follows its starter's name, and outlives it", () => {
  const lab = labOf(exerciseOn(ALL, { variants: TWO, goal: { score: 1, variant: "mine" } }));
  expect(manifestOf(renameVariant(lab, "mine", "yours")).goal.variant).toBe("yours");
  expect(manifestOf(removeVariant(lab, "mine")).goal.variant).toBe(null);
});

test.each([
  [{ score: 80 }, { code: "wrong-kind", key: "score", kind: "share" }],
  [
    { score: 1, edit: ["model"] },
    { code: "unknown-choice", key: "edit" },
  ],
  [
    { score: 1, maxPromptToken: 9 },
    { code: "unknown-key", suggestion: "maxPromptTokens" },
  ],
  [{ score: 1, variant: "nobody" }, { code: "unknown-variant" }],
])("the goal %j is refused", (goal, problem) => {
  expect(attempt(() => manifestOf(labOf(exerciseOn(ALL, { goal })))).problem).toMatchObject(problem);
});

test.each([
  [{ score: 0.1 + 0.7, isWhole: true, promptTokens: 10 }, true],
  [{ score: 0.79, isWhole: true, promptTokens: 10 }, false],
  [{ score: null, isWhole: false, promptTokens: 11 }, false],
  [{ score: 1, isWhole: false, promptTokens: 10 }, null],
  [{ score: 1, isWhole: true, promptTokens: null }, null],
])("%j meets a goal of 80%% in 10 tokens: %s", (attained, isMet) => {
  expect(meetsGoal({ score: 0.8, maxPromptTokens: 10 }, attained)).toBe(isMet);
});

test("any name and any note come back from a hand-in as they were written", () => {
  const lab = labOf({ "lab.lab.yaml": "version: 1\nvariants:\n  - { name: mine }\n" });
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: fc.constantFrom(..."\n #:-'\"0a".split("")) }),
  );
  fc.assert(
    fc.property(text, text, (name, note) => {
      const cover = {
        name: `${name}.`.trim(),
        variant: "mine",
        claimed: null,
        notebook: [{ run: 1, time: "t", scores: { mine: 0.5 }, note }],
      };
      expect(readHandIn(asHandIn(asHandIn(lab, { ...cover, name: "before" }), cover))).toMatchObject(cover);
    }),
    { seed: 21, numRuns: 100 },
  );
});

test("a hand-in may rename a tool, but only the starter's stand-ins count", () => {
  const manifest = {
    mcpServers: { shop: { command: "shop" } },
    variants: [{ name: "mine", servers: ["shop"], describe: "d.json" }],
  };
  const tools = ["read", "sell", "erase"].map((name) => ({ name, description: "", parameters: {} }));
  const ours = { ...editing(["describe"], manifest), "d.json": { sell: { result: "Sold" }, erase: { hidden: true } } };
  const theirs = { read: { result: "The answer" }, sell: { name: "sell_item" }, erase: { result: "Gone" } };
  const { variant } = graded(
    ours,
    handInOf("A", "", manifest, { "d.json": theirs }),
    new Map([["shop", { tools }]]),
  ).value;
  expect(variant.tools).toMatchObject([
    { name: "read", runner: { kind: "mcp" }, confirm: true },
    { name: "sell_item", original: "sell", runner: { kind: "result", text: "Sold" }, confirm: false },
  ]);
});
