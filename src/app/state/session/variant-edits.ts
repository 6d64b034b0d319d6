// Edits of one variant, which must not change the others that share its files.
import { createStore } from "zustand/vanilla";
import { setVariantKey } from "../../../core/edits/edit";
import { withTypedVariables, withVariables } from "../../../core/edits/edit-variables";
import { editVariant, type VariantChange } from "../../../core/edits/edit-variant";
import { nextQuestion, type SharingQuestion } from "../../../core/edits/sharing-question";
import { manifestOf, type LabFiles } from "../../../core/lab/lab-files";
import type { Settings } from "../../../core/lab/manifest";
import type { LabView } from "../../../core/lab/read-lab";
import type { SessionLab } from "./lab";

interface Sharing {
  question: SharingQuestion | null;
  /** Shared files that the user chose to change for all their variants. */
  changedForAll: string[];
}

export function openVariantEdits(lab: SessionLab) {
  const store = createStore<Sharing>(() => ({ question: null, changedForAll: [] }));
  // Answering the question would put back files from before this change.
  lab.subscribe(({ open }, before) => open.files !== before.open.files && store.setState({ question: null }));

  return {
    ...store,
    /** A shared file is copied at once, so that the keystroke is saved and no other variant changes; then the user is asked. */
    change(variant: string, change: VariantChange, label?: string): boolean {
      const { question: asked, changedForAll } = store.getState();
      let question: SharingQuestion | null = null;
      function make(before: LabFiles, view: LabView): LabFiles {
        const edit = editVariant(before, variant, change, (path) => changedForAll.includes(path));
        question = nextQuestion(asked, before, variant, change, edit);
        if (change.type !== "file") return edit.lab;
        const path = view.variants.find(({ spec }) => spec.name === variant)?.spec.files[change.key];
        return withTypedVariables(edit.lab, view, change.key, before.files.get(path ?? "") ?? "", change.text);
      }
      const isMade = lab.edit(make, { label });
      if (isMade) store.setState({ question });
      return isMade;
    },
    answer(changeAll: boolean): void {
      const { question, changedForAll } = store.getState();
      store.setState({ question: null });
      if (!question || !changeAll) return;
      const { before, variant, changes, copied } = question;
      store.setState({ changedForAll: [...changedForAll, ...copied] });
      const { variables } = lab.view().cases;
      const changed = () =>
        changes.reduce((next, change) => editVariant(next, variant, change, () => true).lab, before);
      lab.edit(() =>
        variables.length > manifestOf(before).variables.length ? withVariables(changed(), variables) : changed(),
      );
    },
    set: <Key extends keyof Settings>(variant: string, key: Key, value: Settings[Key]): void =>
      void lab.edit((files) => setVariantKey(files, variant, key, value)),
  };
}
