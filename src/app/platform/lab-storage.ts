// Where a session writes what it makes, and how it shares that with other tabs on the same lab.
import type { StoredResult } from "../../core/bench/results";
import type { Lineage } from "../../core/report/standings";
import type { StoredRules } from "../../core/report/stored-bench";
import { inDatabase, withDatabase, type Database } from "./database";
import { RESULT_STORES, under, type StoredExercise, type StoredTuning } from "./database-schema";
import { written } from "./storage-health";

interface News {
  results: StoredResult[];
  lineage: Lineage;
  rules: StoredRules;
  exercise: StoredExercise | null;
  /** The time of a notebook entry that was added, changed or deleted. */
  entry: number;
  tuning: StoredTuning;
  /** An edit, by the hashes of the files that it wrote. */
  edit: { isInPresent: boolean; hashes: string[] };
}

export interface LabStorage {
  /** False for a lab that is only shown. It reads what is stored, and leaves nothing behind. */
  isWritable: boolean;
  /** `part` names what is written, since only its latest write counts. */
  write(part: string | symbol, work: (open: Database) => Promise<unknown>): Promise<void>;
  tell<Topic extends keyof News>(topic: Topic, news: News[Topic]): void;
  hear<Topic extends keyof News>(topic: Topic, listener: (news: News[Topic]) => void): void;
  /** Does the work once no other tab is at work on this lab. */
  alone(signal: AbortSignal, onWait: () => void, work: (hasWaited: boolean) => Promise<void>): Promise<void>;
}

export const READ_ONLY: LabStorage = {
  isWritable: false,
  write: async () => undefined,
  tell: () => undefined,
  hear: () => undefined,
  alone: (_signal, _onWait, work) => work(false),
};

export function labStorage(id: string, closing: AbortSignal): LabStorage {
  const name = `etabli.lab.${id}`;
  const channel = new BroadcastChannel(name);
  closing.addEventListener("abort", () => channel.close());
  return {
    isWritable: true,
    write: (part, work) => written(typeof part === "string" ? `${part} ${id}` : part, () => withDatabase(work)),
    tell(topic, news) {
      // A session that has closed may still have had something to store.
      const open = closing.aborted ? new BroadcastChannel(name) : channel;
      open.postMessage({ topic, news });
      if (open !== channel) open.close();
    },
    hear: (topic, listener) =>
      channel.addEventListener("message", ({ data }) => data.topic === topic && listener(data.news)),
    async alone(signal, onWait, work) {
      // A page that is served over plain http has no locks.
      if (!navigator.locks) return work(false);
      const workIfFree = async (lock: Lock | null) => lock !== null && work(false).then(() => true);
      if (await navigator.locks.request(name, { ifAvailable: true }, workIfFree)) return undefined;
      onWait();
      return navigator.locks.request(name, { signal }, () => work(true));
    },
  };
}

async function copyStores(db: Database, from: string, to: string): Promise<void> {
  const transaction = db.transaction(RESULT_STORES, "readwrite");
  async function copy(name: (typeof RESULT_STORES)[number]): Promise<void> {
    const store = transaction.objectStore(name);
    for await (const { key, value } of store.iterate(under(from))) {
      const copied = key.with(0, to) as typeof key;
      // If this had to wait for room, the copy may have results of its own by now.
      if (!(await store.getKey(copied))) await store.put(value, copied);
    }
  }
  await Promise.all([...RESULT_STORES.map(copy), transaction.done]);
}

/** Gives a copy of a lab the results, notebook and undo history of the original. */
export const copyResults = (from: string, to: string): Promise<void> =>
  written(`copy ${to}`, () => withDatabase((db) => copyStores(db, from, to)));

export const dropResults = (id: string): Promise<unknown> =>
  inDatabase((db) => Promise.all(RESULT_STORES.map((name) => db.delete(name, under(id)))));
