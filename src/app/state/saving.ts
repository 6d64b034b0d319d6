// Keeps the labs in memory and in storage the same, whichever side has changed.
import { createStore } from "zustand/vanilla";
import { titleOf } from "../../core/edits/edit";
import type { Files } from "../../core/files/files";
import { changedPaths, changesFrom, merge, type Change, type Conflict } from "../../core/files/merge";
import type { OpenLab, StoredLab } from "../platform/browser-labs";
import type { LabEntry } from "../platform/database-schema";
import { storeOf } from "../platform/folder-labs";
import { dropJournal } from "../platform/journal";
import { stored, written } from "../platform/storage-health";
import { carryOver } from "./carry-over";
import { notify } from "./notices";
import { lessonWithId } from "./shipped";
import { currentWords } from "./words";

interface SavedLabs {
  labs: Pick<LabEntry, "id" | "title">[];
  isSaving: boolean;
  /** False while the command that serves the folder does not answer. */
  isFollowing: boolean;
  /** Files that were changed here and elsewhere at once, until the user has chosen. */
  conflicts: (Conflict & { lab: string })[];
}

export const savedLabs = createStore<SavedLabs>(() => ({
  labs: [],
  isSaving: false,
  isFollowing: true,
  conflicts: [],
}));

/** The latest lab that was read again. If it was deleted elsewhere, it goes on under another id. */
export const reread = createStore<{ id: string; lab: OpenLab; isImplied?: boolean } | null>(() => null);

const NO_FILES: Files = new Map();

const saved = new Map<string, StoredLab>();
/** Labs whose latest files are not in storage yet, or could not be put there. */
export const unsaved = new Map<string, OpenLab>();
/** Labs that are waiting to be written, or to be read again. */
const due = new Map<string, "write" | "read">();
let onItsWay: OpenLab | null = null;
/** Labs are listed by this, so two never share one. */
let lastCreated = 0;
let working: Promise<void> | null = null;

export const newId = (): string => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

export function markSaved(lab: StoredLab): OpenLab {
  const { entry, files, neighbours } = lab;
  saved.set(entry.id, lab);
  return { id: entry.id, manifest: entry.manifest, files, neighbours };
}

export const unlist = (id: string): void =>
  savedLabs.setState(({ labs }) => ({ labs: labs.filter((entry) => entry.id !== id) }));

export function forget(id: string): void {
  for (const each of [saved, unsaved, due]) each.delete(id);
}

/** What storage lacks of a lab, whether or not a write that has begun will end. */
export const unsavedChanges = ({ id, files }: OpenLab): Change[] =>
  changesFrom([saved.get(id)?.files ?? NO_FILES, ...(onItsWay?.id === id ? [onItsWay.files] : [])], files);

/** The lab was deleted elsewhere. Edits made here go on in a copy. */
async function moveAside(id: string): Promise<void> {
  const copy = newId();
  await carryOver(id, copy);
  const lab = { ...unsaved.get(id)!, id: copy, neighbours: undefined };
  forget(id);
  unlist(id);
  save(lab);
  reread.setState({ id, lab }, true);
  notify({ text: currentWords().share.movedAside });
}

/** Lays changes over what storage has now. A file that both sides changed is kept twice, and the user is asked. */
export function rebase(theirs: StoredLab, changes: readonly Change[]): OpenLab {
  const { files, conflicts } = merge(theirs.files, changes, theirs.neighbours);
  const lab = { ...markSaved(theirs), files };
  if (changedPaths(theirs.files, files).length > 0) save(lab);
  else unsaved.delete(lab.id);
  if (conflicts.length > 0)
    savedLabs.setState((state) => ({
      conflicts: [...state.conflicts, ...conflicts.map((each) => ({ ...each, lab: lab.id }))],
    }));
  return lab;
}

async function read(id: string): Promise<void> {
  const theirs = await storeOf(id).read(id);
  if (!theirs) return unsaved.has(id) ? moveAside(id) : undefined;
  const ours = unsaved.get(id);
  // Two tabs can begin the same lesson at once. What was shipped is then no edit of this one.
  const base = saved.get(id)?.files ?? lessonWithId(id)?.lab.files ?? NO_FILES;
  const lab = rebase(theirs, ours ? changesFrom([base], ours.files) : []);
  reread.setState({ id, lab, isImplied: theirs.isImplied }, true);
}

async function write(id: string): Promise<void> {
  const lab = unsaved.get(id);
  if (!lab) return;
  const title = savedLabs.getState().labs.find((entry) => entry.id === id)?.title ?? "";
  const before = saved.get(id);
  const entry = {
    id,
    manifest: lab.manifest,
    revision: 0,
    created: (lastCreated = Math.max(lastCreated + 1, Date.now())),
    ...before?.entry,
    title,
  };
  onItsWay = lab;
  const revision = await storeOf(id)
    .write(entry, before?.files ?? NO_FILES, lab.files)
    .finally(() => (onItsWay = null));
  if (revision === null) return read(id);
  markSaved({ ...before, entry: { ...entry, revision }, files: lab.files });
  if (unsaved.get(id) !== lab) return;
  unsaved.delete(id);
  dropJournal(id);
}

async function work(): Promise<void> {
  // A Map's iterator also visits what is added meanwhile.
  for (const [id, job] of due) {
    due.delete(id);
    const retry = () => plan(id, "write");
    await (job === "write" ? written(id, () => write(id), retry) : stored(() => read(id)));
  }
  working = null;
  savedLabs.setState({ isSaving: false });
}

function plan(id: string, job: "write" | "read"): Promise<void> {
  if (job === "write" || !due.has(id)) due.set(id, job);
  return (working ??= Promise.resolve().then(work));
}

/** Writes at once, with no delay in which a closed tab would lose a keystroke. Edits made meanwhile go in the next write. */
export function save(lab: OpenLab, title: string | null | undefined = titleOf(lab)): void {
  const { labs } = savedLabs.getState();
  const listed = labs.find(({ id }) => id === lab.id);
  const entry = { id: lab.id, title: title ?? listed?.title ?? lab.manifest };
  unsaved.set(lab.id, lab);
  savedLabs.setState({
    isSaving: true,
    labs: listed ? labs.map((other) => (other === listed ? entry : other)) : [...labs, entry],
  });
  // Labs that could not be saved before are tried again too.
  for (const id of unsaved.keys()) void plan(id, "write");
}

/** For a lab that may have changed elsewhere. */
export async function refresh(id: string): Promise<void> {
  await allSaved();
  await plan(id, "read");
}

export const allSaved = async (): Promise<void> => working ?? undefined;
