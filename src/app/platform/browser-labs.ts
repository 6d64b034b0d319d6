import type { Problem } from "../../core/base/problem";
import { IN_FOLDER } from "../../core/exchange/served";
import type { Files } from "../../core/files/files";
import type { LabFiles } from "../../core/lab/lab-files";
import { withDatabase } from "./database";
import { RESULT_STORES, under, type LabEntry } from "./database-schema";

export interface OpenLab extends LabFiles {
  id: string;
}

export interface StoredLab {
  entry: LabEntry;
  files: Files;
  neighbours?: readonly string[];
  isImplied?: boolean;
  /** Why a file that the lab refers to was not read. */
  problems?: Problem[];
}

/** Where labs are kept. A write names the state that it builds on, so that it cannot overwrite unseen work. */
export interface LabStore {
  list(): Promise<Pick<LabEntry, "id" | "title">[]>;
  read(id: string): Promise<StoredLab | undefined>;
  /** `entry.revision` is 0 for a new lab. Gives the new revision, or null if the lab has changed since. */
  write(entry: LabEntry, before: Files, after: Files): Promise<number | null>;
}

/** Tells the other tabs which lab has changed. */
export const otherTabs = new BroadcastChannel("etabli.labs");

let hasAsked = false;

/** Otherwise a browser may clear the labs to make room. Firefox puts the question to the user, so it waits for an edit. */
function askToPersist(): void {
  if (!hasAsked) navigator.storage?.persist?.().catch(console.warn);
  hasAsked = true;
}

export const browserLabs: LabStore & { remove(id: string): Promise<void> } = {
  list: async () => (await withDatabase((db) => db.getAll("labs"))).toSorted((a, b) => a.created - b.created),

  read: (id) =>
    withDatabase(async (db) => {
      const transaction = db.transaction(["labs", "files"]);
      const [entry, files] = await Promise.all([
        transaction.objectStore("labs").get(id),
        transaction.objectStore("files").getAll(under(id)),
      ]);
      return entry && { entry, files: new Map(files.map(({ path, text }) => [path, text])) };
    }),

  write: (entry, before, after) =>
    withDatabase(async (db) => {
      const transaction = db.transaction(["labs", "files"], "readwrite");
      const [labs, files] = [transaction.objectStore("labs"), transaction.objectStore("files")];
      if (((await labs.get(entry.id))?.revision ?? 0) !== entry.revision) return null;
      const revision = entry.revision + 1;
      await Promise.all([
        labs.put({ ...entry, revision }, entry.id),
        ...[...after]
          .filter(([path, text]) => before.get(path) !== text)
          .map(([path, text]) => files.put({ path, text }, [entry.id, path])),
        ...[...before.keys()].filter((path) => !after.has(path)).map((path) => files.delete([entry.id, path])),
        transaction.done,
      ]);
      otherTabs.postMessage(entry.id);
      if (revision > 1) askToPersist();
      return revision;
    }),

  remove: (id) =>
    withDatabase(async (db) => {
      const transaction = db.transaction(["labs", "files"], "readwrite");
      await Promise.all([
        transaction.objectStore("labs").delete(id),
        transaction.objectStore("files").delete(under(id)),
        transaction.done,
      ]);
      otherTabs.postMessage(id);
    }),
};

/** A deleted lab's results stay until the next start, so that undoing brings them back. */
export const sweepResults = (): Promise<void> =>
  withDatabase(async (db) => {
    const transaction = db.transaction(["labs", ...RESULT_STORES], "readwrite");
    const kept = new Set(await transaction.objectStore("labs").getAllKeys());
    for (const name of RESULT_STORES) {
      const store = transaction.objectStore(name);
      for (
        let key = await store.getKey(IDBKeyRange.lowerBound([]));
        key;
        key = await store.getKey(IDBKeyRange.lowerBound([key[0], []]))
      ) {
        if (!kept.has(key[0]) && !key[0].startsWith(IN_FOLDER)) await store.delete(under(key[0]));
      }
    }
    await transaction.done;
  });
