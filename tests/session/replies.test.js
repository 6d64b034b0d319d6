import { expect, test } from "vitest";
import { lastMessage, says, systemOf } from "../support/mock-engine.js";
import { openTab } from "../support/session.js";
import { until } from "../support/wait.js";
import { exampleOf, expectingReply } from "../../src/core/drafts/review";
import { caseDraft, withCaseDraft } from "../../src/core/edits/case-draft";
import { withMark } from "../../src/core/edits/edit-marks";
import { faultNames } from "../../src/core/marks/opinions";
import { answerTo, markQueue, pairQueue, pairsAmong } from "../../src/core/reading/queue";
import { readReplies } from "../../src/core/reading/read-replies";
import { reportOfEntry } from "../../src/core/report/notebook";
import { toCsv, withUnscored } from "../../src/core/report/sheet";
import { wordedReport } from "../../src/core/report/worded";
import { shownOutcome } from "../../src/core/score/score";
import { words } from "../../src/messages/english";
import { labRemarks } from "../../src/messages/remarks";
import { verdictSentence } from "../../src/messages/verdict";
import { reportTable } from "../../src/node/commands/report-table";

const manifest = (more = "") =>
  `version: 1\ncases: c.csv\n${more}\nvariants: [{ name: a, prompt: a.txt }, { name: b, prompt: b.txt }]\n`;
const inputs = (count) => Array.from({ length: count }, (_, at) => `m${at}`);
const byPrompt = (body) => says(`${systemOf(body)} ${lastMessage(body)}`);

async function benched({ rows = inputs(25), header = "input", more, reply = byPrompt, runs = true } = {}) {
  const files = {
    "lab.lab.yaml": manifest(more),
    "a.txt": "A",
    "b.txt": "B",
    "c.csv": [header, ...rows, ""].join("\n"),
  };
  const tab = await openTab(files, { reply });
  if (runs) await tab.session.startBench();
  async function now(topic = "pairs") {
    const { report, standings } = await tab.bench();
    const { cases } = tab.session.lab.view().cases;
    const queue = topic === "pairs" ? pairQueue(...standings, cases) : markQueue(topic, standings, cases);
    const [item, versus] = [tab.session.reading.current(queue), report.variants[1]?.versusBaseline];
    return { report, standings, queue, item, versus, sentence: verdictSentence(report.variants, words).join(" ") };
  }
  /** Answers so many cases: for the variant of that name, or as it is written. */
  async function answer(times, choice, topic) {
    for (let left = times; left > 0; left--) {
      const { queue, item } = await now(topic);
      const side = item.replies.findIndex(({ standing }) => standing.view.spec.name === choice);
      tab.session.reading.answer(queue, item, ["first", "second"][side] ?? choice.call?.(null, item) ?? choice);
    }
    await tab.session.results.rescore();
  }
  return { tab, now, answer };
}

test("bare inputs run, and get no score, even those whose reply is cut off or empty", async () => {
  const reply = (body) =>
    ({ m0: says(""), m1: says("Cut", { finish: "length" }) })[lastMessage(body)] ?? byPrompt(body);
  const { report, sentence } = await (await benched({ rows: inputs(4), reply })).now();
  expect(report.variants[0]).toMatchObject({ score: null, interval: null, counts: { unchecked: 4, invalid: 0 } });
  expect(report.variants[0].results[1].findings).toMatchObject([{ code: "truncated", decisive: false }]);
  expect([report.floor, sentence]).toEqual([null, words.replies.noScore.join(" ")]);
});

test("among checked cases, bare ones are out of the score and the floor, and the score says so", async () => {
  const { report } = await (await benched({ header: "input,equals", rows: ["x,A x", "y,no", "z,", "w,"] })).now();
  expect([report.variants[0].score, report.floor.score]).toEqual([0.5, 0.5]);
  expect(labRemarks(report, words)).toContain("The score of `a` leaves out 2 unchecked replies.");
});

test("a pass by the lab's checks alone is not called right, until the case has the check itself", async () => {
  const { tab, now } = await benched({ rows: inputs(3), more: "checks: { maxWords: 5 }" });
  const shown = async () => (await now()).report.variants[0].results.map(shownOutcome);
  expect(await shown()).toEqual(["noFault", "noFault", "noFault"]);
  expect(labRemarks((await now()).report, words)).toEqual([words.replies.onlyKnown.noFault(3)]);
  tab.type("c.csv", "input,check.maxWords\nm0,5\nm1,\nm2,\n");
  await tab.session.results.rescore();
  expect(await shown()).toEqual(["pass", "noFault", "noFault"]);
  expect(labRemarks((await now()).report, words)).toEqual([words.replies.onlyKnown.noFault(2)]);
});

test("a case that turns the lab's only check off is unchecked", async () => {
  const lab = { header: "input,check.noNewNumbers", rows: ["x,false", "y,"], more: "checks: { noNewNumbers: true }" };
  const { report } = await (await benched(lab)).now();
  expect(report.variants[0].results.map(shownOutcome)).toEqual(["unchecked", "noFault"]);
});

test("a verdict is taken back by the choices that follow it", async () => {
  const { now, answer } = await benched();
  await answer(9, "b");
  await answer(1, "a");
  expect((await now()).versus.verdict).toBe("better");
  await answer(3, "a");
  expect((await now()).sentence).toMatch(/^No verdict yet/);
});

test("among several models, a pair differs in one thing, and variants come before models", () => {
  const on = (variant, model) => ({ view: { spec: { name: `${variant}@${model}` }, axes: { variant, model } } });
  const all = [on("a", "1"), on("b", "1"), on("a", "2"), on("b", "2")];
  expect(pairsAmong(all, all[0]).map(({ key }) => JSON.parse(key).join())).toEqual([
    "a@1,a@2",
    "b@1,b@2",
    "a@1,b@1",
    "a@2,b@2",
  ]);
});

test("nine choices for one variant give a verdict everywhere, and no score", async () => {
  const { tab, now, answer } = await benched();
  const { cases } = tab.session.lab.view().cases;
  await answer(1, "both-good");
  const afterFirst = tab.session.lab.view().cases;
  await answer(1, "both-bad");
  await answer(8, "b");
  expect((await now()).sentence).toMatch(
    /^No verdict yet\..* 8 times .* 15 cases are unread\. 1 more for “b” could settle it\.$/,
  );
  await answer(1, "b");
  expect(tab.session.lab.view().cases).toBe(afterFirst);
  await tab.reload();
  const { report, sentence } = await now();
  expect(sentence).toMatch(/^“b” is better than “a”\./);
  expect(report.variants.map(({ score }) => score)).toEqual([null, null]);
  expect(tab.session.lab.view().cases.cases.map(({ hash }) => hash)).toEqual(cases.map(({ hash }) => hash));
  const noted = reportOfEntry(tab.entries()[0], undefined, tab.session.lab.view().opinions);
  expect(verdictSentence(noted.variants, words).join(" ")).toBe(sentence);
  expect(wordedReport(report, words)).toMatchObject({
    preferences: [
      { variant: "b", against: "a", verdict: "better", better: 9, worse: 0, bothGood: 1, bothBad: 1, unread: 14 },
    ],
    variants: [{}, { versusBaseline: { verdict: "better", byPreference: true, p: null } }],
  });
});

test("the user is told when the cases that are left could not give a verdict", async () => {
  const { now, answer } = await benched({ rows: inputs(10) });
  await answer(4, "both-bad");
  expect((await now()).versus.preferred.isOpen).toBe(true);
  await answer(1, "both-bad");
  expect((await now()).sentence).toMatch(/do not tell.*could not settle it/);
});

test("each variant is on each side about as often, and identical replies and copies are not asked about", async () => {
  const reply = (body) => (/^m\d$/.test(lastMessage(body)) ? says("Same") : byPrompt(body));
  const { queue } = await (await benched({ rows: [...inputs(60), "m50"], reply })).now();
  const lefts = queue.cases.flatMap(queue.itemsOf).map(({ replies }) => replies[0].standing.view.spec.name);
  expect(lefts).toHaveLength(50);
  expect(Math.abs(lefts.filter((name) => name === "a").length - 25)).toBeLessThan(10);
});

test("after an edit only the replies that changed are asked about, and undoing it brings the choices back", async () => {
  const reply = (body) =>
    says(systemOf(body) === "C" && lastMessage(body) === "m3" ? "New" : `${systemOf(body) === "A"}`);
  const { tab, now, answer } = await benched({ rows: inputs(7), reply });
  await answer(7, "a");
  expect([(await now()).versus.verdict, (await now()).item]).toEqual(["worse", undefined]);
  tab.type("b.txt", "C");
  await tab.session.startBench();
  const { item, versus } = await now();
  expect([item.case.input, versus.preferred.counts]).toMatchObject(["m3", { worse: 6, unread: 1 }]);
  tab.type("b.txt", "B");
  tab.type("c.csv", tab.text("c.csv").replace("m0", "m0!"));
  await tab.session.startBench();
  expect((await now()).item.case.input).toBe("m0!");
});

test("there is a way back, also after a reload, and a new answer replaces the old", async () => {
  const { tab, now, answer } = await benched({ rows: inputs(3) });
  const { item: first } = await now();
  await answer(2, "a");
  await tab.reload();
  for (const _ of [1, 2]) {
    const { queue, item } = await now();
    tab.session.reading.goBack(tab.session.reading.before(queue, item));
  }
  expect((await now()).item.id).toBe(first.id);
  await answer(1, "b");
  const { versus, item } = await now();
  expect([versus.preferred.counts, answerTo(item, tab.session.lab.view().opinions)]).toMatchObject([
    { better: 1, worse: 1 },
    undefined,
  ]);
  expect(tab.text("marks.jsonl").trim().split("\n")).toHaveLength(2);
});

test("reading begins while the bench runs, with the case that the verdict needs first", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let asked = 0;
  async function reply(body) {
    if (++asked > 4) await held;
    return byPrompt(body);
  }
  const { tab, now, answer } = await benched({ reply, runs: false });
  const running = tab.session.startBench();
  await until(async () => expect((await now()).item).toBeDefined());
  expect((await now()).item.case).toBe((await now()).queue.cases[0]);
  await answer(1, "b");
  release();
  await running;
  expect((await now()).versus.preferred.counts).toMatchObject({ better: 1, unread: 24 });
});

test("the user's verdict stands while a new criterion waits for its judge, and outranks the checks", async () => {
  const { tab, now, answer } = await benched({ rows: inputs(12) });
  await answer(9, "b");
  const withChecks = (checks) => tab.type("lab.lab.yaml", manifest(`marks: marks.jsonl\nchecks: ${checks}`));
  withChecks("{ rubric: Kind }");
  expect((await now()).sentence).toMatch(/^“b” is better/);
  const sheet = wordedReport(withUnscored((await now()).report), words);
  const [header, ...rows] = toCsv(sheet, tab.session.lab.view().cases);
  expect([header.trim().split(",").at(-1), rows.length]).toEqual(["choice", 24]);
  expect(rows.filter((row) => /,unchecked,.*,B m\d+,.*,better\s*$/.test(row))).toHaveLength(9);
  withChecks("{ excludes: B }");
  await tab.session.results.rescore();
  expect((await now()).sentence).toMatch(/^“b” is better.*By the checks, “b” fixes 0 cases and breaks 12\.$/);
  expect(reportTable((await now()).report)).toContain("By the checks, “b” fixes 0 cases and breaks 12.");
});

const byVariant = ({ replies }) => (replies[0].standing.view.spec.name === "b" ? "right" : "wrong");

test.each([
  ["a check that every reply passes", { more: "checks: { maxWords: 500 }" }],
  [
    "one case with an answer",
    { header: "input,contains", rows: inputs(25).map((each, at) => `${each},${at ? "" : "m"}`) },
  ],
])("with %s, unread replies are not ties", async (_, lab) => {
  const { now, answer } = await benched(lab);
  await answer(14, byVariant, "each");
  const { versus, report } = await now();
  expect([versus.fixed.length, versus.verdict, versus.moreCases]).toEqual([7, "unclear", undefined]);
  expect(labRemarks(report, words).join()).not.toContain("Always answering");
  await answer(4, byVariant, "each");
  expect((await now()).versus).toMatchObject({ verdict: "better", stoppedEarly: false });
});

test("an edit that interrupts rescoring leaves no score of the version before it", async () => {
  const { tab, now } = await benched({ more: "checks: { maxWords: 500 }" });
  const excluding = (word) => tab.type("lab.lab.yaml", manifest(`checks: { excludes: ${word} }`));
  excluding("B");
  const interrupted = tab.session.results.rescore();
  // Runs are read in turn, so each of these lets the pass go a step further.
  const [{ runKey }] = (await now()).standings[0].byCase.values().next().value;
  for (let step = 0; step < 10; step++) await tab.session.results.loadRun(runKey);
  excluding("A");
  await Promise.all([interrupted, tab.session.results.rescore()]);
  expect((await now()).report.variants.map(({ counts }) => [counts.pass, counts.wrong])).toEqual([
    [0, 25],
    [25, 0],
  ]);
});

test("one mark does not take away the verdict of the lab's checks", async () => {
  const reply = (body) => says(systemOf(body) === "A" && /m1?\d$/.test(lastMessage(body)) ? "Bad" : systemOf(body));
  const { tab, now } = await benched({ more: "checks: { excludes: Bad }", reply });
  await tab.session.startBench();
  tab.session.lab.edit((files, { cases }) => withMark(files, [cases.cases[24]], { reply: "B" }, false));
  await tab.session.results.rescore();
  expect((await now()).versus).toMatchObject({ verdict: "better", broke: [expect.any(String)] });
});

test("marks score bare replies, and their verdict waits as a bench that may stop does", async () => {
  const { now, answer } = await benched();
  await answer(12, byVariant, "each");
  const { report, versus } = await now();
  expect(report.variants).toMatchObject([{ score: 0, counts: { unchecked: 19 } }, { score: 1 }]);
  expect([versus.verdict, versus.moreCases]).toEqual(["unclear", undefined]);
  await answer(6, byVariant, "each");
  expect((await now()).versus).toMatchObject({ verdict: "better", stoppedEarly: false });
});

test("one mark serves the copies of a case, and a reply that both variants gave", async () => {
  const { now, answer } = await benched({ rows: ["x", "x"], reply: () => says("Same") });
  await answer(1, "wrong", "each");
  const { report, item } = await now("each");
  expect([report.variants.map(({ counts }) => counts.wrong), item]).toEqual([[2, 2], undefined]);
});

test("faults are counted by variant, decide no score, outlive a mark, and can be merged", async () => {
  const { tab, now, answer } = await benched({ rows: inputs(3) });
  const { reading, lab } = tab.session;
  const { cases } = lab.view().cases;
  const name = (at, faults, passages = {}) => reading.setFaults(cases[at], { reply: `A m${at}` }, { faults, passages });
  name(0, ["long", "wordy"], { wordy: "m0" });
  name(1, ["wordy"]);
  expect((await now()).report.variants).toMatchObject([
    {
      score: null,
      faults: [
        { fault: "wordy", count: 2 },
        { fault: "long", count: 1 },
      ],
    },
    { faults: [] },
  ]);
  await answer(6, "wrong", "each");
  reading.renameFault("wordy", "long");
  const { report, standings } = await now();
  expect(report.variants[0]).toMatchObject({ score: 0, faults: [{ fault: "long", count: 2 }] });
  const [, first] = toCsv(wordedReport(report, words), lab.view().cases);
  expect(first).toMatch(/,A m0,.*,long\s*$/);
  const read = readReplies(standings, lab.view().cases.cases, lab.view().opinions);
  expect([read.length, read[0].passages]).toEqual([6, { long: "m0" }]);
  for (const at of [0, 1]) name(at, []);
  expect([faultNames(lab.view().opinions), (await now()).report.variants[0].counts.wrong]).toEqual([[], 3]);
});

test.each([
  ["text", says("Paris"), { answer: "Paris" }],
  ["JSON", says({ city: "Paris", size: 2 }), { fields: { city: "Paris", size: 2 } }],
])("a good reply in %s becomes its case's expected answer, and an example", async (_, said, expected) => {
  const { tab, now } = await benched({ rows: inputs(2), reply: () => said });
  const { lab, results } = tab.session;
  const [result] = (await now()).report.variants[0].results;
  const [{ read }, [first]] = [lab.view().variants[0], lab.view().cases.cases];
  const answered = [{ role: "assistant", content: result.reply, calls: [] }];
  expect(exampleOf(read.variant, first, result, answered).map(({ content }) => content)).toEqual(["m0", result.reply]);
  lab.edit((files, view) => withCaseDraft(files, view, 0, expectingReply(caseDraft(view, 0), result)));
  await results.rescore();
  expect(lab.view().cases.cases.map((each) => each.expect)).toEqual([expected, {}]);
  expect((await now()).report.variants[0].counts).toMatchObject({ pass: 1, unchecked: 1 });
});

test("an experiment refuses a case that can get no score, before any call", async () => {
  const { tab } = await benched({ rows: inputs(6), runs: false });
  await tab.session.experiments.start("a");
  expect([tab.session.job.getState().failure.problem.code, tab.engine.requests]).toEqual(["no-check", []]);
});
