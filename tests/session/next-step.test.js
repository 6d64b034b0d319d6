// Each step of the table: when it is offered, and what one click makes of it.
import { openTab } from "../support/session.js";
import { expect, test } from "vitest";
import { calls, lastMessage, says, systemOf } from "../support/mock-engine.js";
import { BANK, clerk, schemaOf } from "../support/bank.js";
import { nextSteps } from "../../src/core/improve/next-steps";
import { STEPS } from "../../src/core/improve/steps";
import { variantHash } from "../../src/core/lab/variant";
import { standingOf } from "../../src/core/report/standings";
import { prefer } from "../../src/app/state/preferences";
import { words } from "../../src/messages/english";
import { wordedStep } from "../../src/messages/improving";
import { verdictSentence } from "../../src/messages/verdict";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const numberIn = (body) => Number(/\d+/.exec(body.messages.findLast(({ role }) => role === "user").content));

const labOf = (cases, settings = {}, files = {}) => ({
  "lab.lab.yaml": { version: 1, cases: "c.json", variants: [{ name: "a", prompt: "p.txt", ...settings }] },
  "p.txt": "Help the user.\n",
  "c.json": cases,
  ...files,
});

async function stepsIn(tab) {
  return nextSteps(tab.session.lab.view(), (await tab.bench()).report, { api: "llama" });
}

async function benched(files, reply) {
  const tab = await openTab(files, { reply });
  prefer({ untilDecided: false });
  await tab.session.startBench();
  return tab;
}

const worded = (step) => wordedStep(step, words);
const readOf = (tab, name) => tab.session.lab.view().variants.find(({ spec }) => spec.name === name).read;

const textTool = (name, parameter) => ({
  name,
  description: "Does it.",
  parameters: { type: "object", properties: { [parameter]: { type: "string" } }, required: [parameter] },
  result: "Done.",
});
const OPEN = { "t.json": [textTool("open", "colour")] };
const WITH_TOOLS = { tools: "t.json" };
const OPENINGS = times(9, (n) => ({ input: `Open door ${n}`, expect: { tool: "open", args: { colour: "RED" } } }));
const descriptionOf = (body) => body.tools[0].function.parameters.properties.colour.description ?? "";
const shouting = (body) => calls("open", { colour: descriptionOf(body).includes("capitals") ? "RED" : "red" });

const SUMS = times(9, (n) => ({ input: `What is twice ${n + 10}?`, answer: 2 * n + 20 }));
const KINDS = ["rain", "snow", "hail"];
const WEATHER = times(12, (n) => ({ input: `Day ${n}`, kind: KINDS[n % 3] }));
const HELD = { schema: "s.json", constrain: true };
const WEATHER_SCHEMA = {
  "p.txt": "Say rain, snow or hail.\n",
  "s.json": { type: "object", properties: { kind: { enum: KINDS } }, required: ["kind"] },
};

const TABLE = {
  labels: {
    files: BANK,
    reply: (body) => clerk({ ...body, knowsAll: true }),
    message: "The model was never told your labels. In 36 of 36 cases, its reply is not one of them.",
    changes: [/one of these labels: lost_card, new_loan, refund/, /holds the reply to the schema/],
  },
  schema: {
    files: labOf(times(9, (n) => ({ input: `Ann, room ${n}, at 9:0${n % 2}`, room: n, time: `9:0${n % 2}` }))),
    reply(body) {
      const text = JSON.stringify({ room: numberIn(body), time: lastMessage(body).slice(-4) });
      return says(schemaOf(body) ? text : `\`\`\`json\n${text}\n\`\`\``);
    },
    message: /^The replies are not the JSON that you expect\. In 9 of 9/,
    changes: [/room \(number\), time \(text\)/],
  },
  reasoning: {
    files: labOf(SUMS),
    reply: (body) =>
      Object.keys(schemaOf(body)?.properties ?? {})[0] === "steps"
        ? says({ steps: ["Double it.", "Done."], answer: 2 * numberIn(body) })
        : says("7"),
    message: /^The model answers before it has worked anything out/,
    changes: [/steps \(list\), answer \(number\)/],
  },
  thinking: {
    files: labOf(SUMS.map(({ input, answer }) => ({ input, expect: { number: answer } }))),
    reply: (body) => says(body.chat_template_kwargs?.enable_thinking ? `${2 * numberIn(body)}` : "7"),
    message: /^The model answers before/,
    changes: [/: on/],
  },
  tokenLimit: {
    files: labOf(
      times(9, (n) => ({ input: `Tell story ${n}`, expect: { contains: "the end" } })),
      { maxTokens: 20 },
    ),
    reply: (body) => (body.max_tokens > 20 ? says("And that is the end.") : says("Once upon", { finish: "length" })),
    message: "Replies are cut off. In 9 of 9 cases, the reply reaches its limit of 20 tokens.",
    changes: [/256/],
  },
  stepLimit: {
    files: labOf(
      times(9, (n) => ({ input: `Open door ${n}`, expect: { contains: "open" } })),
      { ...WITH_TOOLS, maxSteps: 2 },
      OPEN,
    ),
    reply: ({ messages: { length } }) => (length < 6 ? calls("open", { colour: `${length}` }) : says("It is open.")),
    message: /at the cap of 2\.$/,
    changes: [/: 4/],
  },
  callTool: {
    files: labOf(OPENINGS, WITH_TOOLS, OPEN),
    reply: (body) => (systemOf(body).includes("calling") ? calls("open", { colour: "RED" }) : says("Which one?")),
    message: /^The model talks when it should act/,
    changes: [/Answer every request by calling/],
  },
  moveRule: {
    files: labOf(OPENINGS, WITH_TOOLS, { ...OPEN, "p.txt": "Help the user.\nWrite the colour in capitals.\n" }),
    reply: shouting,
    message: /^The rule for `colour` is far from where it is needed/,
    changes: [/- Write the colour/, /\+ open\.colour: Write the colour/],
  },
  describeParameter: {
    files: labOf(OPENINGS, WITH_TOOLS, OPEN),
    reply: shouting,
    message: /^`colour` has no description.*What goes in “colour”/,
    sentence: "In capitals.",
  },
  tellApart: {
    files: labOf(WEATHER, HELD, WEATHER_SCHEMA),
    reply(body) {
      const kind = KINDS[numberIn(body) % 3];
      return says({ kind: kind === "hail" && !systemOf(body).includes("harder") ? "snow" : kind });
    },
    message: /^The model confuses `hail` and `snow`\. In 4 of 12 cases/,
    sentence: "Hail is harder than snow.",
  },
};

test.each(Object.entries(TABLE))("%s comes first, and one click mends what it names", async (kind, entry) => {
  const { files, message, changes = [], sentence = "" } = entry;
  const tab = await benched(files, (body) => entry.reply(body));
  const [step] = await stepsIn(tab);
  expect(worded(step)).toMatchObject({ step: kind, variant: "a", message: expect.stringMatching(message) });
  for (const change of changes) expect(worded(step).changes.join("\n")).toMatch(change);

  const [before, derived] = [readOf(tab, "a").hash, STEPS[kind].edit(step.variant, step.facts, sentence)];
  await tab.session.experiments.tryStep(step.variant, "b", derived);
  expect([readOf(tab, "a").hash, readOf(tab, "b").hash]).toEqual([before, variantHash(derived)]);
  expect([readOf(tab, "b").warnings, tab.session.lab.view().cases.warnings]).toEqual([[], []]);
  expect((await tab.standings()).b.summary.score).toBe(1);
  expect((await stepsIn(tab)).at(-1)).toMatchObject({ kind: "moveOn", variant: { name: "b" } });
});

test("the step of examples holds a third out, and only that third is scored", async () => {
  const tab = await benched(BANK, clerk);
  const [labels] = await stepsIn(tab);
  await tab.session.experiments.tryStep(labels.variant, "b", labels.derived);
  const examples = (await stepsIn(tab)).find(({ kind }) => kind === "examples");
  expect(worded(examples).changes).toEqual([expect.stringMatching(/A third of them is held out/)]);
  await tab.session.experiments.tryStep(examples.variant, "c");
  const { report } = await tab.bench();
  const [b, c] = ["b", "c"].map((name) => report.variants.find((each) => each.name === name));
  expect([b.counts.pass, c.counts.pass, c.seen, c.versusBaseline.fixed.length]).toEqual([12, 12, 24, 8]);
  expect((await stepsIn(tab)).map(({ kind }) => kind)).toEqual(["decide", "moveOn"]);
});

test("a step that was tried and did not help is not offered again", async () => {
  const reply = (body) => (numberIn(body) < 2 && !systemOf(body).includes("tool") ? shouting(body) : says("No."));
  const cases = times(9, (n) => ({ input: `Open door ${n}`, expect: { tool: "open" } }));
  const tab = await benched(labOf(cases, WITH_TOOLS, OPEN), reply);
  const [step] = await stepsIn(tab);
  await tab.session.experiments.tryStep(step.variant, "b", step.derived);
  expect([step.kind, (await stepsIn(tab))[0]]).toMatchObject([
    "callTool",
    { kind: "examples", variant: { name: "a" } },
  ]);
});

test("a sentence that did not help gets its own verdict, and is asked for again only last", async () => {
  const tab = await benched(TABLE.tellApart.files, (body) => TABLE.tellApart.reply(body));
  const [{ variant, facts }] = await stepsIn(tab);
  for (const [name, sentence] of [
    ["b", "Hail is not snow."],
    ["c", "Snow is not hail."],
  ])
    await tab.session.experiments.tryStep(variant, name, STEPS.tellApart.edit(variant, facts, sentence));
  expect(verdictSentence((await tab.bench()).report.variants, words)[0]).toContain("“c” from “a”");
  expect((await stepsIn(tab)).map(({ kind }) => kind)).toEqual(["examples", "decide", "moveOn", "tellApart"]);
});

test("a model that works sums out is shown its own right replies, and not bare answers", async () => {
  const worked = (n) =>
    `${"Twice a number is that number, added to itself. ".repeat(3)}The answer is ${n === 12 ? 7 : 2 * n}.`;
  const tab = await benched(labOf(SUMS), (body) => says(worked(numberIn(body))));
  const [step] = await stepsIn(tab);
  await tab.session.experiments.tryStep(step.variant, "b");
  const replies = readOf(tab, "b").variant.examples.flatMap(({ role, content }) => (role === "user" ? [] : content));
  expect([step.kind, replies.length >= 5, replies.filter((reply) => !/^Twice.* \d\d\.$/.test(reply))]).toEqual([
    "examples",
    true,
    [],
  ]);
});

test("two cases lead to more cases, and not to the code", async () => {
  const tab = await benched(labOf(WEATHER.slice(0, 2)), () => says("Hello."));
  expect(worded((await stepsIn(tab))[0]).message).toMatch(/^So few cases/);
});

test("replies that are mostly unmarked lead to marking, and are not said to be beyond the model", async () => {
  const cases = times(9, (n) => ({ input: `Letter ${n}`, ...(n < 2 && { expect: { contains: "Re 0" } }) }));
  const tab = await benched(labOf(cases), (body) => says(`Re ${numberIn(body)}`));
  expect((await stepsIn(tab)).map(worded)).toMatchObject([
    { step: "mark", message: expect.stringMatching(/^7 replies are not marked yet/) },
  ]);
});

test("a stored run that does not say that its case is an example counts in no score either", async () => {
  const examples = [
    { role: "user", content: "Day 0" },
    { role: "assistant", content: "rain" },
  ];
  const tab = await benched(labOf(WEATHER, { examples: "e.json" }, { "e.json": examples }), () => says("rain"));
  const [results, lineage] = [structuredClone(tab.session.results.getState().results), new Map()];
  for (const { byCase } of results.values()) for (const [{ result }] of byCase.values()) delete result.seen;
  const { variants, cases } = tab.session.lab.view();
  const { summary } = standingOf(variants[0], undefined, { results, lineage }, { cases: cases.cases, repeats: 1 });
  expect([summary.score, summary.seen]).toEqual([3 / 11, 1]);
});

test("a French prompt gets its new line in French", async () => {
  const tab = await benched({ ...BANK, "p.txt": "Classe le message du client.\n" }, clerk);
  expect((await stepsIn(tab))[0].derived.prompt).toContain("vaut l'une de ces étiquettes");
});

test("a key that the good variants agree against is to be checked", async () => {
  const cases = WEATHER.with(4, { ...WEATHER[4], kind: "rain" });
  const files = labOf(cases, HELD, { ...WEATHER_SCHEMA, "q.txt": "Rain, snow or hail?\n" });
  files["lab.lab.yaml"].variants.push({ name: "b", prompt: "q.txt", ...HELD });
  const tab = await benched(files, (body) => says({ kind: KINDS[numberIn(body) % 3] }));
  expect(worded((await stepsIn(tab))[0])).toMatchObject({
    step: "checkKey",
    message: expect.stringContaining("“snow” for “Day 4”"),
  });
});

test("a variant that differs only by a setting is no second opinion on a key", async () => {
  const files = labOf(WEATHER.with(4, { ...WEATHER[4], kind: "rain" }), HELD, WEATHER_SCHEMA);
  files["lab.lab.yaml"].variants.push({ name: "b", prompt: "p.txt", ...HELD, maxTokens: 50 });
  const tab = await benched(files, (body) => says({ kind: KINDS[numberIn(body) % 3] }));
  expect((await stepsIn(tab)).map(({ kind }) => kind)).toEqual(["examples", "decide", "moveOn"]);
});

test("the fault that the user names most asks for a rule", async () => {
  const tab = await benched(labOf(times(4, (n) => ({ input: `Letter ${n}` }))), (body) => says(`Re ${numberIn(body)}`));
  const { cases } = tab.session.lab.view().cases;
  for (const at of [0, 1]) {
    tab.session.reading.setFaults(cases[at], { reply: `Re ${at}` }, { faults: ["curt"], passages: {} });
  }
  const [step] = await stepsIn(tab);
  expect(worded(step).message).toMatch(/“curt”\. In 2 of 4 cases/);
  expect([step.kind, STEPS.writeRule.shows(step.facts)]).toEqual(["writeRule", [["curt", ["Re 0", "Re 1"]]]]);
});

test("a source that was edited since is not copied as if it had been scored", async () => {
  const tab = await benched(BANK, clerk);
  const [step] = await stepsIn(tab);
  tab.type("p.txt", "Something else.\n");
  await tab.session.experiments.tryStep(step.variant, "b", step.derived);
  expect([Object.keys(await tab.standings()), await stepsIn(tab)]).toEqual([["a"], []]);
});
