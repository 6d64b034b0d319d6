// What the Run panel shows and has shown, as it is stored. Neither a new Run nor another tab writes over a
// conversation.
import { createStore } from "zustand/vanilla";
import { inDatabase, type Database } from "../../platform/database";
import { under, type StoredPanel, type StoredStageRun } from "../../platform/database-schema";
import { upgradedPanel } from "../../platform/upgrade";
import type { Scope } from "../scope";

export type PanelState = StoredPanel & { time: number };

const MOST_STATES = 30;

/** Another tab may have only the start of a run. */
const covers = (later: PanelState, { stageRuns }: PanelState): boolean =>
  stageRuns.every((wanted) => later.stageRuns.some((run) => run.id === wanted.id && (run.score ?? !wanted.score)));

/** Without those whose runs a later one has too. */
const distinct = (states: readonly PanelState[]): PanelState[] =>
  states.filter((state, at) => !states.slice(at + 1).some((later) => covers(later, state)));

/** Those that have something which the panel does not. */
export const earlierAmong = (states: readonly PanelState[]): PanelState[] => distinct(states).slice(0, -1);

export function openRunHistory({ id, storage }: Scope) {
  /** Oldest first. */
  const store = createStore<readonly PanelState[]>(() => []);
  /** The state that the next one is a newer version of. */
  let current: PanelState | null = null;
  /** By time. Null for a state that is to be deleted. */
  const unwritten = new Map<number, PanelState | null>();
  const part = Symbol("panel");
  const keyOf = (time: number): [string, ...number[]] => (time === 0 ? [id] : [id, time]);

  /** In one transaction, so that a state goes only if its successor is stored. */
  async function write(db: Database): Promise<void> {
    const batch = [...unwritten];
    const { store: panels, done } = db.transaction("stages", "readwrite");
    async function change(): Promise<void> {
      for (const [time, state] of batch) if (state) await panels.put(state, keyOf(time));
      for (const [time, state] of batch) if (!state) await panels.delete(keyOf(time));
    }
    await Promise.all([change(), done]);
    for (const [time, state] of batch) if (unwritten.get(time) === state) unwritten.delete(time);
  }

  function commit(next: readonly PanelState[]): void {
    const before = store.getState();
    for (const state of before) if (!next.includes(state)) unwritten.set(state.time, null);
    for (const state of next) if (!before.includes(state)) unwritten.set(state.time, state);
    store.setState(next, true);
    void storage.write(part, write);
  }

  return {
    ...store,
    /** Gives the latest. */
    load: () =>
      inDatabase(async (db) => {
        const found = (await db.getAll("stages", under(id))).map(upgradedPanel);
        store.setState(
          found.map((panel) => ({ time: 0, ...panel })),
          true,
        );
        return found.at(-1);
      }),
    /** Each version has a time of its own, so a tab that drops a state drops only what it has seen. */
    save(panel: StoredPanel): void {
      const earlier = store.getState().filter(({ time }) => time !== current?.time);
      // The fraction keeps two tabs apart.
      const time = Math.max(Date.now(), (store.getState().at(-1)?.time ?? 0) + 1) + Math.random();
      current = { ...panel, time };
      commit([...distinct(earlier).slice(-MOST_STATES), current]);
    },
    /** What was saved last stays as it is. */
    seal: (): void => void (current = null),
    /** Changes runs in every state. */
    rewrite: (change: (run: StoredStageRun) => StoredStageRun): void =>
      commit(
        store.getState().map((state) => {
          const stageRuns = state.stageRuns.map(change);
          return stageRuns.every((run, at) => run === state.stageRuns[at]) ? state : { ...state, stageRuns };
        }),
      ),
  };
}
