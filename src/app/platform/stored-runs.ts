// One lab's results in storage, and the runs behind them.
import { unwrap } from "idb";
import type { Series, StoredResult } from "../../core/bench/results";
import { inDatabase, type Database } from "./database";
import type { StoredRun } from "./database-schema";
import type { LabStorage } from "./lab-storage";

/** A transaction for each run would cost more than a fast engine does, and a large one would freeze the page. */
const BATCH = 100;

/** The keys of a series begin with its id. */
const keysOf = (lab: string, series: string) => IDBKeyRange.bound([lab, `${series}-`], [lab, `${series}.`]);

export function storedRuns(lab: string, storage: LabStorage) {
  /** Runs that storage has not taken, or not yet, so that their timelines still open. */
  const unstored = new Map<string, StoredRun>();
  const waiting: { stored: StoredResult; run?: StoredRun; isNews: boolean }[] = [];
  const part = Symbol("runs");
  let writing: Promise<unknown> = Promise.resolve();

  async function storeBatch(db: Database, batch: typeof waiting): Promise<void> {
    const transaction = db.transaction(["results", "runs"], "readwrite");
    // Unwrapped, since a promise for each request is not needed: the transaction fails with any of them.
    const [runs, results] = [unwrap(transaction.objectStore("runs")), unwrap(transaction.objectStore("results"))];
    const put = async () => {
      for (const { stored, run } of batch) {
        if (run) runs.put(run, [lab, stored.runKey]);
        results.put(stored, [lab, stored.runKey]);
      }
    };
    await Promise.all([put(), transaction.done]);
    for (const { stored, run } of batch) if (unstored.get(stored.runKey) === run) unstored.delete(stored.runKey);
    const news = batch.flatMap(({ stored, isNews }) => (isNews ? [stored] : []));
    if (news.length > 0) storage.tell("results", news);
  }

  /** A batch leaves the queue only once storage has it. */
  async function storeWaiting(db: Database): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.slice(0, BATCH);
      await storeBatch(db, batch);
      waiting.splice(0, batch.length);
    }
  }

  function storeInTurn(db: Database): Promise<void> {
    const done = writing.then(() => storeWaiting(db));
    writing = done.catch(() => undefined);
    return done;
  }

  return {
    load: async (key: string) => unstored.get(key) ?? inDatabase((db) => db.get("runs", [lab, key])),
    /** Without a run, the one that is stored stays. Other tabs are told of news, and not of what they can work out. */
    queue(stored: StoredResult, isNews: boolean, run?: StoredRun): void {
      if (run) unstored.set(stored.runKey, run);
      waiting.push({ stored, run, isNews });
    },
    write: async (): Promise<void> => (waiting.length > 0 ? storage.write(part, storeInTurn) : undefined),
    drop: ({ id }: Series) =>
      storage.write(id, (db) =>
        Promise.all([db.delete("results", keysOf(lab, id)), db.delete("runs", keysOf(lab, id))]),
      ),
  };
}
