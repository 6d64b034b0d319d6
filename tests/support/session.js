// A session as the page has it, on a database in memory.
import "./browser-globals.js";
import { onTestFinished, vi } from "vitest";
import { browserLabs } from "../../src/app/platform/browser-labs";
import { connectTo } from "../../src/app/state/connections";
import { notices } from "../../src/app/state/notices";
import { comparedModels, prefer, preferences, presenting } from "../../src/app/state/preferences";
import { allSaved, markSaved, newId, refresh, save } from "../../src/app/state/saving";
import { openSession } from "../../src/app/state/session/session";
import { loadWords } from "../../src/app/state/words";
import { standingsOf, wishesOf } from "../../src/core/job/stored-standings";
import { storedBench } from "../../src/core/report/stored-bench";
import { engineForTest, filesOf, services } from "./core.js";

export const undoOffered = () => notices.getState().undo();

/** A tab with a new lab open. Its `session` is replaced by each reload. */
export async function openTab(files, engineOptions) {
  const engine = await engineForTest(engineOptions);
  const id = newId();
  connectTo(engine.url);
  prefer({ ...preferences.getInitialState(), language: "en" });
  presenting.setState(false, true);
  await loadWords();
  save({ id, manifest: "lab.lab.yaml", files: filesOf(files) });
  return tabOn(id, engine);
}

/** Another tab on the same lab. */
export const secondTab = ({ session, engine }) => tabOn(session.id, engine);

/** Every write fails from now on, until the function that this gives is called. */
export function fillStorage() {
  const put = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("No room", "QuotaExceededError");
  });
  onTestFinished(() => put.mockRestore());
  return () => put.mockRestore();
}

async function tabOn(id, engine) {
  const tab = {
    engine,
    async reload() {
      await tab.session?.close();
      await allSaved();
      tab.session = openSession(markSaved(await browserLabs.read(id)), services);
      await tab.session.loaded;
      tab.session.runs.setStepping(false);
    },
    text: (path) => tab.session.lab.now().files.get(path),
    type: (path, text) => tab.session.lab.edit((lab) => ({ ...lab, files: new Map(lab.files).set(path, text) })),
    /** Another tab writes a file, and this one hears of it. */
    async writeElsewhere(path, text) {
      await allSaved();
      for (let revision = null; revision === null;) {
        const { entry, files: before } = await browserLabs.read(id);
        revision = await browserLabs.write(entry, before, new Map(before).set(path, text));
      }
      await refresh(id);
    },
    /** What the Bench panel draws. */
    async bench() {
      const { lab, results, standIn } = tab.session;
      const [models, { repeats }] = [comparedModels(), preferences.getState()];
      const engines = await standIn.engines(wishesOf(lab.view(), models));
      const stored = results.getState();
      const standings = standingsOf(lab.view(), stored, engines, { models, repeats });
      return storedBench(standings, lab.view(), stored.results, stored.rules, stored.rules.baseline);
    },
    /** By name. */
    standings: async () => Object.fromEntries((await tab.bench()).standings.map((each) => [each.view.spec.name, each])),
    stageRuns: () => tab.session.runs.getState().stageRuns,
    entries: () => tab.session.notebook.getState().entries,
  };
  await tab.reload();
  onTestFinished(() => tab.session.close());
  return tab;
}
