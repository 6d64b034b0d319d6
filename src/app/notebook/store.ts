import { create } from "zustand";
import type { NotebookEntry } from "../../core/bench/notebook";
import { onLabOpened, openLab } from "../lab/store";
import { database, under, type NotebookSlice } from "../storage/database";
import { stored } from "../storage/health";

interface Notebook {
  /** Oldest first. */
  entries: NotebookEntry[];
  /** Entries by their time. `null` is the latest, and the one before it. */
  shown: number | null;
  against: number | null;
}

export const useNotebook = create<Notebook>(() => ({ entries: [], shown: null, against: null }));

function show(change: (entries: NotebookEntry[]) => NotebookEntry[]): void {
  useNotebook.setState(({ entries }) => ({ entries: change(entries).toSorted((a, b) => a.time - b.time) }));
}

/** Storing more results than this in one piece would freeze the page. */
const SLICE = 500;

async function storeEntry(lab: string, entry: NotebookEntry): Promise<void> {
  const { time } = entry;
  const { store, done } = (await database()).transaction("notebook", "readwrite");
  async function put(): Promise<void> {
    const variants = entry.variants.map((variant) => ({ ...variant, results: variant.results.slice(0, SLICE) }));
    await store.put({ ...entry, variants }, [lab, time]);
    for (const [variant, { results }] of entry.variants.entries())
      for (let from = SLICE; from < results.length; from += SLICE)
        await store.put({ variant, more: results.slice(from, from + SLICE) }, [lab, time, variant, from]);
  }
  await Promise.all([put(), done]);
}

export function putEntry(lab: string, entry: NotebookEntry): void {
  if (openLab().id === lab) show((entries) => [...entries.filter(({ time }) => time !== entry.time), entry]);
  void stored(() => storeEntry(lab, entry));
}

export function removeEntry(lab: string, entry: NotebookEntry): void {
  show((entries) => entries.filter(({ time }) => time !== entry.time));
  void stored(async () => (await database()).delete("notebook", under(lab, entry.time)));
}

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

async function load(lab: string): Promise<void> {
  useNotebook.setState(useNotebook.getInitialState());
  const found = await stored(async () => (await database()).getAll("notebook", under(lab)));
  if (found && openLab().id === lab) show(() => joined(found));
}

onLabOpened((lab) => void load(lab));
