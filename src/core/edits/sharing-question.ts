import type { LabFiles } from "../lab/lab-files";
import type { VariantChange, VariantEdit } from "./edit-variant";

/** A variant has just been given its own copy of a shared file. The user may have meant to change it for all. */
export interface SharingQuestion {
  variant: string;
  copied: string[];
  sharedWith: string[];
  before: LabFiles;
  changes: VariantChange[];
}

/** Typing replaces a whole text each time, so only the last of a streak needs replaying. */
function appended(changes: readonly VariantChange[], change: VariantChange): VariantChange[] {
  const slot = (each: VariantChange | undefined) => JSON.stringify({ ...each, text: undefined, value: undefined });
  const isStreak = ("text" in change || "value" in change) && slot(changes.at(-1)) === slot(change);
  return [...(isStreak ? changes.slice(0, -1) : changes), change];
}

const subjectOf = (change: VariantChange): string => (change.type === "file" ? change.key : "tools");

/** What to ask once `change` has made `edit` of the lab `before`. Typing on in the same file is still the same question. */
export function nextQuestion(
  asked: SharingQuestion | null,
  before: LabFiles,
  variant: string,
  change: VariantChange,
  { copied, sharedWith }: VariantEdit,
): SharingQuestion | null {
  if (asked?.variant !== variant || asked.changes.some((earlier) => subjectOf(earlier) !== subjectOf(change)))
    return copied.length > 0 ? { variant, copied, sharedWith, before, changes: [change] } : null;
  return {
    ...asked,
    copied: [...asked.copied, ...copied],
    sharedWith: [...new Set([...asked.sharedWith, ...sharedWith])],
    changes: appended(asked.changes, change),
  };
}
