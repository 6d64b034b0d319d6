import { createStore } from "zustand/vanilla";
import type { NotebookEntry } from "../../../core/bench/notebook";
import { inDatabase } from "../../platform/database";
import { under } from "../../platform/database-schema";
import { stored } from "../../platform/storage-health";
import { storedEntries, storeEntry } from "../../platform/stored-notebook";
import { offerUndo } from "../notices";
import { currentWords } from "../words";
import type { Scope } from "./scope";

interface NotebookState {
  /** Oldest first. */
  entries: NotebookEntry[];
  /** Entries by their time. `null` is the latest, and the one before it. */
  shown: number | null;
  against: number | null;
}

export function openNotebook({ id, signal }: Scope) {
  const store = createStore<NotebookState>(() => ({ entries: [], shown: null, against: null }));
  const others = ({ time }: NotebookEntry) => store.getState().entries.filter((entry) => entry.time !== time);
  /** The highest so far, even if its entry was deleted and may come back. */
  let lastNumber = 0;

  async function put(entry: NotebookEntry): Promise<void> {
    store.setState({ entries: [...others(entry), entry].toSorted((a, b) => a.time - b.time) });
    await stored(() => storeEntry(id, entry));
  }

  return {
    ...store,
    loaded: storedEntries(id).then((entries) => {
      lastNumber = Math.max(0, ...entries.map(({ number }) => number));
      store.setState({ entries });
    }),
    put,
    add: (entry: Omit<NotebookEntry, "number" | "time" | "note">) =>
      put({
        ...entry,
        number: ++lastNumber,
        time: Math.max(Date.now(), (store.getState().entries.at(-1)?.time ?? 0) + 1),
        note: "",
      }),
    remove(entry: NotebookEntry): void {
      const { notices, notebook } = currentWords();
      store.setState({ entries: others(entry) });
      void inDatabase((db) => db.delete("notebook", under(id, entry.time)));
      offerUndo(notices.deleted(notebook.entry(entry.number)), () => void put(entry), signal);
    },
  };
}

export type Notebook = ReturnType<typeof openNotebook>;
