// Edits that a closing tab could not wait to save. Only localStorage can be written in that moment.
import { attempt } from "../../core/base/problem";
import type { Change } from "../../core/files/merge";

const PREFIX = "etabli.unsaved.";
const VERSION = 1;
const TAB = Math.random().toString(36).slice(2);

export interface JournalEntry {
  id: string;
  manifest: string;
  changes: Change[];
}

const keyOf = (id: string): string => `${PREFIX}${TAB}.${id}`;

/** Gives false if the browser would not keep it. */
export const writeJournal = (entry: JournalEntry): boolean =>
  !attempt(() => localStorage.setItem(keyOf(entry.id), JSON.stringify({ version: VERSION, ...entry }))).problem;

export const dropJournal = (id: string): void => void attempt(() => localStorage.removeItem(keyOf(id)));

export function readJournals(): (JournalEntry & { drop: () => void })[] {
  const keys = attempt(() => Object.keys(localStorage)).value ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => {
      const entry = attempt((): JournalEntry & { version: number } =>
        JSON.parse(localStorage.getItem(key) ?? ""),
      ).value;
      return entry?.version === VERSION ? [{ ...entry, drop: () => localStorage.removeItem(key) }] : [];
    });
}
