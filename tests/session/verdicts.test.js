// A verdict is the same wherever it is shown, and changes only with the runs or the bench's rule.
import { openTab } from "../support/session.js";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, onTestFinished, test, vi } from "vitest";
import { SEEDED } from "../support/core.js";
import { lastMessage, says, systemOf } from "../support/mock-engine.js";
import { CHECK_TABLE } from "../../src/core/checks/table";
import { withMark } from "../../src/core/edits/edit-marks";
import { casesByFilter } from "../../src/core/report/filters";
import { addVariant } from "../../src/core/edits/edit";
import { toJson } from "../../src/core/report/exports";
import { toCsv } from "../../src/core/report/sheet";
import { reportOfEntry } from "../../src/core/report/notebook";
import { wordedReport } from "../../src/core/report/worded";
import { drawOrder } from "../../src/core/score/stopping";
import { toMarkdown } from "../../src/messages/documents/report";
import { words } from "../../src/messages/english";
import { verdictSentence } from "../../src/messages/verdict";
import { english } from "../../src/node/host/english";
import { connecting } from "../../src/app/state/connections";
import { prefer } from "../../src/app/state/preferences";

/** `passes` has a text for each variant, with a 1 for each case that it passes, in the order in which they are drawn. */
function tabWith(passes) {
  const names = Object.keys(passes);
  const rows = Array.from(passes.a, (_, n) => ({ id: `c${n}`, input: `c${n}`, equals: "1" }));
  const places = drawOrder(rows).map(({ id }) => id);
  const files = {
    "lab.lab.yaml": { version: 1, cases: "c.json", variants: names.map((name) => ({ name, prompt: `${name}.txt` })) },
    "c.json": rows,
    ...Object.fromEntries(names.map((name) => [`${name}.txt`, name])),
  };
  return openTab(files, { reply: (body) => says(passes[systemOf(body)]?.[places.indexOf(lastMessage(body))] ?? "0") });
}

function stopAfter(tab, requests) {
  const { reply } = tab.engine;
  const last = tab.engine.requests.length + requests;
  tab.engine.reply = (body) => (tab.engine.requests.length === last + 1 && tab.session.job.stop(), reply(body));
}

const onScreen = async (tab) =>
  Object.fromEntries(
    (await tab.bench()).standings.flatMap(({ view, versus }) =>
      typeof versus?.p !== "number" ? [] : [[view.spec.name, versus.verdict]],
    ),
  );

/** Each form of a report, read back as its reader would. */
function inExports(report, entry) {
  const worded = wordedReport(report, english);
  const compared = JSON.parse([...toJson(worded)].join("")).variants.filter(
    ({ versusBaseline }) => typeof versusBaseline?.p === "number",
  );
  const rows = Papa.parse([...toCsv(worded, { cases: [] })].join("").trim(), { header: true }).data;
  const markdown = toMarkdown(entry, report, words);
  const stated = (name) =>
    ["better", "worse", "unclear"].find((each) =>
      markdown.includes(`**${name}.** ${words.bench.verdicts[each](worded.variants[0].name)}`),
    );
  const read = (verdictOf) =>
    Object.fromEntries(compared.map((each) => [each.name, verdictOf(each).replace("undecided", "unclear")]));
  return [
    read(({ versusBaseline }) => versusBaseline.verdict),
    read(({ name }) => rows.find(({ variant }) => variant === name).verdict),
    read(({ name }) => stated(name)),
  ];
}

async function expectEverywhere(tab, verdicts) {
  const [entry, { report }] = [tab.entries().at(-1), await tab.bench()];
  const all = [await onScreen(tab), ...inExports(report, entry), ...inExports(reportOfEntry(entry), entry)];
  expect(all).toEqual(all.map(() => verdicts));
  expect(verdictSentence(reportOfEntry(entry).variants, words)).toEqual(verdictSentence(report.variants, words));
}

test("one of three variants, stopped at 10 fixed, is too few cases everywhere, and its CSV says that it is partial", async () => {
  const tab = await tabWith({ a: "0".repeat(30), b: "1".repeat(30), c: "0".repeat(30) });
  // With two variants beside the baseline, the eleventh case would decide.
  tab.engine.reply = ((reply) => (body) => (systemOf(body) === "c" && tab.session.job.stop(), reply(body)))(
    tab.engine.reply,
  );
  await tab.session.startBench();
  await tab.reload();
  expect((await tab.standings()).b.versus.fixed).toHaveLength(10);
  await expectEverywhere(tab, { b: "unclear" });
  const csv = [...toCsv(wordedReport((await tab.bench()).report, english), { cases: [] })].join("");
  expect(new Set(Papa.parse(csv.trim(), { header: true }).data.map(({ partial }) => partial))).toEqual(
    new Set(["true"]),
  );
});

test.each([
  [true, "unclear"],
  [false, "better"],
])(
  "13 fixed and 4 broken, where the bench may stop: %s, is %s everywhere, whatever is ticked later",
  async (untilDecided, verdict) => {
    const tab = await tabWith({ a: `1111${"0".repeat(13)}`, b: `0000${"1".repeat(13)}` });
    prefer({ untilDecided });
    await tab.session.startBench();
    prefer({ untilDecided: !untilDecided });
    await tab.reload();
    await expectEverywhere(tab, { b: verdict });
  },
);

test("a variant that has never run withdraws no verdict", async () => {
  const tab = await tabWith({ a: "0".repeat(30), b: "1".repeat(30) });
  await tab.session.startBench();
  tab.session.lab.edit((files) => addVariant(files, "a", "new", true).lab);
  await expectEverywhere(tab, { b: "better" });
});

test.each([
  [
    "benching a new variant, and stopping before its first run",
    async (tab) => {
      tab.session.lab.edit((files) => addVariant(files, "a", "new", true).lab);
      stopAfter(tab, 0);
      await tab.session.startBench(false, ["new"]);
    },
  ],
  ["undoing a rename", ({ session }) => (session.renameVariant("b", "other"), session.lab.undo())],
])("%s withdraws no verdict", async (_, act) => {
  const tab = await tabWith({ a: "0000001111", b: "1111111111" });
  await tab.session.startBench();
  await act(tab);
  await expectEverywhere(tab, { b: "better" });
});

test("hiding a variant in Present gives no verdict that the bench did not have", async () => {
  const tab = await tabWith({ a: "0000001111", b: "1111111111", c: "0000001111" });
  await tab.session.startBench();
  tab.session.screen.setState({ hiddenVariants: ["c"] });
  await tab.session.startBench();
  await expectEverywhere(tab, { b: "unclear", c: "unclear" });
});

test("among several models, a sentence names the variant that its verdict is against", async () => {
  const tab = await tabWith({ a: "0".repeat(10), b: "0".repeat(10) });
  Object.assign(tab.engine, { api: "ollama", models: ["m1", "m2"] });
  tab.engine.reply = (body) => says(body.model === "m1" || systemOf(body) === "b" ? "1" : "0");
  prefer({ models: ["m1", "m2"].map((model) => ({ engine: connecting.getState().chosen, model })) });
  await tab.session.startBench();
  expect(verdictSentence(reportOfEntry(tab.entries()[0]).variants, words)[0]).toBe("“b@m2” is better than “a@m2”.");
});

test("the screen, the notebook and every export agree, however the bench ended", async () => {
  const passes = fc
    .tuple(fc.constantFrom(0, 1, 5, 9, 10), fc.array(fc.nat(9), { minLength: 16, maxLength: 16 }))
    .map(([skill, draws]) => draws.map((draw) => Number(draw < skill)).join(""));
  const benches = fc.record({
    all: fc.array(passes, { minLength: 2, maxLength: 3 }),
    untilDecided: fc.boolean(),
    baseline: fc.constantFrom(null, "b"),
    stop: fc.option(fc.integer({ min: 1, max: 45 }), { freq: 2 }),
    isResumed: fc.boolean(),
  });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(benches, async ({ all, untilDecided, baseline, stop, isResumed }) => {
      const tab = await tabWith(Object.fromEntries(all.map((each, index) => ["abc"[index], each])));
      prefer({ untilDecided });
      tab.session.results.setBaseline(baseline);
      if (stop) stopAfter(tab, stop);
      await tab.session.startBench();
      if (isResumed) await tab.session.startBench();
      const verdicts = await onScreen(tab);
      tab.session.lab.edit((files) => addVariant(files, "a", "new", true).lab);
      prefer({ untilDecided: !untilDecided });
      await tab.reload();
      await expectEverywhere(tab, verdicts);
      for (const verdict of Object.values(verdicts)) seen.add(verdict);
    }),
    { ...SEEDED, numRuns: 40 },
  );
  expect(seen).toEqual(new Set(["better", "worse", "unclear"]));
}, 120_000);

test("unsure runs do not stop a bench, a filter finds them, and marks settle them with no call", async () => {
  const judge = vi
    .spyOn(CHECK_TABLE.equals, "judge")
    .mockImplementation((expected, { text }) => [
      { expected, actual: text, read: text, pass: text === "1", ...(text === "?" && { unsure: true }) },
    ]);
  onTestFinished(() => judge.mockRestore());
  const tab = await tabWith({ a: "?????????0000111111111111", b: "1".repeat(25) });
  const { lab, results } = tab.session;
  const unsure = async () => casesByFilter(lab.view().cases.cases, (await tab.bench()).standings).unsure;
  await tab.session.startBench();
  const [a, b] = wordedReport((await tab.bench()).report, english).variants;
  expect(b.versusBaseline).toMatchObject({ verdict: "undecided", toMark: 9 });
  expect(a.results.filter((result) => result.unsure)).toMatchObject(Array(9).fill({ checks: [{ read: "?" }] }));
  for (const each of (await unsure()).slice(0, 3)) lab.edit((files) => withMark(files, [each], { reply: "?" }, false));
  await results.rescore();
  expect([await onScreen(tab), (await unsure()).length, tab.engine.requests.length]).toEqual([{ b: "better" }, 6, 50]);
});

test("a bench does not stop on copies of one case", async () => {
  const tab = await tabWith({ a: "0".repeat(25), b: "1".repeat(25) });
  tab.type("c.json", tab.text("c.json").replace(/"input": "c\d+"/g, '"input": "c0"'));
  await tab.session.startBench();
  const { b } = await tab.standings();
  expect([b.versus.verdict, b.summary.score, b.results.length]).toEqual(["unclear", 1, 25]);
});
