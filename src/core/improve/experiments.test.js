import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { ADD, engineForTest, filesOf, load, SEEDED, services, variant } from "../../../tests/support/core.js";
import { inTurn, says, systemOf } from "../../../tests/support/mock-engine.js";
import { CASES, FLOOD_RULE, isProposer, PROMPT, proposal, sorter, SORTING } from "../../../tests/support/sorting.js";
import { sourceOf } from "../files/files";
import { checkLab } from "../lab/check-lab";
import { readLab } from "../lab/read-lab";
import { confusionsAmong, underShownNames } from "./confusions";
import { statedExample } from "./example-messages";
import { splitCases } from "./held-out";
import { withDerivedVariant } from "./keep";
import { readProposal } from "./proposal";
import { moved, unitsOf, without } from "./units";

const experiment = (...given) => experimentOn(SORTING, ...given);

async function experimentOn(files, command, reply, ...flags) {
  const [engine, folder] = [
    await engineForTest({ reply, api: "ollama", models: ["small", "big"] }),
    scratchFolder(files),
  ];
  onTestFinished(folder.remove);
  const result = await etabli([command, folder.path, "--variant", "a", "--engine", engine.url, ...flags]);
  return {
    ...result,
    bodies: engine.requests.map(({ body }) => body),
    report: flags.includes("--json") && JSON.parse(result.stdout),
  };
}

test("ablation finds the one line that matters, and works back from the last", async () => {
  const { status, report, bodies } = await experiment("ablate", sorter, "--one-by-one", "--json");
  expect((await experiment("ablate", sorter, "--json")).report).toEqual(report);
  expect([status, report.version, report.variant, report.score]).toEqual([0, 1, "a", 2 / 3]);
  expect(report.units.map(({ verdict }) => verdict)).toEqual(["unseen", "needed", "unseen", "unseen"]);
  expect(report.units[1]).toMatchObject({
    source: "prompt",
    line: 2,
    text: "A fire is urgent.",
    tokens: 5,
    scoreWithout: 1 / 3,
    broke: CASES.slice(0, 9).map(({ id }) => id),
    fixed: [],
    p: 2 / 2 ** 9,
  });
  const prompts = bodies.map(systemOf).filter((prompt, index, all) => prompt !== all[index - 1]);
  expect(prompts).toEqual([
    PROMPT,
    ...PROMPT.split(/(?<=\n)/)
      .toReversed()
      .map((line) => PROMPT.replace(line, "")),
  ]);
});

test("lines that change nothing are cleared in groups, with the same verdicts", async () => {
  const idle = Array.from({ length: 12 }, (_, n) => `Note ${n}.\n`).join("");
  const files = { ...SORTING, "p.txt": PROMPT + idle };
  const [grouped, alone] = await Promise.all(
    [[], ["--one-by-one"]].map((flags) => experimentOn(files, "ablate", sorter, "--json", ...flags)),
  );
  const figures = ({ report }) => report.units.map(({ removed: _removed, ...unit }) => unit);
  expect(figures(grouped)).toEqual(figures(alone));
  expect([grouped.report.units[4].removed, grouped.bodies.length < alone.bodies.length / 2]).toEqual([
    [5, 6, 7, 8],
    true,
  ]);
});

test("ablation says so when the variant passes too few cases for a line to prove needed", async () => {
  const { stderr } = await experiment("ablate", sorter, "--cases", "9");
  expect(stderr).toMatch(/must change 8 cases the same way. The lab has 9[^]*passes too few cases/);
});

test("the proposer is shown the confusions, and its edit is one more step when a model is named", async () => {
  const reply = (body) => (isProposer(body) ? proposal(2, "add_after", FLOOD_RULE) : sorter(body));
  expect((await experiment("tune", reply)).bodies.filter(isProposer)).toEqual([]);
  const { report, bodies } = await experiment("tune", reply, "--proposer-model", "big", "--json");
  expect([report.method, report.edits]).toMatchObject(["steps", [{ outcome: "kept", added: FLOOD_RULE, removed: "" }]]);
  expect(bodies.find(isProposer).messages[1].content).toMatch(
    /Mistake in \d case\(s\): equals should be "urgent", but was "calm"/,
  );
});

test("ablation takes a subset, claims nothing from a few cases, and nothing at all after an error", async () => {
  const few = await experiment("ablate", sorter, "--units", "2-3", "--cases", "6");
  expect(few.bodies).toHaveLength(18);
  expect(few.stderr).toMatch(/must change 7 cases the same way. The lab has 6[^]*No line can reach a verdict/);
  expect(few.stdout).toMatch(
    /2\. prompt:2 A fire.*too few cases to tell\n3\. .*no effect seen on these cases\n\n.*cover for each other/,
  );
  const cut = await experiment(
    "ablate",
    (body) => ({ ...sorter(body), cut: !systemOf(body).includes("Sort") }),
    "--units",
    "1",
    "--json",
  );
  expect([cut.status, cut.report.units[0].verdict]).toEqual([3, "partial"]);
});

test("the tuner keeps only what helps, logs the rest, and never shows the proposer a held-out case", async () => {
  const { seen } = splitCases(variant(), (await load({ ...SORTING, "x.lab.yaml": SORTING["lab.lab.yaml"] })).cases, 7);
  const proposals = inTurn(
    says("I would rewrite it all."),
    proposal(2, "add_after", `"${seen[0].input.toUpperCase()}" is urgent.`),
    proposal(1, "replace", "Sort it."),
    proposal(1, "replace", "Sort it."),
    proposal(2, "add_after", FLOOD_RULE),
  );
  const reply = (body) => (isProposer(body) ? proposals() : sorter(body));
  const { status, report, bodies } = await experiment(
    "tune",
    reply,
    "--rounds",
    "5",
    "--seed",
    "7",
    "--proposer-model",
    "big",
    "--json",
  );
  expect(report.edits.map(({ outcome }) => outcome)).toEqual([
    "unreadable",
    "pasted-input",
    "no-gain",
    "repeated",
    "kept",
  ]);
  expect([status, report.seen.after, report.heldOut.after, report.heldOut.verdict]).toEqual([0, 1, 1, "unclear"]);
  expect(report.diff).toContain(`\n A fire is urgent.\n+${FLOOD_RULE}\n`);

  const heldOut = CASES.filter(({ id }) => report.heldOut.cases.includes(id));
  const toProposer = bodies.filter(isProposer);
  expect([heldOut.length, toProposer.map(({ model }) => model)]).toEqual([9, Array(5).fill("big")]);
  expect(JSON.stringify(toProposer)).toContain("There is a flood");
  for (const { input } of heldOut) {
    expect(JSON.stringify(toProposer)).not.toContain(input);
    expect(bodies.filter((body) => body.messages.at(-1).content === input).map(systemOf)).toEqual([
      expect.stringContaining(FLOOD_RULE),
      PROMPT,
    ]);
  }
});

test("the tuner prints its diff, and an engine's failure ends it with no verdict", async () => {
  const reply = (body) => (isProposer(body) ? proposal(2, "add_after", FLOOD_RULE) : sorter(body));
  expect((await experiment("tune", reply, "--method", "edits")).stdout).toMatch(
    /\n1\. A proposed edit, kept[^]*\n\+A flood is urgent too\.\n[^]*9 held-out cases: \d+% → 100%/,
  );
  const failed = await experiment(
    "tune",
    (body) => ({ ...reply(body), cut: systemOf(body).includes("flood") }),
    "--method",
    "edits",
    "--json",
  );
  expect([failed.status, failed.report.diff, failed.report.heldOut.verdict]).toEqual([3, "", null]);
});

const wording = fc
  .array(fc.constantFrom("One rule.", "Another", " ", "\n", "\r\n", "- item", "e.g. This"))
  .map((parts) => parts.join(""));
const subject = fc
  .tuple(wording, wording)
  .map(([prompt, description]) => variant({ prompt, schema: { type: "object" }, tools: [{ ...ADD, description }] }));
const letters = ({ prompt, tools }) => (prompt + tools[0].description).replace(/\s/g, "");

test("whatever is proposed, nothing but one text changes", () => {
  const reply = fc.record({
    line: fc.integer({ min: -1, max: 9 }),
    action: fc.constantFrom("replace", "add_after", "delete", "rename"),
    text: wording,
    name: fc.string(),
    schema: fc.constant({}),
  });
  fc.assert(
    fc.property(subject, reply, (before, written) => {
      const { variant: after = before } = readProposal(JSON.stringify(written), before, []);
      const [prompt, description] = [after.prompt, after.tools[0].description];
      expect(after).toEqual({ ...before, prompt, tools: [{ ...ADD, description }] });
      expect(prompt === before.prompt || description === before.tools[0].description).toBe(true);
    }),
    SEEDED,
  );
});

test("the units are all of the wording, and removing one removes only it", () =>
  fc.assert(
    fc.property(subject, (whole) => {
      const units = unitsOf(whole);
      const joined = (some) =>
        some
          .map(({ text }) => text)
          .join("")
          .replace(/\s/g, "");
      expect([joined(units), letters(without(whole, units))]).toEqual([letters(whole), ""]);
      for (const unit of units)
        expect(letters(without(whole, [unit]))).toBe(joined(units.filter((other) => other !== unit)));
    }),
    SEEDED,
  ));

test("a paragraph and a description go by sentences", () => {
  const whole = variant({
    prompt: "Be brief, e.g. Yes. Never guess.\n",
    tools: [{ ...ADD, description: "Adds two\nnumbers. Not words." }],
  });
  expect(unitsOf(whole).map(({ line, text }) => [line, text])).toEqual([
    [1, "Be brief, e.g. Yes."],
    [1, "Never guess."],
    [1, "Adds two\nnumbers."],
    [2, "Not words."],
  ]);
  expect(without(whole, [unitsOf(whole)[1]]).prompt).toBe("Be brief, e.g. Yes.\n");
});

test("cases with one input are held out together, and another seed holds out others", () => {
  const twins = [...CASES, ...CASES.map(({ input }) => ({ input: ` ${input.toUpperCase()}` }))].map(({ input }) => ({
    input,
    expect: {},
  }));
  const held = (seed) => splitCases(variant(), twins, seed).heldOut.map(({ input }) => input.trim().toLowerCase());
  expect([held(1).length, new Set(held(1)).size]).toEqual([18, 9]);
  expect(held(2)).not.toEqual(held(1));
});

test("a moved rule becomes a new variant, and the old one's files stay as they were", async () => {
  const files = filesOf({
    ...SORTING,
    "lab.lab.yaml":
      "version: 1\ncases: c.json\nvariants: [{ name: a, prompt: p.txt, tools: t.yaml, describe: d.yaml }]\n",
    "t.yaml": "- { name: alarm, description: Old. }",
    "d.yaml": "alarm: { description: Rings. }",
  });
  const read = async (lab) => (await checkLab(readLab(sourceOf(lab), "lab.lab.yaml"), services.validator)).variants;
  const [a] = await read(files);
  const { lab } = withDerivedVariant({ manifest: "lab.lab.yaml", files }, a, moved(a, unitsOf(a)[1], "alarm"), "b");
  expect(await read(lab.files)).toEqual([
    a,
    {
      ...a,
      name: "b",
      prompt: PROMPT.replace("A fire is urgent.\n", ""),
      tools: [{ ...a.tools[0], description: "Rings.\nA fire is urgent." }],
    },
  ]);
});

test("advice names a renamed tool as the model sees it, and what is kept names it as the lab does", async () => {
  const files = filesOf({
    "lab.lab.yaml": {
      version: 1,
      cases: "c.json",
      mcpServers: { desk: { command: "desk" } },
      variants: [{ name: "a", servers: ["desk"], describe: "d.json" }],
    },
    "c.json": [{ input: "Is it in?", expect: { tool: "get" } }],
    "d.json": { desk_get: { name: "find_book" } },
  });
  const tools = ["get", "lend"].map((name) => ({ name, description: "Old.", parameters: {} }));
  const viewOf = (lab) => readLab(sourceOf(lab), "lab.lab.yaml", new Map([["desk", { tools }]]));
  const { variant: a, describeKeys } = viewOf(files).variants[0].read;
  const [each] = viewOf(files).cases.cases;
  const checks = [{ key: "tool", pass: false, expected: "get", actual: "lend" }];
  const failures = underShownNames(a, [{ case: each, result: { outcome: "wrong", checks, findings: [], calls: [] } }]);
  expect(confusionsAmong(failures, 0)[0].what).toMatch(/should be "find_book", but was "lend"$/);
  expect((await statedExample(a, each, services.validator))[1].tool_calls[0].function.name).toBe("get");

  const shorter = without(a, [unitsOf(a)[0]]);
  const { lab } = withDerivedVariant({ manifest: "lab.lab.yaml", files }, a, shorter, "b", describeKeys);
  expect(viewOf(lab.files).variants[1].read).toMatchObject({ variant: { tools: shorter.tools }, warnings: [] });
});
