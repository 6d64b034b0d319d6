// A tab that closes in the middle of a save leaves its edits for the next one.
import { IN_FOLDER } from "../../../core/exchange/served";
import { merge } from "../../../core/files/merge";
import { isInFolder, sendChanges, storeOf } from "../../platform/folder-labs";
import { readJournals, writeJournal } from "../../platform/journal";
import { failedKeys, storageFailure, stored } from "../../platform/storage-health";
import { allSaved, newId, rebase, save, unsaved, unsavedChanges } from "../saving";
import { lessonWithId } from "../shipped";

/** Gives false if some work could not be left anywhere. */
export function leaveEdits(): boolean {
  const edited = [...unsaved.values()].filter(({ id, files }) => files !== lessonWithId(id)?.lab.files);
  const kept = edited.map((lab) => {
    const changes = unsavedChanges(lab);
    if (isInFolder(lab.id)) sendChanges(lab.id, changes).catch(console.warn);
    // If that last request arrives, a later revert on disk would look like its loss. So the next tab is to ask.
    const mayArrive = isInFolder(lab.id) && !storageFailure.getState();
    return writeJournal({
      id: lab.id,
      manifest: lab.manifest,
      changes: mayArrive ? changes.map((change) => ({ ...change, over: [] })) : changes,
    });
  });
  // Only a lab's files fit in the journal.
  return kept.every(Boolean) && failedKeys().every((key) => typeof key === "string" && unsaved.has(key));
}

export async function recoverEdits(): Promise<void> {
  for (const { id, manifest, changes, drop } of readJournals()) {
    // Those of another folder wait until it is served again.
    if (id.startsWith(IN_FOLDER) && !isInFolder(id)) continue;
    const theirs = await stored(() => storeOf(id).read(id));
    const whole = changes.map((change) => ({ ...change, over: [""] }));
    const lab = theirs
      ? rebase(theirs, changes)
      : { id: isInFolder(id) ? newId() : id, manifest, files: merge(new Map(), whole).files };
    if (!theirs) save(lab);
    await allSaved();
    // If it is still not saved, this tab leaves it in its turn.
    drop();
  }
}
