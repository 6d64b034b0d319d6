import type { NotebookEntry } from "../../core/bench/notebook";
import { inDatabase, withDatabase } from "./database";
import { under, type NotebookSlice } from "./database-schema";

/** Storing more results than this in one piece would freeze the page. */
const SLICE = 500;

export const storeEntry = (lab: string, entry: NotebookEntry): Promise<void> =>
  withDatabase(async (db) => {
    const { time } = entry;
    const { store, done } = db.transaction("notebook", "readwrite");
    async function put(): Promise<void> {
      const variants = entry.variants.map((variant) => ({ ...variant, results: variant.results.slice(0, SLICE) }));
      await store.put({ ...entry, variants }, [lab, time]);
      for (const [variant, { results }] of entry.variants.entries())
        for (let from = SLICE; from < results.length; from += SLICE)
          await store.put({ variant, more: results.slice(from, from + SLICE) }, [lab, time, variant, from]);
    }
    await Promise.all([put(), done]);
  });

/** By their keys, an entry's slices come right after it, in order. */
function joined(pieces: readonly (NotebookEntry | NotebookSlice)[]): NotebookEntry[] {
  const entries: NotebookEntry[] = [];
  for (const piece of pieces) {
    if (!("more" in piece)) entries.push(piece);
    else {
      const variant = entries.at(-1)!.variants[piece.variant]!;
      variant.results = variant.results.concat(piece.more);
    }
  }
  return entries;
}

export const storedEntries = async (lab: string): Promise<NotebookEntry[]> =>
  joined((await inDatabase((db) => db.getAll("notebook", under(lab)))) ?? []);
