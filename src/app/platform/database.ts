import { openDB, unwrap, type IDBPDatabase } from "idb";
import { attempt, ProblemError } from "../../core/base/problem";
import { timeLimit, type TimeLimit } from "../../core/base/time-limit";
import type { Schema } from "./database-schema";
import { stored } from "./storage-health";
import { upgradeDatabase } from "./upgrade";

export type Database = IDBPDatabase<Schema>;

const MOST_SILENCE_MS = 10_000;

let opened: Promise<Database> | undefined;
const unfinished = new Set<IDBTransaction>();
/** Resolves when the page comes out of the back/forward cache. It is a new promise for each stay there. */
let returned = Promise.resolve();
/** The means to reject each piece of work that waits for the database. */
const waiting = new Set<(error: Error) => void>();
let patience: TimeLimit | undefined;
/** A page that went on without what it had asked to read must not write over that. */
let hasMissedRead = false;

const silence = () => new ProblemError({ code: "storage-silent" });

function watch(transaction: IDBTransaction): IDBTransaction {
  unfinished.add(transaction);
  // A request's success does not bubble, but it can be captured.
  transaction.addEventListener("success", () => patience?.restart(), { capture: true });
  for (const end of ["complete", "abort"]) transaction.addEventListener(end, () => unfinished.delete(transaction));
  return transaction;
}

async function open(): Promise<Database> {
  const connection = await openDB<Schema>("etabli", 4, {
    upgrade(_open, version, _to, transaction) {
      watch(unwrap(transaction));
      // Half an upgrade must not be kept.
      upgradeDatabase(transaction, version).catch(() => attempt(() => transaction.abort()));
    },
    // A newer version in another tab is waiting to upgrade.
    blocking: () => connection.close(),
  });
  const plain = unwrap(connection);
  const begin = plain.transaction.bind(plain);
  plain.transaction = (...options) => watch(begin(...options));
  return connection;
}

// WebKit keeps a cached page's transactions, and their stores stay locked for every other page, reloaded or not.
addEventListener("pagehide", ({ persisted }) => {
  if (!persisted) return;
  returned = new Promise((resolve) => addEventListener("pageshow", () => resolve(), { once: true }));
  // One that is being committed refuses, and ends without the page.
  for (const transaction of unfinished) attempt(() => transaction.abort());
  opened?.then((connection) => connection.close()).catch(() => undefined);
  opened = undefined;
});

async function database(): Promise<Database> {
  await returned;
  if (hasMissedRead) throw silence();
  return (opened ??= open());
}

function giveUp(): void {
  patience = undefined;
  // With no transaction, it is the opening that waits.
  hasMissedRead ||= unfinished.size === 0 || [...unfinished].some(({ mode }) => mode === "readonly");
  for (const reject of waiting) reject(silence());
}

/** What was to be written stays in the database's queue, and gets there if it ever answers. */
function unlessSilent<T>(work: Promise<T>): Promise<T> {
  let own: (error: Error) => void;
  patience ??= timeLimit(MOST_SILENCE_MS, giveUp);
  return new Promise<T>((resolve, reject) => {
    waiting.add((own = reject));
    void work.finally(() => patience?.restart()).then(resolve, reject);
  }).finally(() => {
    waiting.delete(own);
    if (waiting.size > 0) return;
    patience?.stop();
    patience = undefined;
  });
}

/** Throws if the database stops answering. Work that leaving the page cut short is done again on coming back. */
export async function withDatabase<T>(work: (open: Database) => Promise<T>): Promise<T> {
  const stay = returned;
  try {
    return await unlessSilent(database().then(work));
  } catch (error) {
    if (stay === returned) throw error;
    return withDatabase(work);
  }
}

/** Undefined if storage fails, which the page then says. */
export const inDatabase = <T>(work: (open: Database) => Promise<T>): Promise<T | undefined> =>
  stored(() => withDatabase(work));
