import type { NotebookEntry } from "../../core/report/notebook";
import { inDatabase, type Database } from "./database";
import { under, type EntryKeys, type Schema } from "./database-schema";
import { upgradedEntry } from "./upgrade";

/** Storing more results than this in one piece would freeze the page. */
const SLICE = 500;

export async function storeEntry(db: Database, lab: string, entry: NotebookEntry): Promise<void> {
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
}

/** By their keys, an entry's slices come right after it, in order. */
function joined(pieces: readonly Schema["notebook"]["value"][]): NotebookEntry[] {
  const entries: NotebookEntry[] = [];
  for (const piece of pieces) {
    if ("last" in piece) continue;
    if (!("more" in piece)) entries.push(piece);
    else {
      const variant = entries.at(-1)!.variants[piece.variant]!;
      variant.results = variant.results.concat(piece.more);
    }
  }
  return entries.map(upgradedEntry);
}

/** All of them, or the one of this time. */
export const storedEntries = async (lab: string, time?: number): Promise<NotebookEntry[]> =>
  joined((await inDatabase((db) => db.getAll("notebook", time === undefined ? under(lab) : under(lab, time)))) ?? []);

/** The number and the time of a new entry, which no other tab gets. Neither is less than in `least`. */
export const claimEntry = (lab: string, least: EntryKeys): Promise<EntryKeys | undefined> =>
  inDatabase(async (db) => {
    const { store, done } = db.transaction("notebook", "readwrite");
    async function claim(): Promise<EntryKeys> {
      const kept = await store.get([lab]);
      const { number, time } = kept && "last" in kept ? kept.last : { number: 0, time: 0 };
      const last = { number: Math.max(least.number, number + 1), time: Math.max(least.time, time + 1) };
      await store.put({ last }, [lab]);
      return last;
    }
    return (await Promise.all([claim(), done]))[0];
  });
