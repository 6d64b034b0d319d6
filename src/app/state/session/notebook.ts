import { createStore } from "zustand/vanilla";
import type { NotebookEntry } from "../../../core/report/notebook";
import { under } from "../../platform/database-schema";
import { claimEntry, storedEntries, storeEntry } from "../../platform/stored-notebook";
import { offerUndo } from "../notices";
import type { Scope } from "../scope";
import { currentWords } from "../words";

interface NotebookState {
  /** Oldest first. */
  entries: NotebookEntry[];
  /** Entries by their time. `null` is the latest, and the one before it. */
  shown: number | null;
  against: number | null;
}

export function openNotebook({ id, signal, storage }: Scope) {
  const store = createStore<NotebookState>(() => ({ entries: [], shown: null, against: null }));
  const entries = () => store.getState().entries;
  /** The highest so far, even if its entry was deleted and may come back. */
  let lastNumber = 0;

  /** Shows these in place of whatever has one of the `times`. */
  function show(shown: readonly NotebookEntry[], times = shown.map(({ time }) => time)): void {
    lastNumber = Math.max(lastNumber, ...shown.map(({ number }) => number));
    const others = entries().filter(({ time }) => !times.includes(time));
    store.setState({ entries: [...others, ...shown].toSorted((a, b) => a.time - b.time) });
  }

  /** With no entry, that of this time is deleted. */
  function change(time: number, entry?: NotebookEntry): Promise<void> {
    show(entry ? [entry] : [], [time]);
    return storage.write(`entry ${time}`, async (db) => {
      await (entry ? storeEntry(db, id, entry) : db.delete("notebook", under(id, time)));
      storage.tell("entry", time);
    });
  }

  const put = (entry: NotebookEntry) => change(entry.time, entry);
  const load = async () => show(await storedEntries(id));
  storage.hear("entry", (time) => void storedEntries(id, time).then((found) => show(found, [time])));

  return {
    ...store,
    loaded: load(),
    load,
    put,
    async add(entry: Omit<NotebookEntry, "number" | "time" | "note">): Promise<void> {
      const least = { number: lastNumber + 1, time: Math.max(Date.now(), (entries().at(-1)?.time ?? 0) + 1) };
      const claimed = storage.isWritable ? await claimEntry(id, least) : undefined;
      await put({ ...entry, ...least, ...claimed, note: "" });
    },
    remove(entry: NotebookEntry): void {
      const { notices, notebook } = currentWords();
      void change(entry.time);
      offerUndo(notices.deleted(notebook.entry(entry.number)), () => void put(entry), signal);
    },
  };
}

export type Notebook = ReturnType<typeof openNotebook>;
