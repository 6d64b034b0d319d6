import { expect, test } from "vitest";
import { lastMessage, says } from "../support/mock-engine.js";
import { openTab } from "../support/session.js";
import { caseFromRuns } from "../../src/core/drafts/case-from-run";
import { withCaseDraft } from "../../src/core/edits/case-draft";
import { withMark } from "../../src/core/edits/edit-marks";
import { messagesOf } from "../../src/core/run/conversation";
import { continued } from "../../src/core/run/fork";
import { underMarks } from "../../src/core/score/score";
import { stalenessOf } from "../../src/app/state/stage/stage-run";

const manifest = (more) => `version: 1\ncases: c.csv\nvariants: [{ name: a, prompt: p.txt, message: m.txt }]\n${more}`;
const files = (more = "") => ({
  "lab.lab.yaml": manifest(more),
  "p.txt": "",
  "m.txt": "{{input}}",
  "c.csv": "input,city,check.contains\nOne,Lima,One\nTwo,Oslo,Two\n",
});
const isJudge = (body) => body.response_format !== undefined;
const reply = (body) =>
  isJudge(body)
    ? says({ reason: "So.", verdict: lastMessage(body).includes("Kind") ? "yes" : "no" })
    : says(lastMessage(body));

test("an edited rubric reruns only the judge, and going back to the first asks nothing", async () => {
  const tab = await openTab(files("checks: { rubric: Kind }"), { reply });
  const state = async () => [
    (await tab.standings()).a.summary.score,
    tab.engine.requests.map(({ body }) => (isJudge(body) ? "J" : "r")).join(""),
  ];
  await tab.session.startBench();
  expect(await state()).toEqual([1, "rJrJ"]);
  tab.type("lab.lab.yaml", manifest("checks: { rubric: Brief }"));
  await tab.session.results.rescore();
  expect(await state()).toEqual([null, "rJrJ"]);
  await tab.session.startBench();
  expect(await state()).toEqual([0, "rJrJJJ"]);
  await tab.reload();
  tab.type("lab.lab.yaml", manifest("checks: { rubric: Kind }"));
  await tab.session.results.rescore();
  await tab.session.runs.start();
  expect([...(await state()), tab.stageRuns()[0].score.outcome]).toEqual([1, "rJrJJJr", "pass"]);
});

test("a mended script, a mark and its removal score stored runs again, with no call", async () => {
  const tab = await openTab({ ...files("checks: { script: k.js }"), "k.js": "export default () => oops" }, { reply });
  const { lab, results } = tab.session;
  const outcomes = async () => (
    await results.rescore(),
    (await tab.standings()).a.results.map(({ outcome }) => outcome)
  );
  await tab.session.startBench();
  expect(await outcomes()).toEqual(["error", "error"]);
  tab.type("k.js", "export default () => true");
  expect(await outcomes()).toEqual(["pass", "pass"]);
  const mark = (right) => lab.edit((now, view) => withMark(now, [view.cases.cases[1]], { reply: "Two" }, right));
  mark(false);
  expect(await outcomes()).toEqual(["pass", "wrong"]);
  mark(null);
  expect([await outcomes(), tab.text("marks.jsonl"), tab.engine.requests.length]).toEqual([["pass", "pass"], "", 2]);
});

const marking = (tab) => ({
  mark: (question, right) => tab.session.lab.edit((now, view) => withMark(now, [view.cases.cases[0]], question, right)),
  first: async () => (await tab.session.results.rescore(), (await tab.standings()).a.results[0]),
  expecting: (text) => tab.type("c.csv", tab.text("c.csv").replace(/Lima,.*/, `Lima,${text}`)),
});

test("a mark on a criterion decides that check alone, measures the judge, and lapses with its wording", async () => {
  const tab = await openTab(files("checks: { rubric: Brief }"), { reply });
  const { mark, first, expecting } = marking(tab);
  await tab.session.startBench();
  mark({ reply: "One", criterion: "Brief" }, true);
  const marked = await first();
  expect(marked).toMatchObject({ outcome: "pass", checks: [{}, { pass: true, mark: "right", judged: false }] });
  expect(underMarks(marked, { ...tab.session.lab.view().cases.cases[0], marks: [] }, false).outcome).toBe("wrong");
  expecting("Uno");
  expect(await first()).toMatchObject({ outcome: "wrong", checks: [{ pass: false }, { pass: true }] });
  mark({ reply: "One" }, false);
  expect((await first()).mark).toBe("wrong");
  expect((await tab.bench()).report.judge).toMatchObject({ right: { agreed: 0, total: 1 }, wrong: { total: 0 } });
  tab.type("lab.lab.yaml", tab.text("lab.lab.yaml").replace("Brief", "Kind"));
  expect(tab.session.lab.view().cases.cases[0].marks).toEqual([{ reply: "One", right: false }]);
  expect(tab.engine.requests).toHaveLength(4);
});

test.each([
  ["made now", ""],
  ["of an earlier release", '{"case": "ID", "right": false, "reply": "One", "faults": ["rude"]}\n'],
])("a mark %s lapses with the expected answer, and comes back with it", async (_, line) => {
  const tab = await openTab({ ...files("marks: m.jsonl"), "m.jsonl": "" }, { reply });
  const { mark, first, expecting } = marking(tab);
  const firstCase = () => tab.session.lab.view().cases.cases[0];
  await tab.session.startBench();
  if (line) tab.type("m.jsonl", line.replace("ID", firstCase().id));
  else mark({ reply: "One" }, false);
  const [written, { hash }] = [tab.text("m.jsonl"), firstCase()];
  tab.type("c.csv", tab.text("c.csv").replace("Oslo,Two", "Oslo,2"));
  expect([(await first()).mark, tab.text("m.jsonl")]).toEqual(["wrong", written]);
  expecting("On");
  expect(await first()).not.toHaveProperty("mark");
  expecting("One");
  expect([(await first()).mark, firstCase().hash]).toEqual(["wrong", hash]);
  mark({ reply: "One" }, true);
  expect(firstCase().marks).toEqual([{ reply: "One", right: true }]);
  expect(JSON.parse(tab.text("m.jsonl")).faults).toEqual(line ? ["rude"] : undefined);
});

test("typing a column's name declares it, Run fills it, and the conversation can be saved as a case", async () => {
  const tab = await openTab(files(), { reply });
  const { lab, runs, variants } = tab.session;
  variants.change("a", { type: "file", key: "message", text: "{{input}} in {{city}} {{other}}" });
  expect(lab.view().manifest.variables).toEqual(["city"]);
  await runs.start();
  const [first] = tab.stageRuns();
  expect(first.score).toMatchObject({ reply: "One in Lima {{other}}", checks: [{ pass: true }] });
  runs.setVariable("city", "Rome");
  expect(stalenessOf(first, [first], first, runs.subject())).toBe("otherInput");

  await runs.fork(first, continued(first.events.flatMap(messagesOf), "And then?"), true);
  const draft = caseFromRuns(lab.view(), tab.stageRuns(), first.task);
  draft.turns[0].expect.contains = ["then"];
  lab.edit((now, view) => withCaseDraft(now, view, 2, draft));
  expect(lab.view().cases.cases[2]).toMatchObject({
    input: "One",
    vars: { city: "Lima" },
    turns: [{ input: "And then?", expect: { contains: ["then"] } }],
  });
});
