import { openDB, type IDBPDatabase } from "idb";
import { RESULT_STORES, type Schema } from "./database-schema";
import { upgradeTo3 } from "./database-upgrade";
import { stored } from "./storage-health";

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export async function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("etabli", 3, {
    upgrade(old, version, _, transaction) {
      for (const store of ["labs", "files", "offered", ...RESULT_STORES] as const)
        if (!old.objectStoreNames.contains(store)) old.createObjectStore(store);
      // Half an upgrade must not be kept.
      if (version < 3) upgradeTo3(transaction).catch(() => transaction.abort());
    },
    // A newer version in another tab is waiting to upgrade.
    blocking: () => void opened?.then((open) => open.close()),
  });
  return opened;
}

/** Undefined if storage fails, which the page then says. */
export const inDatabase = <T>(work: (open: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> =>
  stored(async () => work(await database()));
