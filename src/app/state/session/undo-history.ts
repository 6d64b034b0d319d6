import { createStore } from "zustand/vanilla";
import { pathTypedIn, withStep, type HistoryStep } from "../../../core/edits/history";
import type { Files } from "../../../core/files/files";
import { inDatabase } from "../../platform/database";
import { under } from "../../platform/database-schema";
import type { Scope } from "../scope";

/** Keystrokes in one file are one step, until a pause this long. */
const PAUSE_MS = 3000;

/** The steps of one lab's undo history, as they are stored. */
export function openHistory({ id, storage }: Scope) {
  const store = createStore<readonly HistoryStep[]>(() => []);
  let typing: { path: string | null; time: number } | null = null;

  const loaded = inDatabase(async (db) => {
    const earlier = storage.isWritable ? await db.getAll("history", under(id)) : [];
    store.setState((since) => [...earlier.filter(({ time }) => time < (since[0]?.time ?? Infinity)), ...since], true);
  });

  function record(before: Files, after: Files, about: Pick<HistoryStep, "by" | "label">): void {
    const path = about.by !== "elsewhere" && about.label === null ? pathTypedIn(before, after) : null;
    const goesOn = path !== null && typing?.path === path && Date.now() - typing.time < PAUSE_MS;
    typing = { path, time: Date.now() };
    if (goesOn) return;
    const known = store.getState();
    const steps = withStep(known, before, after, about);
    store.setState(steps, true);
    const step = steps.at(-1)!;
    const dropped = known.filter(({ time }) => time < steps[0]!.time);
    void storage.write(`step ${step.time}`, (db) =>
      Promise.all([
        db.put("history", step, [id, step.time]),
        ...dropped.map(({ time }) => db.delete("history", [id, time])),
      ]),
    );
  }

  return { ...store, loaded, record, endTyping: () => void (typing = null) };
}
