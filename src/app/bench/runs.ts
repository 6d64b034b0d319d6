// The stored runs behind the grid's cells.
import type { Cell } from "../../core/bench/bench";
import { database, under, type StoredCell, type StoredRun } from "../storage/database";
import { stored } from "../storage/health";
import { cellKey, useBench } from "./store";

/** Runs that storage refused, so that their timelines still open. */
const unstoredRuns = new Map<string, StoredRun>();

export const loadRun = async (lab: string, key: string): Promise<StoredRun | undefined> =>
  unstoredRuns.get(key) ?? stored(async () => (await database()).get("runs", [lab, key]));

export async function storeRun(lab: string, cell: StoredCell, run: StoredRun): Promise<void> {
  unstoredRuns.set(cell.runKey, run);
  await stored(async () => {
    const transaction = (await database()).transaction(["cells", "runs"], "readwrite");
    await Promise.all([
      transaction.objectStore("runs").put(run, [lab, cell.runKey]),
      transaction.objectStore("cells").put(cell, cellKey(lab, cell)),
      transaction.done,
    ]);
    if (unstoredRuns.get(cell.runKey) === run) unstoredRuns.delete(cell.runKey);
  });
}

/** Drops the runs that neither the grid nor this bench has a use for, and gives the keys of the rest. */
export async function pruneRuns(lab: string, planned: readonly Cell[]): Promise<Set<string>> {
  const shown = [...useBench.getState().cells.values()].flatMap((cells) => [...cells.values()].flat());
  const wanted = new Set([...shown.map(({ runKey }) => runKey), ...planned.map(({ key }) => key)]);
  const { store, done } = (await database()).transaction("runs", "readwrite");
  const keys = await store.getAllKeys(under(lab));
  await Promise.all([...keys.filter(([, key]) => !wanted.has(key)).map((key) => store.delete(key)), done]);
  return new Set(keys.map(([, key]) => key));
}
