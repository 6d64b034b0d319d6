import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../../tests/support/command.js";
import { filesOf } from "../../../../tests/support/core.js";
import { ALL, exerciseOn, handInOf, obeying } from "../../../../tests/support/exercise.js";
import { lastMessage } from "../../../../tests/support/mock-engine.js";
import { openTab, secondTab } from "../../../../tests/support/session.js";
import { withManifestValue } from "../../../core/edits/edit";
import { asHandIn, readHandIn } from "../../../core/exchange/hand-in";
import { zipOf } from "../../../core/exchange/zip";
import { storedGrades } from "../../../core/grading/grades";
import { ownHandIn } from "../../../core/grading/own-hand-in";
import { withDatabase } from "../../platform/database";
import { RESULT_STORES, under } from "../../platform/database-schema";
import { exerciseFiles } from "../session/exercise";
import { LESSONS } from "../shipped";
import { addHandIns, gradeClass, gradeOwn, setOneLearner } from "./grading";
import { addLab, currentSession, switchLab } from "./library";

const EXERCISE = exerciseOn(ALL, { goal: { score: 0.75, edit: ["prompt"] } });
const open = (files = EXERCISE) => openTab(files, { reply: obeying });
const set = (tab, path, value) => tab.session.lab.edit((lab) => withManifestValue(lab, path, value));

async function gradesOn({ session: { results, classroom, standIn } }, exercise, received) {
  const stored = { ...results.getState(), ...classroom.getState() };
  return storedGrades(exercise, received, stored, await standIn.engines([]), 1);
}

/** What the goal above the results draws. */
async function goalOn(tab) {
  const { lab, exercise } = tab.session;
  const own = ownHandIn(lab.view().variants[0], lab.getState(), exerciseFiles(exercise.getState(), lab.now()));
  return { ...(await gradesOn(tab, own.exercise, own.received))[0], ...own };
}

const classOn = (tab) => gradesOn(tab, tab.session.lab.getState(), tab.session.classroom.getState().received);

function drop(tab, ...labs) {
  const received = labs.map(readHandIn).map((value) => ({ file: `${value.name}.zip`, name: value.name, value }));
  tab.session.classroom.setState({ received });
}
const labOf = (files) => ({ manifest: "lab.lab.yaml", files: filesOf(files) });

function addInstructions(tab) {
  tab.type("all.md", ALL.join());
  set(tab, ["variants", 0, "instructions"], "all.md");
}
const expectingNo = (input) =>
  JSON.stringify(ALL.map((each) => ({ input: each, equals: each === input ? "no" : "yes" })));

test("work within the goal is judged by the learner's own bench, with no other call", async () => {
  const tab = await open();
  tab.type("prompt.txt", "apple pear plum");
  await tab.session.startBench();
  expect(await goalOn(tab)).toMatchObject({ leftOut: [], score: 0.75, goalMet: true });
  expect(tab.engine.requests).toHaveLength(4);
});

test("a change that the goal does not allow earns no verdict, before a reload or after", async () => {
  const tab = await open();
  addInstructions(tab);
  set(tab, ["variants", 0, "temperature"], 0.5);
  await tab.session.startBench();
  expect((await tab.standings()).mine.summary.score).toBe(1);
  const unjudged = { leftOut: ["instructions", "temperature"], score: null, goalMet: null };
  expect(await goalOn(tab)).toMatchObject(unjudged);
  await tab.reload();
  expect(await goalOn(tab)).toMatchObject(unjudged);
});

test("a case that the learner has changed is graded as it was received, from the reply that they already have", async () => {
  const tab = await open();
  tab.type("prompt.txt", "apple pear");
  tab.type("cases.json", expectingNo("plum"));
  await tab.session.startBench();
  expect(await goalOn(tab)).toMatchObject({ leftOut: ["cases"], missing: 1, goalMet: null });
  await gradeOwn(tab.session, await goalOn(tab));
  await tab.session.results.rescore();
  expect(await goalOn(tab)).toMatchObject({ score: 0.5, goalMet: false });
  expect([(await tab.standings()).mine.summary.score, tab.engine.requests.length]).toEqual([0.75, 4]);
});

test.each([
  ["an allowed change", () => {}, []],
  ["a change to another part", addInstructions, ["instructions"]],
  ["easier cases", (tab) => tab.type("cases.json", JSON.stringify([{ input: "apple", equals: "yes" }])), ["cases"]],
  ["a lower goal", (tab) => set(tab, ["goal", "score"], 0.1), ["goal"]],
])("with %s, the learner, Class and the command give one grade", async (_, change, leftOut) => {
  const learner = await open();
  learner.type("prompt.txt", "apple pear");
  change(learner);
  await learner.session.startBench();
  await gradeOwn(learner.session, await goalOn(learner));
  const own = await goalOn(learner);
  const handIn = asHandIn(learner.session.lab.now(), { name: "Ana", variant: "mine", claimed: null, notebook: [] });

  const instructor = await open();
  drop(instructor, handIn);
  await gradeClass(instructor.session);

  const inFolder = (name, files) => [...files].map(([path, text]) => [`${name}/${path}`, text]);
  const folder = scratchFolder(
    Object.fromEntries([...inFolder("lab", filesOf(EXERCISE)), ...inFolder("ana", handIn.files)]),
  );
  onTestFinished(folder.remove);
  const paths = ["lab", "ana"].map((name) => join(folder.path, name));
  const { stdout } = await etabli(["grade", ...paths, "--engine", instructor.engine.url, "--json", "-"]);

  const grade = { score: 0.5, goalMet: false, missing: 0, promptTokens: 2 };
  expect([own, ...(await classOn(instructor)), ...JSON.parse(stdout).handins]).toMatchObject([
    { ...grade, leftOut },
    grade,
    grade,
  ]);
});

test("the author's new starting point reaches another tab, and outlives a reload", async () => {
  const tab = await open();
  const other = await secondTab(tab);
  addInstructions(tab);
  tab.session.exercise.startFromNow();
  await expect.poll(() => other.session.exercise.getState().asReceived.files.has("all.md")).toBe(true);
  set(tab, ["variants", 0, "temperature"], 0.5);
  await tab.session.startBench();
  await tab.reload();
  expect(await goalOn(tab)).toMatchObject({ leftOut: [], goalMet: true });
});

/** As a release that kept none left it. */
async function reloadWithNoCopy(tab) {
  await withDatabase((db) => db.delete("exercises", [tab.session.id]));
  await tab.reload();
}

test("a lab with no copy goes back through its history, as far as the setting of its goal", async () => {
  const tab = await open();
  set(tab, ["variants", 0, "temperature"], 0.5);
  set(tab, ["goal", "score"], 0.9);
  addInstructions(tab);
  await reloadWithNoCopy(tab);
  expect((await goalOn(tab)).leftOut).toEqual(["instructions"]);
});

test("a lesson with no copy is judged as it is shipped", async () => {
  const tab = await open(exerciseOn(["apple"], { goal: { score: 0.1 } }));
  LESSONS.push({ id: tab.session.id, lab: labOf(EXERCISE) });
  onTestFinished(() => LESSONS.pop());
  await reloadWithNoCopy(tab);
  expect((await goalOn(tab)).leftOut).toEqual(["cases", "goal"]);
});

test("a run that the engine fails gives its cause and no verdict, after a reload too", async () => {
  const tab = await open();
  tab.engine.reply = (body) => (lastMessage(body) === "quince" ? { status: 400, body: "too long" } : obeying(body));
  const handIn = labOf(handInOf("Ana", "apple pear plum"));
  drop(tab, handIn);
  await gradeClass(tab.session);
  await tab.reload();
  drop(tab, handIn);
  expect(await classOn(tab)).toMatchObject([
    { score: 1, goalMet: null, counts: { error: 1 }, problem: { code: "http-error", status: 400 } },
  ]);
});

test("after a reload, verdicts, tokens and refusals come back with no call, and nothing stored has a name", async () => {
  const tab = await open(exerciseOn(ALL, { goal: { score: 0.75, maxPromptTokens: 30, edit: ["prompt", "schema"] } }));
  const variants = [{ name: "mine", prompt: "prompt.txt", schema: "Cyrielle.json" }];
  const handIns = [
    handInOf("Anatole", "apple pear plum"),
    handInOf("Benedicte", `${ALL.join(" ")} ${"and so on ".repeat(40)}`),
    handInOf("Cyrielle", "apple", { variants }, { "Cyrielle.json": { type: "fruit" } }),
  ].map(labOf);
  const grades = [
    { score: 0.75, goalMet: true, promptTokens: 3 },
    { score: 1, goalMet: false, promptTokens: 124 },
    { score: null, goalMet: false, problem: { code: "schema-invalid" } },
  ];
  drop(tab, ...handIns);
  await gradeClass(tab.session);
  expect(await classOn(tab)).toMatchObject(grades);
  expect((await classOn(tab))[2].problem.at.file).toContain("Cyrielle");

  await tab.reload();
  tab.engine.requests = [];
  drop(tab, ...handIns);
  expect([await classOn(tab), tab.engine.requests]).toMatchObject([grades, []]);
  const stored = await withDatabase((db) =>
    Promise.all(RESULT_STORES.map((name) => db.getAll(name, under(tab.session.id)))),
  );
  const text = JSON.stringify(stored, (_, value) => (value instanceof Map ? [...value] : value));
  expect([text.includes("apple pear plum"), /Anatole|Benedicte|Cyrielle/.test(text)]).toEqual([true, false]);
});

test("a class outlives an edit and a visit to another lab, and a replaced hand-in can be had back", async () => {
  await switchLab((await open()).session.id);
  const { id, lab } = currentSession();
  for (const prompt of ["apple", "pear", "pear"]) {
    const zip = await zipOf(filesOf(handInOf("Ana", prompt)));
    await addHandIns(currentSession(), [
      { path: "ana.zip", size: zip.size, read: async () => new Uint8Array(await zip.arrayBuffer()) },
    ]);
  }
  const received = () => currentSession().classroom.getState().received;
  const prompts = () => received().map(({ value }) => value.lab.files.get("prompt.txt"));
  lab.edit((files) => withManifestValue(files, ["goal", "score"], 0.5));
  addLab(labOf(EXERCISE));
  expect(prompts()).toEqual([]);
  await switchLab(id);
  expect([prompts(), received()[0].replaces]).toEqual([["pear"], ["ana.zip"]]);
  setOneLearner(currentSession(), received()[0], false);
  expect(prompts()).toEqual(["apple", "pear"]);
});
