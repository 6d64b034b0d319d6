import { create } from "zustand";
import type { NotebookEntry } from "../../core/bench/notebook";
import { onLabOpened, openLab } from "../lab/store";
import { database, under } from "../storage/database";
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

export function putEntry(lab: string, entry: NotebookEntry): void {
  if (openLab().id === lab) show((entries) => [...entries.filter(({ time }) => time !== entry.time), entry]);
  void stored(async () => (await database()).put("notebook", entry, [lab, entry.time]));
}

export function removeEntry(lab: string, entry: NotebookEntry): void {
  show((entries) => entries.filter(({ time }) => time !== entry.time));
  void stored(async () => (await database()).delete("notebook", [lab, entry.time]));
}

async function load(lab: string): Promise<void> {
  useNotebook.setState(useNotebook.getInitialState());
  const found = await stored(async () => (await database()).getAll("notebook", under(lab)));
  if (found && openLab().id === lab) show(() => found);
}

onLabOpened((lab) => void load(lab));
