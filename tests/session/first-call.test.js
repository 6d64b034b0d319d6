import { openTab } from "../support/session.js";
import { expect, test } from "vitest";
import { obedient } from "../support/mcp.js";
import { withRecorded } from "../../src/core/bench/kept-recording";
import { exchangesOf } from "../../src/core/bench/recorder";
import { plainTask } from "../../src/core/cases/task";
import { caseFromRuns } from "../../src/core/drafts/case-from-run";
import { withCaseDraft } from "../../src/core/edits/case-draft";

const LEND = 'lend {"book": "Dune", "days": 7, "note": ""}';
const properties = { book: { type: "string" }, days: { type: "integer" }, note: { type: "string" } };
const desk = (cases) => ({
  "lab.lab.yaml": { version: 1, cases: "cases.json", variants: [{ name: "a", tools: "t.json" }] },
  "t.json": [{ name: "lend", description: "Lends.", parameters: { type: "object", properties }, result: "ok" }],
  "cases.json": cases,
});

/** Keeps the first `replies` of a live run, as a bench keeps one, and plays the case with no engine. */
async function replayed(replies) {
  const tab = await openTab(desk([{ input: LEND, expect: { tool: "lend" } }]), { reply: obedient });
  const { lab, runs } = tab.session;
  await runs.start();
  const [{ variant, events, engine, model }] = tab.stageRuns();
  const exchanges = exchangesOf({ variant, case: plainTask(""), repeat: 1 }, events, { engine, model, date: "2027" });
  lab.edit((files) => withRecorded(files, exchanges.slice(0, replies)));
  await tab.engine.close();
  await runs.start();
  const run = tab.stageRuns().at(-1);
  return [run.score.outcome, run.events.at(-1).reason, run.events.some(({ type }) => type === "tool-called")];
}

test("a recording that has only the first reply of a first-call case ends there, and calls no tool", async () =>
  expect(await replayed(1)).toEqual(["pass", "first-reply", false]));

test("a recording that has the whole run of a first-call case plays it all", async () =>
  expect(await replayed(2)).toEqual(["pass", "answered", true]));

const args = { book: "Dune", days: 7 };
test.each([
  [[], { tool: "lend", args }],
  [[{ input: "Hi", expect: { tool: null } }], { tool: "lend", args }],
  [[{ input: "Hi", expect: { calls: ["lend"] } }], { calls: [{ tool: "lend", args }] }],
])("a run that is saved as a case after %j keeps its arguments", async (cases, saved) => {
  const tab = await openTab(desk(cases), { reply: obedient });
  const { lab, runs } = tab.session;
  runs.setInput(LEND);
  await runs.start();
  const draft = caseFromRuns(lab.view(), tab.stageRuns(), null);
  lab.edit((files, view) => withCaseDraft(files, view, cases.length, draft));
  expect(lab.view().cases.cases.at(-1).expect).toEqual(saved);
});
