// The stored runs behind the grid's cells.
import { unwrap } from "idb";
import type { Cell } from "../../core/bench/bench";
import { database, under, type StoredCell, type StoredRun } from "../storage/database";
import { stored } from "../storage/health";
import { cellKey, useBench } from "./store";

/** Runs that storage has not taken, or not yet, so that their timelines still open. */
const unstoredRuns = new Map<string, StoredRun>();

export const loadRun = async (lab: string, key: string): Promise<StoredRun | undefined> =>
  unstoredRuns.get(key) ?? stored(async () => (await database()).get("runs", [lab, key]));

/** A transaction for each run would cost more than a fast engine does, and a large one would freeze the page. */
const BATCH = 100;
const BATCH_MS = 200;
const waiting: { lab: string; cell: StoredCell; run: StoredRun }[] = [];
let writing = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

async function storeBatch(batch: typeof waiting): Promise<void> {
  const transaction = (await database()).transaction(["cells", "runs"], "readwrite");
  // Unwrapped, since a promise for each request is not needed: the transaction fails with any of them.
  const [runs, cells] = [unwrap(transaction.objectStore("runs")), unwrap(transaction.objectStore("cells"))];
  const put = async () => {
    for (const { lab, cell, run } of batch) {
      runs.put(run, [lab, cell.runKey]);
      cells.put(cell, cellKey(lab, cell));
    }
  };
  await Promise.all([put(), transaction.done]);
  for (const { cell, run } of batch) if (unstoredRuns.get(cell.runKey) === run) unstoredRuns.delete(cell.runKey);
}

async function storeWaiting(): Promise<void> {
  while (waiting.length > 0) await stored(() => storeBatch(waiting.splice(0, BATCH)));
}

/** Writes what is waiting now, and resolves once all is stored. */
export function runsStored(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  return (writing = writing.then(storeWaiting));
}

export function storeRun(lab: string, cell: StoredCell, run: StoredRun): void {
  unstoredRuns.set(cell.runKey, run);
  waiting.push({ lab, cell, run });
  timer ??= setTimeout(() => void runsStored(), BATCH_MS);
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
