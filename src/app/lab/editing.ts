// Every edit of the open lab goes through here, and is saved.
import { withFile, type LabFiles, setVariantKey } from "../../core/lab/edit";
import { editVariant, type VariantChange } from "../../core/lab/edit-variant";
import { checkSizes } from "../../core/lab/files";
import type { Settings } from "../../core/lab/manifest";
import { changedPaths } from "../../core/lab/merge";
import { attempt, fail } from "../../core/problem";
import { isInFolder } from "../storage/folder-store";
import { dropUndo, notify } from "../ui/notices";
import { currentWords } from "../words";
import { save } from "./saving";
import { openLab, useLab, type SharingQuestion } from "./store";
import { viewOf } from "./view";

function checkLock(before: LabFiles, after: LabFiles): void {
  const { lockCases, cases } = viewOf(before).manifest ?? {};
  if (lockCases && cases && before.files.get(cases) !== after.files.get(cases)) fail({ code: "cases-locked" });
}

/** Gives false, and tells the user why, if the edit is refused. */
export function edit(
  change: (lab: LabFiles) => LabFiles,
  question: () => SharingQuestion | null = () => null,
): boolean {
  const before = openLab();
  const { value, problem } = attempt(() => {
    const after = change(before);
    checkSizes(after.files);
    checkLock(before, after);
    return after;
  });
  if (problem) {
    notify({ text: currentWords().problem(problem) });
    return false;
  }
  const open = { ...value, id: before.id };
  // Undoing puts back whole files, which might now take this edit with them.
  dropUndo(before.id);
  useLab.setState({ open, question: question() });
  save(open);
  return true;
}

/** Makes an edit that removes something, and offers to undo it until the next edit. */
export function withUndo(text: string, removal: () => boolean): void {
  const before = openLab();
  if (!removal()) return;
  // Only these files, since others may be changed elsewhere meanwhile.
  const paths = changedPaths(before.files, openLab().files);
  const putBack = (lab: LabFiles) =>
    paths.reduce((next, path) => withFile(next, path, before.files.get(path) ?? null), lab);
  const undo = () => openLab().id === before.id && edit(putBack);
  notify({ text, undo, about: before.id });
}

/** Puts an earlier state back. In a folder, files made since then stay on disk. */
export const restore = ({ files }: LabFiles): boolean =>
  edit((lab) => ({ ...lab, files: new Map([...(isInFolder(openLab().id) ? lab.files : []), ...files]) }));

export const deleteWithUndo = (name: string, deletion: () => boolean): void =>
  withUndo(currentWords().notices.deleted(name), deletion);

/** Typing replaces a whole text each time, so only the last of a streak needs replaying. */
function appended(changes: readonly VariantChange[], change: VariantChange): VariantChange[] {
  const slot = (each: VariantChange | undefined) => JSON.stringify({ ...each, text: undefined, value: undefined });
  const isStreak = ("text" in change || "value" in change) && slot(changes.at(-1)) === slot(change);
  return [...(isStreak ? changes.slice(0, -1) : changes), change];
}

const subjectOf = (change: VariantChange): string => (change.type === "file" ? change.key : "tools");

/** A shared file is copied at once, so that the keystroke is saved and no other variant changes; then the user is asked. */
export function changeVariant(variant: string, change: VariantChange): boolean {
  const { question: asked, changedForAll } = useLab.getState();
  const goesOn =
    asked?.variant === variant && asked.changes.every((earlier) => subjectOf(earlier) === subjectOf(change));
  let question: SharingQuestion | null = null;
  return edit(
    (before) => {
      const { lab, copied, sharedWith } = editVariant(before, variant, change, (path) => changedForAll.includes(path));
      if (goesOn)
        question = {
          ...asked,
          copied: [...asked.copied, ...copied],
          sharedWith: [...new Set([...asked.sharedWith, ...sharedWith])],
          changes: appended(asked.changes, change),
        };
      else if (copied.length > 0) question = { variant, copied, sharedWith, before, changes: [change] };
      return lab;
    },
    () => question,
  );
}

export function answerSharing(changeAll: boolean): void {
  const { question, changedForAll } = useLab.getState();
  useLab.setState({ question: null });
  if (!question || !changeAll) return;
  const { before, variant, changes, copied } = question;
  useLab.setState({ changedForAll: [...changedForAll, ...copied] });
  edit(() => changes.reduce((lab, change) => editVariant(lab, variant, change, () => true).lab, before));
}

export function setSetting<Key extends keyof Settings>(variant: string, key: Key, value: Settings[Key]): void {
  edit((lab) => setVariantKey(lab, variant, key, value));
}
