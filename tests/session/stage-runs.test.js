import { expect, test, vi } from "vitest";
import { calls, inTurn, lastMessage, says } from "../support/mock-engine.js";
import { openTab, undoOffered } from "../support/session.js";
import { sorter, SORTING } from "../support/sorting.js";
import { messagesOf } from "../../src/core/run/conversation";
import { continued } from "../../src/core/run/fork";
import { modelCalls } from "../../src/app/panels/context/subject";
import { stalenessOf } from "../../src/app/state/stage/stage-run";

const COUNTING = {
  ...SORTING,
  "lab.lab.yaml": "version: 1\ncases: c.json\nvariants: [{ name: a, tools: t.yaml }]\n",
  "t.yaml": "- { name: count, description: Counts., run: count.js }\n",
  "count.js": "export default (_, { state }) => (state.count = (state.count ?? 0) + 1);",
};
const counter = ({ messages }) =>
  messages.at(-1).role === "tool" ? says(messages.at(-1).content) : calls("count", {});
const carryOn = (tab, text) =>
  tab.session.runs.fork(
    tab.stageRuns().at(-1),
    continued(tab.stageRuns().at(-1).events.flatMap(messagesOf), text),
    true,
  );
const replies = (tab) => tab.stageRuns().map(({ score }) => score.reply);

test("a conversation that goes on keeps the scripts' state, even after a reload, and Run offers it back", async () => {
  const tab = await openTab(COUNTING, { reply: counter });
  await tab.session.runs.start();
  await carryOn(tab, "Again.");
  await vi.waitUntil(async () => (await tab.reload(), tab.stageRuns().length === 2), 10_000);
  await carryOn(tab, "And again.");
  expect(replies(tab)).toEqual(["1", "2", "3"]);
  await tab.session.runs.start();
  expect(replies(tab)).toEqual(["1"]);
  undoOffered();
  expect(replies(tab)).toEqual(["1", "2", "3"]);
});

test("Run keeps the earlier results when the engine is down, and offers them back when it fails", async () => {
  const tab = await openTab(SORTING, { reply: inTurn(says("urgent"), { status: 400 }) });
  await tab.session.runs.start();
  await tab.session.runs.start();
  undoOffered();
  await tab.engine.close();
  await tab.session.runs.start();
  expect([replies(tab), tab.session.runs.getState().blocked.get("a").code]).toEqual([["urgent"], "unreachable"]);
});

test("Run pressed twice sends once, but starts again for another input or after Stop", async () => {
  const tab = await openTab(SORTING, { reply: () => says("…", { until: new Promise(() => {}) }) });
  const { runs } = tab.session;
  async function press(sent) {
    void runs.start();
    await vi.waitUntil(() => tab.engine.requests.length >= sent && runs.getState().starting === 0, 10_000);
    return tab.stageRuns()[0].id;
  }
  const first = await press(1);
  expect(await press(1)).toBe(first);
  runs.setInput("Something else.");
  await press(2);
  runs.stop();
  await press(3);
  expect(tab.engine.requests).toHaveLength(3);
});

test("Context has every call that was made: of the run, of what continues it, and of its forks", async () => {
  const tab = await openTab(COUNTING, { reply: counter });
  const { runs, lab } = tab.session;
  await runs.start();
  await carryOn(tab, "Again.");
  await runs.fork(tab.stageRuns()[1], [{ role: "user", content: "Otherwise." }], false);
  await carryOn(tab, "And then?");
  const listed = modelCalls(tab.stageRuns(), lab.view().variants[0], runs.subject(), "scripted");
  const texts = ({ messages }) => messages.map(({ content }) => content ?? "");
  expect(listed.map(texts)).toEqual(tab.engine.requests.map(({ body }) => texts(body)));
  expect(listed.map(({ fork }) => fork)).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
});

test("Next step sends the result that was typed", async () => {
  const tab = await openTab(COUNTING, { reply: counter });
  const { runs } = tab.session;
  const pausedBefore = (what) => vi.waitUntil(() => tab.stageRuns()[0]?.pause?.before === what, 10_000);
  runs.setStepping(true);
  const ended = runs.start();
  await pausedBefore("model");
  runs.nextStep();
  await pausedBefore("tool");
  runs.typeResult(tab.stageRuns()[0], "forty");
  runs.setStepping(false);
  await ended;
  expect(lastMessage(tab.engine.requests[1].body)).toBe("forty");
});

test("the text of a stream that is cut stays in its run", async () => {
  const tab = await openTab(SORTING, { reply: () => says("Half of an ans", { cut: true }) });
  await tab.session.runs.start();
  expect(tab.stageRuns()[0].events.at(-1)).toMatchObject({
    reason: "error",
    unfinished: { content: "Half of an ans" },
  });
});

test("Stop reaches runs that wait for the engine's answer, and those that wait for a slot", async () => {
  const variants = ["a", "b", "c", "d", "e"].map((name) => `{ name: ${name} }`).join(", ");
  const files = { ...SORTING, "lab.lab.yaml": `version: 1\ncases: c.json\nvariants: [${variants}]\n` };
  const tab = await openTab(files, { reply: () => says("…", { until: new Promise(() => {}) }) });
  const { runs } = tab.session;
  const early = runs.start();
  runs.stop();
  await early;
  expect(tab.stageRuns()).toEqual([]);
  const queued = runs.start();
  await vi.waitUntil(() => tab.engine.requests.length === 3, 10_000);
  runs.stop();
  await queued;
  expect(tab.stageRuns().map(({ events }) => events.at(-1).reason)).toEqual(Array(5).fill("stopped"));
  expect(tab.engine.requests).toHaveLength(3);
});

test("a result is marked once Run would not give it again", async () => {
  const tab = await openTab(SORTING, { reply: sorter });
  const { runs, lab } = tab.session;
  await runs.start();
  await carryOn(tab, "And the fire?");
  const marks = (now) =>
    tab
      .stageRuns()
      .map((run) =>
        stalenessOf(run, tab.stageRuns(), { variantHash: lab.view().variants[0].read.hash, ...now }, runs.subject()),
      );
  expect(marks()).toEqual([null, null]);
  expect(marks({ model: "another" })).toEqual(["otherModel", "otherModel"]);
  tab.type("c.json", tab.text("c.json").replace("urgent", "calm"));
  expect(marks()).toEqual(["otherChecks", null]);
  runs.setInput("Something new.");
  expect(marks()).toEqual(["otherInput", "otherInput"]);
  tab.type("p.txt", "Edited.");
  expect(marks()).toEqual(["edited", "edited"]);
});
