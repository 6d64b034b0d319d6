// Opening, adding and deleting labs.
import { createStore } from "zustand/vanilla";
import { attempt, toProblem } from "../../../core/base/problem";
import { fileStem, freeName } from "../../../core/base/text";
import { blankLab, titleOf, withManifestValue } from "../../../core/edits/edit";
import { withoutWorkbooks } from "../../../core/exchange/file-text";
import { IN_FOLDER } from "../../../core/exchange/served";
import { changedPaths, changesFrom } from "../../../core/files/merge";
import type { LabFiles } from "../../../core/lab/lab-files";
import { browserLabs, sweepResults, type OpenLab } from "../../platform/browser-labs";
import { cameWithToken } from "../../platform/command";
import { folderLabs, folderListing, isInFolder, sendChanges, storeOf } from "../../platform/folder-labs";
import { dropResults } from "../../platform/lab-storage";
import { storageFailure, stored } from "../../platform/storage-health";
import { services } from "../../platform/workers/services";
import { carryOver } from "../carry-over";
import { guideProgress } from "../guide-progress";
import { rememberApproval } from "../model-approvals";
import { notify, notifyProblem, offerUndoUntil } from "../notices";
import { hasEditors, prefer, preferences, presenting } from "../preferences";
import { allSaved, forget, markSaved, newId, reread, save, savedLabs, unlist, unsaved } from "../saving";
import { sweepRecords } from "../server-records";
import { openSession, type Session } from "../session/session";
import { LESSONS, lessonsIn, lessonWithId, loadShipped, type Lesson } from "../shipped";
import { currentWords } from "../words";
import { recoverEdits } from "./closing";

/** Null until storage has answered. */
export const opened = createStore<Session | null>(() => null);

/** For what only happens while a lab is open. */
export const currentSession = (): Session => opened.getState()!;

/** Sessions that still have results to store. */
let closing: Promise<unknown> = Promise.resolve();

/** The session of the user's own lab, and one that is only shown in its place, or was. */
let pair: { own: Session; shown: Session } | null = null;

/** The session whose lab is stored. */
export const ownSession = (): Session => pair?.own ?? currentSession();

function show(lab: OpenLab): void {
  closing = Promise.all([closing, (pair?.own ?? opened.getState())?.close(), pair?.shown.close()]);
  // An offer to go back to the hand-ins is about the lab that is being left.
  if (pair) notify(null);
  pair = null;
  opened.setState(openSession(lab, services), true);
  prefer({ lab: lab.id });
}

reread.subscribe((news) => news && news.id !== news.lab.id && news.id === opened.getState()?.id && show(news.lab));

/** Shows other files in Present, in a session that stores nothing. The user's own stays open behind it. */
export function showInstead(lab: LabFiles): Session {
  const own = ownSession();
  void pair?.shown.close();
  presenting.setState(true, true);
  pair = { own, shown: openSession({ ...lab, id: own.id }, services, { isShownOnly: true }) };
  opened.setState(pair.shown, true);
  return pair.shown;
}

export function backToOwnLab(): void {
  if (opened.getState() !== pair?.shown) return;
  const { own, shown } = pair;
  shown.runs.stop();
  shown.job.stop();
  opened.setState(own, true);
  function undo(): void {
    if (pair?.shown !== shown) return;
    presenting.setState(true, true);
    opened.setState(shown, true);
  }
  offerUndoUntil(currentWords().exercise.unstaged, undo, () => {
    void shown.close();
    if (pair?.shown === shown) pair = null;
  });
}

presenting.subscribe((isOn) => isOn || backToOwnLab());

export async function switchLab(id: string): Promise<void> {
  await Promise.all([allSaved(), closing]);
  if (id === opened.getState()?.id) return;
  const inMemory = unsaved.get(id);
  if (inMemory) return show(inMemory);
  const found = await stored(() => storeOf(id).read(id));
  if (!found) return unlist(id);
  show(markSaved(found));
  if (found.problems?.[0]) notifyProblem(found.problems[0]);
}

function add(lab: OpenLab): void {
  save(lab);
  show(lab);
}

/** Adds a copy under a title that no other lab has. */
export function addLab(given: LabFiles, id = newId()): void {
  const lab = withoutWorkbooks(given);
  const wanted = titleOf(lab) ?? lab.manifest;
  const title = freeName(wanted, (taken) => savedLabs.getState().labs.some((entry) => entry.title === taken), " ");
  const { manifest, files } =
    title === wanted ? lab : (attempt(() => withManifestValue(lab, ["title"], title)).value ?? lab);
  add({ manifest, files, id });
}

export async function duplicateLab(): Promise<void> {
  const { id, lab, results } = currentSession();
  const copy = newId();
  await results.flush();
  await carryOver(id, copy);
  addLab(lab.now(), copy);
}

/** Writes the open lab into a new folder of the served one, and goes on there. */
export async function copyToFolder(prefix: string): Promise<void> {
  const session = currentSession();
  const lab = session.lab.now();
  const changes = changesFrom([new Map()], lab.files);
  const name = fileStem(titleOf(lab) ?? "") || "lab";
  try {
    const { names } = await folderListing();
    const id = `${prefix}${freeName(name, (taken) => names.includes(taken))}/${lab.manifest}`;
    await sendChanges(id, changes);
    await session.results.flush();
    await carryOver(lab.id, id);
    savedLabs.setState(({ labs }) => ({ labs: [{ id, title: titleOf(lab) ?? name }, ...labs] }));
    await switchLab(id);
  } catch (error) {
    notifyProblem(toProblem(error));
  }
}

/** A lesson's lab as the user left it, or afresh if it is not stored. */
export async function openLesson({ id, lab }: Lesson): Promise<void> {
  // Another tab may have begun it.
  if (unsaved.has(id) || (await stored(() => browserLabs.read(id)))) return switchLab(id);
  rememberApproval(id, "any");
  if (preferences.getState().tab === "replies") prefer({ tab: "run" });
  add({ ...lab, id });
}

// A lesson that has been edited is the user's own work, and stays open.
preferences.subscribe(({ language }, before) => {
  const open = opened.getState()?.lab.now();
  const lesson = open && language !== before.language && lessonWithId(open.id);
  if (lesson && changedPaths(lesson.lab.files, open.files).length === 0)
    void openLesson(LESSONS.find((each) => each.name === lesson.name && each.language === language)!);
});

/** The user has written it, or it is shipped, so no model that it names needs their approval. */
export function addOwnLab(lab: LabFiles): void {
  const id = newId();
  rememberApproval(id, "any");
  if (!hasEditors(preferences.getState().tab)) prefer({ tab: "run" });
  addLab(lab, id);
}

async function openAny(preferred: string | null): Promise<void> {
  const { labs } = savedLabs.getState();
  const left = opened.getState();
  const wanted = lessonWithId(preferred);
  const entry = labs.find(({ id }) => id === preferred) ?? (wanted ? undefined : labs[0]);
  const lesson = wanted ?? lessonsIn(preferences.getState().language).find(({ id }) => id !== left?.id);
  if (entry) await switchLab(entry.id);
  else if (lesson) await openLesson(lesson);
  if (opened.getState() === left) addOwnLab(blankLab(currentWords().labs.untitled, currentWords().variants.first));
}

export async function deleteLab(): Promise<void> {
  const lab = currentSession().lab.now();
  const title = savedLabs.getState().labs.find(({ id }) => id === lab.id)?.title ?? "";
  await allSaved();
  forget(lab.id);
  await stored(() => browserLabs.remove(lab.id));
  unlist(lab.id);
  const progress = guideProgress.getState()[lab.id];
  guideProgress.setState({ [lab.id]: undefined });
  await openAny(null);
  function undo(): void {
    guideProgress.setState({ [lab.id]: progress });
    add(lab);
  }
  offerUndoUntil(currentWords().notices.deleted(title), undo, () => {
    // Its results would go at the next start, but what waits for room would not outlive this tab.
    const isBack = savedLabs.getState().labs.some(({ id }) => id === lab.id);
    if (!isBack && storageFailure.getState()?.code === "storage-full") void dropResults(lab.id);
  });
}

export async function openLibrary(): Promise<void> {
  const labs = (await stored(() => browserLabs.list())) ?? [];
  const inFolder = (await stored(() => folderLabs.list())) ?? [];
  savedLabs.setState({ labs: [...inFolder, ...labs] });
  await loadShipped().catch(console.warn);
  await recoverEdits();
  const last = preferences.getState().lab;
  // Whoever names a folder wants to see it, unless this is only a reload.
  const isReload =
    !cameWithToken &&
    performance.getEntriesByType("navigation").some((entry) => "type" in entry && entry.type === "reload");
  await openAny(inFolder.length === 0 || isReload || isInFolder(last ?? "") ? last : null);
  await stored(sweepResults);
  const { id: openId, lab } = currentSession();
  const servers = lab.view().manifest?.servers;
  const listed = await stored(() => browserLabs.list());
  sweepRecords((id, server) =>
    id === openId
      ? !servers || Object.hasOwn(servers, server)
      : id.startsWith(IN_FOLDER) || !listed || listed.some((entry) => entry.id === id),
  );
}
