import { describe, expect, onTestFinished, test, vi } from "vitest";
import { inTurn, says } from "../support/mock-engine.js";
import { fillStorage, openTab, secondTab, undoOffered } from "../support/session.js";
import { FLOOD_RULE, PROMPT, sorter, SORTING } from "../support/sorting.js";
import { until } from "../support/wait.js";
import { withRecorded } from "../../src/core/bench/kept-recording";
import { exchangesOf } from "../../src/core/bench/recorder";
import { plainTask } from "../../src/core/cases/task";
import { addVariant, withFile } from "../../src/core/edits/edit";
import { withMark } from "../../src/core/edits/edit-marks";
import { messagesOf } from "../../src/core/run/conversation";
import { continued } from "../../src/core/run/fork";
import { storageFailure } from "../../src/app/platform/storage-health";
import { notices } from "../../src/app/state/notices";
import { earlierAmong } from "../../src/app/state/stage/run-history";
import { refresh } from "../../src/app/state/saving";

const NEVER = new Promise(() => {});
const replies = (tab) => tab.stageRuns().map(({ score }) => score?.reply);
const passes = async (tab) => (await tab.standings()).a.summary.counts.pass;
const fork = (tab, text, continues = true) =>
  tab.session.runs.fork(
    tab.stageRuns().at(-1),
    continued(tab.stageRuns().at(-1).events.flatMap(messagesOf), text),
    continues,
  );

describe("the Run panel", () => {
  async function talked(...later) {
    const tab = await openTab(SORTING, { reply: inTurn(says("one"), says("two"), ...later) });
    await tab.session.runs.start();
    await fork(tab, "Go on.");
    return tab;
  }
  /** Between two tabs the clock says which state is the later, and a test can act twice within its tick. */
  const afterLastSave = (tab) => vi.waitUntil(() => Date.now() > tab.session.runs.states.getState().at(-1).time);
  const asked = (tab, count) => until(() => expect(tab.engine.requests).toHaveLength(count));

  test.each([
    ["a reload", (tab) => tab.reload()],
    ["Stop", (tab) => tab.session.runs.stop()],
  ])("%s before Run has a reply leaves the conversation as it was", async (_, interrupt) => {
    const tab = await talked(says("", { until: NEVER }));
    const running = tab.session.runs.start();
    await asked(tab, 3);
    tab.session.runs.setInput("Typed meanwhile.");
    await interrupt(tab);
    await running;
    expect(replies(tab)).toEqual(["one", "two"]);
  });

  test("a message whose reply a reload cuts short stays in the conversation", async () => {
    const tab = await talked(says("", { until: NEVER }));
    void fork(tab, "A long thought.");
    await asked(tab, 3);
    await tab.reload();
    const { events } = tab.stageRuns()[2];
    expect([events[0].messages.at(-1).content, events.at(-1).reason]).toEqual(["A long thought.", "stopped"]);
  });

  test("a fork that was closed comes back, also after a reload", async () => {
    const tab = await talked(says("three"));
    await fork(tab, "Or else?", false);
    tab.session.runs.close(tab.stageRuns()[2]);
    expect(replies(tab)).toEqual(["one", "two"]);
    undoOffered();
    expect(replies(tab)).toEqual(["one", "two", "three"]);
    tab.session.runs.close(tab.stageRuns()[2]);
    await tab.reload();
    expect(replies(tab)).toEqual(["one", "two"]);
    tab.session.runs.bringBack(earlierAmong(tab.session.runs.states.getState()).at(-1));
    expect(replies(tab)).toEqual(["one", "two", "three"]);
  });

  test("a fork that cannot start says why to whoever holds its text", async () => {
    const tab = await talked();
    await tab.engine.close();
    await expect(fork(tab, "Still there?", false)).rejects.toMatchObject({ problem: { code: "unreachable" } });
  });

  test("an input that was never run outlives Undo, and Enter twice sends once", async () => {
    const tab = await talked(says("three"));
    await Promise.all([fork(tab, "Twice."), fork(tab, "Twice.")]);
    await fork(tab, "Or else?", false);
    expect(tab.engine.requests).toHaveLength(4);
    tab.session.runs.setInput("A draft.");
    for (const remove of [() => tab.session.runs.close(tab.stageRuns()[3]), () => tab.session.present.reset()]) {
      remove();
      undoOffered();
      expect([tab.stageRuns().length, tab.session.runs.getState().input]).toEqual([4, "A draft."]);
    }
  });

  test("a tab that saw only the start of a reply does not drop its end", async () => {
    let finish;
    const tab = await talked(says("three", { until: new Promise((resolve) => (finish = resolve)) }));
    const running = fork(tab, "And?");
    await asked(tab, 3);
    const other = await secondTab(tab);
    finish();
    await running;
    await afterLastSave(tab);
    other.session.runs.setInput("Typed.");
    await tab.reload();
    tab.session.runs.bringBack(earlierAmong(tab.session.runs.states.getState()).at(-1));
    expect(replies(tab)).toEqual(["one", "two", "three"]);
  });

  test("two tabs do not write over each other's conversations", async () => {
    const tab = await talked(says("here"), says("there"));
    const other = await secondTab(tab);
    await fork(tab, "Here?");
    await afterLastSave(tab);
    await fork(other, "There?");
    await tab.reload();
    expect(replies(tab)).toEqual(["one", "two", "there"]);
    tab.session.runs.bringBack(earlierAmong(tab.session.runs.states.getState()).at(-1));
    expect(replies(tab)).toEqual(["one", "two", "here"]);
  });
});

describe("when the engine stops and a recording answers", () => {
  async function stoppedAfter(work) {
    const tab = await openTab(SORTING, { reply: sorter });
    await tab.session.runs.start();
    const [{ variant, events, engine, model }] = tab.stageRuns();
    const source = { engine, model, date: "2027-01-01T00:00:00Z" };
    tab.session.lab.edit((lab) =>
      withRecorded(lab, exchangesOf({ variant, case: plainTask(""), repeat: 1 }, events, source)),
    );
    await work(tab);
    await tab.engine.close();
    return tab;
  }

  test("it is said, and the live conversation stays beside the recorded run", async () => {
    const tab = await stoppedAfter((live) => fork(live, "And the flood?"));
    const live = tab.stageRuns().map(({ id }) => id);
    await tab.session.runs.start();
    expect(notices.getState().text).toMatch(/no longer answers, so a recording/);
    await tab.session.runs.start();
    expect(tab.stageRuns().map(({ id, engine }) => (live.includes(id) ? "live" : engine.split(" ")[0]))).toEqual([
      "live",
      "live",
      "recording",
    ]);
  });

  test("a bench of which it has only some cases leaves the whole live score on show", async () => {
    const tab = await stoppedAfter((live) => live.session.startBench());
    await tab.session.startBench();
    expect((await tab.standings()).a).toMatchObject({ isStale: true, summary: { counts: { pass: 18, wrong: 9 } } });
  });

  test("what it does not have replaces no run and no score", async () => {
    const tab = await stoppedAfter(async (live) => {
      live.type("p.txt", PROMPT + FLOOD_RULE);
      await Promise.all([live.session.runs.start(), live.session.startBench()]);
    });
    const live = tab.stageRuns();
    await Promise.all([tab.session.runs.start(), tab.session.startBench()]);
    await expect(fork(tab, "Go on.")).rejects.toMatchObject({ problem: { code: "no-engine" } });
    for (let edits = 0; edits < 6; edits++) {
      tab.type("p.txt", `Edit ${edits}.`);
      await tab.session.startBench();
    }
    expect(tab.stageRuns()).toEqual(live);
    expect(tab.session.runs.getState().blocked.get("a").code).toBe("no-recording");
    expect(tab.session.job.getState().failure.problem.code).toBe("no-recording");
    expect(await passes(tab)).toBe(27);
  });
});

test("restoring a notebook entry keeps the marks made since", async () => {
  const tab = await openTab(SORTING, { reply: sorter });
  const { lab } = tab.session;
  const mark = (place) =>
    lab.edit((files) => withMark(files, [lab.view().cases.cases[place]], { reply: "calm" }, true));
  const marked = () => lab.view().cases.cases.filter(({ marks }) => marks?.length).length;
  await tab.session.startBench();
  mark(9);
  await tab.session.startBench(true);
  mark(10);
  for (const entry of tab.entries()) {
    tab.type("p.txt", "Another prompt.");
    lab.restore(entry, "Restored");
    expect([tab.text("p.txt"), marked()]).toEqual([PROMPT, 2]);
  }
});

test("what was made while storage was full is saved once there is room", { timeout: 30_000 }, async () => {
  const tab = await openTab(SORTING, { reply: sorter });
  const makeRoom = fillStorage();
  tab.type("p.txt", PROMPT + FLOOD_RULE);
  await Promise.all([tab.session.startBench(), tab.session.runs.start()]);
  expect(storageFailure.getState()).toEqual({ code: "storage-full" });
  makeRoom();
  await until(() => expect(storageFailure.getState()).toBeNull());
  await tab.reload();
  expect([await passes(tab), tab.entries().length, replies(tab)]).toEqual([27, 1, ["urgent"]]);
  tab.session.lab.undo();
  expect(tab.text("p.txt")).toBe(PROMPT);
});

describe("two tabs on one lab", () => {
  test("run a bench once between them, and see each other's results", async () => {
    const tab = await openTab(SORTING, { reply: sorter });
    const other = await secondTab(tab);
    await Promise.all([tab.session.startBench(), other.session.startBench()]);
    expect(tab.engine.requests).toHaveLength(27);
    tab.engine.reply = () => says("calm");
    await other.session.startBench(true);
    await until(async () =>
      expect([await passes(tab), tab.entries().map(({ number }) => number)]).toEqual([9, [1, 2]]),
    );
  });

  test("give their entries different numbers even where the browser has no locks", async () => {
    const { locks } = navigator;
    delete navigator.locks;
    onTestFinished(() => void (navigator.locks = locks));
    const tab = await openTab(SORTING, { reply: sorter });
    const other = await secondTab(tab);
    await Promise.all([tab.session.startBench(true), other.session.startBench(true)]);
    const numbers = (each) => each.entries().map(({ number }) => number);
    await until(() => expect([numbers(tab), numbers(other)].flat()).toEqual([1, 2, 1, 2]));
  });
});

describe("Present's Reset", () => {
  const add = ({ session }, name) => session.lab.edit((files) => addVariant(files, "a", name, false).lab);
  const problems = ({ session }) => session.lab.view().variants.flatMap(({ problem }) => problem ?? []);

  test("outlives leaving Present and a reload, spares the work done in between, and can be undone", async () => {
    const tab = await openTab({ ...SORTING, "notes.txt": "Before." }, { reply: sorter });
    tab.session.present.toggle();
    tab.type("p.txt", "For the class. A fire is urgent. One word, a single word.");
    tab.session.runs.setStepping(false);
    await tab.session.runs.start();
    tab.session.present.toggle();
    tab.type("notes.txt", "Real work.");
    await tab.reload();
    tab.session.present.toggle();
    tab.session.present.reset();
    expect([tab.text("p.txt"), tab.text("notes.txt"), replies(tab)]).toEqual([PROMPT, "Real work.", []]);
    undoOffered();
    expect([tab.text("p.txt").slice(0, 13), replies(tab)]).toEqual(["For the class", ["urgent"]]);
  });

  test("is not disarmed by a second tab that follows the edits", async () => {
    const tab = await openTab(SORTING);
    const other = await secondTab(tab);
    tab.session.present.toggle();
    tab.type("p.txt", "For the class.");
    await refresh(tab.session.id);
    await until(() => expect(other.text("p.txt")).toBe("For the class."));
    await tab.reload();
    tab.session.present.reset();
    expect(tab.text("p.txt")).toBe(PROMPT);
  });

  test("keeps a variant that was worked on afterwards, and leaves deleted what was deleted on purpose", async () => {
    const manifest = `notes: notes\n${SORTING["lab.lab.yaml"]}`;
    const tab = await openTab({ ...SORTING, "lab.lab.yaml": manifest, "notes/private.md": "Private." });
    tab.session.present.toggle();
    add(tab, "b");
    tab.session.present.toggle();
    tab.type("prompts/b.txt", "Real work.");
    tab.session.lab.edit((lab) => withFile(lab, "notes/private.md", null));
    const { files } = tab.session.lab.now();
    tab.session.present.toggle();
    tab.session.present.reset();
    expect(tab.session.lab.now().files).toEqual(files);
  });

  test("keeps a new file that another editor's manifest names", async () => {
    const tab = await openTab(SORTING);
    tab.session.present.toggle();
    add(tab, "b");
    await tab.writeElsewhere("lab.lab.yaml", `title: Theirs\n${tab.text("lab.lab.yaml")}`);
    tab.session.present.reset();
    expect([tab.session.lab.view().variants.length, problems(tab)]).toEqual([2, []]);
  });

  test("brings back a deleted file that the earlier manifest names", async () => {
    const tab = await openTab(SORTING);
    add(tab, "b");
    tab.session.present.toggle();
    tab.type("lab.lab.yaml", SORTING["lab.lab.yaml"]);
    tab.session.present.toggle();
    tab.session.lab.edit((lab) => withFile(lab, "prompts/b.txt", null));
    tab.session.present.toggle();
    tab.session.present.reset();
    expect([tab.session.lab.view().variants.length, problems(tab)]).toEqual([2, []]);
  });
});
