// The lab as it was received, if it has a goal. The learner is judged on this copy, as the instructor will judge them.
import { createStore } from "zustand/vanilla";
import { sameJson } from "../../../core/base/json";
import { attempt } from "../../../core/base/problem";
import { withFile } from "../../../core/edits/edit";
import { beforeSteps } from "../../../core/edits/history";
import { changedPaths } from "../../../core/files/merge";
import { manifestOf, type LabFiles } from "../../../core/lab/lab-files";
import { inDatabase } from "../../platform/database";
import type { StoredExercise } from "../../platform/database-schema";
import { isInFolder } from "../../platform/folder-labs";
import { reread } from "../saving";
import type { Scope } from "../scope";
import { lessonAtExercise, lessonWithId } from "../shipped";
import type { SessionLab } from "./lab";

const goalOf = (lab: LabFiles) => attempt(() => manifestOf(lab)).value?.goal;

/** The files that a goal is judged on, if the lab has any. */
export const exerciseFiles = ({ asReceived }: { asReceived: StoredExercise | null }, now: LabFiles): LabFiles | null =>
  asReceived?.isAuthors ? now : asReceived;

export function openExercise({ id, storage }: Scope, lab: SessionLab) {
  const store = createStore<{ asReceived: StoredExercise | null }>(() => ({ asReceived: null }));
  storage.hear("exercise", (asReceived) => store.setState({ asReceived }));

  function keep(given: LabFiles, edited: string[] = [], isAuthors = false): void {
    const asReceived = goalOf(given) ? { manifest: given.manifest, files: given.files, edited, isAuthors } : null;
    store.setState({ asReceived });
    void storage.write("exercise", (db) => db.put("exercises", asReceived, [id]));
    storage.tell("exercise", asReceived);
  }

  /** A lesson as it is shipped, or else the oldest state in the undo history that has the goal of now. */
  function firstReceived(): LabFiles {
    const [shipped, now, steps] = [lessonWithId(id)?.lab, lab.now(), lab.history.getState()];
    if (shipped && goalOf(shipped)) return lessonAtExercise(shipped);
    const first = steps.findIndex((_, at) => sameJson(goalOf(beforeSteps(now, steps.slice(at))), goalOf(now)));
    return first < 0 ? now : beforeSteps(now, steps.slice(first));
  }

  /** In a folder, each file follows the disk, but for those that the page has changed. */
  function follow(isFromDisk: boolean): void {
    const [{ asReceived }, now] = [store.getState(), lab.now()];
    if (!asReceived && lab.view().manifest?.goal) return keep(firstReceived());
    if (!asReceived || asReceived.isAuthors || !isInFolder(id)) return;
    // A file that the lab no longer names is still on the disk.
    const paths = changedPaths(asReceived.files, now.files).filter((path) => !now.neighbours?.includes(path));
    const followed = paths.filter((path) => isFromDisk && !asReceived.edited.includes(path));
    const edited = paths.filter((path) => !followed.includes(path));
    if (followed.length === 0 && sameJson(edited, asReceived.edited)) return;
    keep(
      followed.reduce<LabFiles>((next, path) => withFile(next, path, now.files.get(path) ?? null), asReceived),
      edited,
    );
  }

  async function load(): Promise<void> {
    const [asReceived = null] = await Promise.all([inDatabase((db) => db.get("exercises", [id])), lab.loaded]);
    store.setState({ asReceived });
    follow(true);
    lab.subscribe(({ open }, before) => open.files !== before.open.files && follow(open === reread.getState()?.lab));
  }

  /** `startFromNow` is for the author. */
  return { ...store, loaded: load(), startFromNow: () => keep(lab.now(), [], true) };
}
