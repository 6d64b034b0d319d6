// Edits of one variant, which must not change the others that share its files.
import { createStore } from "zustand/vanilla";
import { setVariantKey, type LabFiles } from "../../../core/lab/edit";
import { editVariant, type VariantChange } from "../../../core/lab/edit-variant";
import type { Settings } from "../../../core/lab/manifest";
import type { SessionLab } from "./lab";

/** A variant has just been given its own copy of a shared file. The user may have meant to change it for all. */
export interface SharingQuestion {
  variant: string;
  copied: string[];
  sharedWith: string[];
  before: LabFiles;
  changes: VariantChange[];
}

interface Sharing {
  question: SharingQuestion | null;
  /** Shared files that the user chose to change for all their variants. */
  changedForAll: string[];
}

/** Typing replaces a whole text each time, so only the last of a streak needs replaying. */
function appended(changes: readonly VariantChange[], change: VariantChange): VariantChange[] {
  const slot = (each: VariantChange | undefined) => JSON.stringify({ ...each, text: undefined, value: undefined });
  const isStreak = ("text" in change || "value" in change) && slot(changes.at(-1)) === slot(change);
  return [...(isStreak ? changes.slice(0, -1) : changes), change];
}

const subjectOf = (change: VariantChange): string => (change.type === "file" ? change.key : "tools");

export function openVariantEdits(lab: SessionLab) {
  const store = createStore<Sharing>(() => ({ question: null, changedForAll: [] }));
  // Answering the question would put back files from before this change.
  lab.subscribe(({ open }, before) => open.files !== before.open.files && store.setState({ question: null }));

  return {
    ...store,
    /** A shared file is copied at once, so that the keystroke is saved and no other variant changes; then the user is asked. */
    change(variant: string, change: VariantChange, label?: string): boolean {
      const { question: asked, changedForAll } = store.getState();
      const goesOn =
        asked?.variant === variant && asked.changes.every((earlier) => subjectOf(earlier) === subjectOf(change));
      let question: SharingQuestion | null = null;
      const isMade = lab.edit(
        (before) => {
          const {
            lab: after,
            copied,
            sharedWith,
          } = editVariant(before, variant, change, (path) => changedForAll.includes(path));
          if (goesOn)
            question = {
              ...asked,
              copied: [...asked.copied, ...copied],
              sharedWith: [...new Set([...asked.sharedWith, ...sharedWith])],
              changes: appended(asked.changes, change),
            };
          else if (copied.length > 0) question = { variant, copied, sharedWith, before, changes: [change] };
          return after;
        },
        { label },
      );
      if (isMade) store.setState({ question });
      return isMade;
    },
    answer(changeAll: boolean): void {
      const { question, changedForAll } = store.getState();
      store.setState({ question: null });
      if (!question || !changeAll) return;
      const { before, variant, changes, copied } = question;
      store.setState({ changedForAll: [...changedForAll, ...copied] });
      lab.edit(() => changes.reduce((next, change) => editVariant(next, variant, change, () => true).lab, before));
    },
    set: <Key extends keyof Settings>(variant: string, key: Key, value: Settings[Key]): void =>
      void lab.edit((files) => setVariantKey(files, variant, key, value)),
  };
}
