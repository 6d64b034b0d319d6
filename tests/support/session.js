// A session as the page has it, on a database in memory.
import "./browser-globals.js";
import { onTestFinished, vi } from "vitest";
import { browserLabs } from "../../src/app/platform/browser-labs";
import { connectTo } from "../../src/app/state/connections";
import { notices } from "../../src/app/state/notices";
import { prefer, preferences, presenting } from "../../src/app/state/preferences";
import { allSaved, markSaved, newId, refresh, save } from "../../src/app/state/saving";
import { openSession } from "../../src/app/state/session/session";
import { loadWords } from "../../src/app/state/words";
import { targetOrigin } from "../../src/core/bench/results";
import { standingOf } from "../../src/core/bench/standings";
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
    /** By name, as the Bench panel shows them. */
    async standings() {
      const { lab, results, targets } = tab.session;
      const target = targetOrigin(await targets.of({ engine: null, model: null }));
      const { variants, cases } = lab.view();
      return Object.fromEntries(
        variants.map((view) => [view.spec.name, standingOf(view, target, results.getState(), cases.cases, 1)]),
      );
    },
    trials: () => tab.session.runs.getState().trials,
    entries: () => tab.session.notebook.getState().entries,
  };
  await tab.reload();
  onTestFinished(() => tab.session.close());
  return tab;
}
