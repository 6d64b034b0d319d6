// Random use of a session, checked against a model of what the user wrote and of what the engine would say.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { SEEDED } from "../support/core.js";
import { lastMessage, says, systemOf } from "../support/mock-engine.js";
import { fillStorage, openTab, secondTab } from "../support/session.js";
import { addVariant } from "../../src/core/edits/edit";
import { withMark } from "../../src/core/edits/edit-marks";
import { removeVariant } from "../../src/core/edits/references";
import { messagesOf } from "../../src/core/run/conversation";
import { continued } from "../../src/core/run/fork";
import { retryWrites, storageFailure } from "../../src/app/platform/storage-health";
import { allSaved, savedLabs } from "../../src/app/state/saving";
import { earlierAmong } from "../../src/app/state/stage/run-history";
import { stalenessOf } from "../../src/app/state/stage/stage-run";

const PROMPTS = [
  "Be as brief as a person can be.",
  "Think it all through, at great length.",
  "Just say what comes to your mind first.",
];
const casesText = (n) =>
  JSON.stringify(
    [0, 1, 2].map((place) => ({
      id: `c${place}`,
      input: `input ${place === 0 ? n % 3 : place + 5}`,
      contains: (n >> place) & 1 ? "brief" : "input",
      note: `${n}`.repeat(30),
    })),
  );
const LAB = {
  "lab.lab.yaml": "version: 1\ncases: c.json\nvariants: [{ name: a, prompt: a.txt }, { name: b, prompt: b.txt }]\n",
  "a.txt": PROMPTS[0],
  "b.txt": PROMPTS[1],
  "c.json": casesText(0),
};

/** Whatever a result is shown under can be read from its reply. */
const echo = (file, prompt, input) => `${file} | ${prompt} | ${input}`;
const pick = (list, n) => list[n % list.length];

function noteRuns(tab, model) {
  for (const { id, score, stop } of tab.stageRuns()) if (score && !stop) model.runs.add(id);
  for (const { time } of tab.entries()) model.entries.add(time);
}

function actionsOn(tab, model) {
  const spec = (n) => pick(tab.session.lab.view().variants, n).spec;
  const commit = (text) => (model.committed.add(text), text);
  const inBackground = (work) => void (model.work = Promise.all([model.work, work]));
  const ended = () => tab.stageRuns().filter(({ stop }) => !stop);
  const missing = () => tab.session.lab.view().variants.filter(({ problem }) => problem);
  return {
    editPrompt: (n) => tab.type(spec(n).files.prompt, commit(pick(PROMPTS, n >> 1))),
    writePrompt: (n) => tab.type(spec(n).files.prompt, commit(`${model.committed.size} `.repeat(20))),
    editCases: (n) => tab.type("c.json", commit(casesText(n))),
    writeElsewhere: (n) =>
      tab.writeElsewhere(spec(n).files.prompt, commit(`elsewhere ${model.committed.size} `.repeat(5))),
    async writeBoth(n) {
      const path = spec(n).files.prompt;
      const theirs = tab.writeElsewhere(path, commit(`theirs ${model.committed.size} `.repeat(5)));
      for (let turn = 0; turn < n % 4; turn++) await new Promise(setImmediate);
      tab.type(path, commit(`ours ${model.committed.size} `.repeat(5)));
      await theirs;
    },
    bench: (n) => tab.session.startBench(n % 4 === 0),
    beginBench: (n) => inBackground(tab.session.startBench(n % 2 === 0)),
    ablate: (n) => inBackground(tab.session.experiments.start(spec(n).name)),
    run: () => tab.session.runs.start(),
    beginRun: () => inBackground(tab.session.runs.start()),
    async runAnd(n) {
      inBackground(tab.session.runs.start());
      await vi.waitUntil(() => tab.session.runs.getState().starting === 0, { interval: 1 });
      await (n % 2 === 0 ? tab.reload() : tab.session.runs.stop());
    },
    fork(n) {
      const from = pick(ended(), n);
      return from && tab.session.runs.fork(from, continued(from.events.flatMap(messagesOf), `more ${n}`), n % 2 === 0);
    },
    closeFork(n) {
      const fork = pick(
        ended().filter(({ parent, continues }) => parent && !continues),
        n,
      );
      if (fork) tab.session.runs.close(fork);
    },
    bringBack(n) {
      const state = pick(earlierAmong(tab.session.runs.states.getState()), n);
      if (state) tab.session.runs.bringBack(state);
    },
    async otherTab(n) {
      await Promise.all([model.work, allSaved()]);
      const other = await secondTab(tab);
      await Promise.all([other.session.startBench(n % 2 === 0), other.session.runs.start(), tab.session.startBench()]);
      noteRuns(other, model);
      await other.session.close();
    },
    async whileFull(n) {
      await Promise.all([model.work, allSaved()]);
      const makeRoom = fillStorage();
      tab.type(spec(n).files.prompt, commit(`full ${model.committed.size} `.repeat(9)));
      await Promise.all([tab.session.startBench(), tab.session.runs.start()]);
      makeRoom();
      await vi.waitUntil(() => (retryWrites(), storageFailure.getState() === null), { interval: 20, timeout: 10_000 });
    },
    mark: (n) =>
      tab.session.lab.edit((lab, { cases }) =>
        withMark(lab, [pick(cases.cases, n)], { reply: `never said ${n}` }, true),
      ),
    present: () => [tab.session.present.toggle(), tab.session.runs.setStepping(false)],
    stop: () => [tab.session.job.stop(), tab.session.runs.stop()],
    add: (n) => tab.session.lab.edit((lab) => addVariant(lab, spec(n).name, pick(["a", "b", "c"], n), false).lab),
    remove: (n) => tab.session.lab.remove("it", (lab) => removeVariant(lab, spec(n).name)),
    rename: (n) => tab.session.renameVariant(spec(n).name, pick(["a", "b", "c"], n >> 2)),
    undo: () => tab.session.lab.undo(),
    restore(n) {
      const marks = () => tab.text(tab.session.lab.view().manifest.marks) ?? "";
      const before = marks();
      if (tab.entries().length > 0) tab.session.lab.restore(pick(tab.entries(), n), "Restored");
      expect(marks()).toContain(before);
    },
    reset() {
      tab.session.present.reset();
      expect(missing()).toEqual([]);
    },
    reload: () => tab.reload(),
    breakEngine: (n) => (model.isBroken = n % 2 === 0),
    async restartEngine(n) {
      await model.work;
      model.file = `q${n % 2}.gguf`;
      tab.engine.routes = { "/props": { default_generation_settings: {}, model_path: model.file } };
    },
  };
}

/** Gives how many results were shown as fresh. */
async function checkFresh(tab, { file }) {
  const standings = Object.values(await tab.standings());
  const { lab, runs, host } = tab.session;
  let count = 0;
  for (const { view, byCase, isCurrent } of standings)
    for (const each of lab.view().cases.cases)
      for (const { result } of (byCase.get(each.id) ?? []).filter(
        (stored) => isCurrent(stored, each) && !stored.result.error,
      )) {
        const reply = echo(file, view.read.variant.prompt.trim(), each.input);
        expect(result).toMatchObject({
          reply,
          outcome: reply.includes([each.expect.contains].flat()[0]) ? "pass" : "wrong",
        });
        count++;
      }
  const target = await host.findTarget();
  for (const run of tab.stageRuns().filter(({ score, parent }) => score && !score.error && !parent)) {
    const read = lab.view().variants.find(({ spec }) => spec.name === run.variant.name)?.read;
    if (read && !stalenessOf(run, tab.stageRuns(), { variantHash: read.hash, setup: target.setup }, runs.subject()))
      expect(run.score.reply).toBe(echo(file, read.variant.prompt.trim(), runs.subject().input));
  }
  return count;
}

/** As the user would: by going back to each step in the history, and reading the files. */
function textsWithinReach({ session: { lab } }) {
  const texts = new Set(lab.now().files.values());
  for (const { time } of lab.history.getState().toReversed()) {
    lab.backTo(time);
    for (const text of lab.now().files.values()) texts.add(text);
  }
  return texts;
}

/** As the user would: by choosing each of the earlier runs in the history. */
function runsWithinReach(tab) {
  const { runs } = tab.session;
  const shown = tab.stageRuns();
  const earlier = earlierAmong(runs.states.getState()).flatMap((state) => (runs.bringBack(state), tab.stageRuns()));
  return new Set([...shown, ...earlier].map(({ id }) => id));
}

test("nothing is lost, and no result is fresh unless a clean run would give it", { timeout: 180_000 }, async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(actionsOn())), fc.nat(15)), {
    minLength: 25,
    maxLength: 40,
  });
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(steps, async (chosen) => {
      const model = {
        committed: new Set(Object.values(LAB)),
        runs: new Set(),
        entries: new Set(),
        work: Promise.resolve(),
        isBroken: false,
      };
      const reply = (body) =>
        model.isBroken ? { status: 400 } : says(echo(model.file, systemOf(body).trim(), lastMessage(body)));
      const tab = await openTab(LAB, { reply });
      const actions = actionsOn(tab, model);
      for (const [name, n] of [["restartEngine", 0], ["bench", 1], ...chosen]) {
        await actions[name](n);
        noteRuns(tab, model);
        checked += await checkFresh(tab, model);
      }
      await model.work;
      await tab.reload();
      await tab.session.results.rescore();
      checked += await checkFresh(tab, model);
      const runs = runsWithinReach(tab);
      expect([...model.runs].filter((id) => !runs.has(id))).toEqual([]);
      expect(tab.entries().map(({ time }) => time)).toEqual(expect.arrayContaining([...model.entries]));
      expect(new Set(tab.entries().map(({ number }) => number)).size).toBe(tab.entries().length);
      const reached = textsWithinReach(tab);
      expect([...model.committed].filter((text) => !reached.has(text))).toEqual([]);
      savedLabs.setState({ conflicts: [] });
    }),
    { ...SEEDED, numRuns: Number(process.env.SESSION_RUNS ?? 15) },
  );
  expect(checked).toBeGreaterThan(500);
});
