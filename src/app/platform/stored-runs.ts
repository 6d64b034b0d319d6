// One lab's results in storage, and the runs behind them.
import { unwrap } from "idb";
import type { StoredResult } from "../../core/bench/results";
import { inDatabase, withDatabase } from "./database";
import type { StoredRun } from "./database-schema";
import { stored } from "./storage-health";

/** A transaction for each run would cost more than a fast engine does, and a large one would freeze the page. */
const BATCH = 100;

export function storedRuns(lab: string) {
  /** Runs that storage has not taken, or not yet, so that their timelines still open. */
  const unstored = new Map<string, StoredRun>();
  const waiting: { cell: StoredResult; run?: StoredRun }[] = [];
  let writing = Promise.resolve();

  const storeBatch = (batch: typeof waiting): Promise<void> =>
    withDatabase(async (db) => {
      const transaction = db.transaction(["cells", "runs"], "readwrite");
      // Unwrapped, since a promise for each request is not needed: the transaction fails with any of them.
      const [runs, cells] = [unwrap(transaction.objectStore("runs")), unwrap(transaction.objectStore("cells"))];
      const put = async () => {
        for (const { cell, run } of batch) {
          if (run) runs.put(run, [lab, cell.runKey]);
          cells.put(cell, [lab, cell.runKey]);
        }
      };
      await Promise.all([put(), transaction.done]);
      for (const { cell, run } of batch) if (unstored.get(cell.runKey) === run) unstored.delete(cell.runKey);
    });

  async function storeWaiting(): Promise<void> {
    while (waiting.length > 0) await stored(() => storeBatch(waiting.splice(0, BATCH)));
  }

  const seriesKeys = (id: string) => IDBKeyRange.bound([lab, `${id}-`], [lab, `${id}.`]);

  return {
    load: async (key: string) => unstored.get(key) ?? inDatabase((db) => db.get("runs", [lab, key])),
    /** Without a run, the one that is stored stays. */
    queue(cell: StoredResult, run?: StoredRun): void {
      if (run) unstored.set(cell.runKey, run);
      waiting.push({ cell, run });
    },
    write: (): Promise<void> => (writing = writing.then(storeWaiting)),
    drop: (series: string) =>
      inDatabase((db) => Promise.all([db.delete("cells", seriesKeys(series)), db.delete("runs", seriesKeys(series))])),
  };
}
