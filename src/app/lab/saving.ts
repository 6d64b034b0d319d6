import type { Files } from "../../core/lab/files";
import type { LabEntry } from "../storage/database";
import { stored, useStorageFailure } from "../storage/health";
import { browserLabs } from "../storage/lab-store";
import { notify } from "../ui/notices";
import { currentWords } from "../words";
import { useLab, type OpenLab } from "./store";
import { viewOf } from "./view";

interface Saved {
  entry: LabEntry;
  files: Files;
}

const saved = new Map<string, Saved>();
/** Labs whose latest files are not in storage yet, or could not be put there. */
export const unsaved = new Map<string, OpenLab>();
let writing: Promise<void> | null = null;

export const newId = (): string => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

export function markSaved(lab: Saved): void {
  saved.set(lab.entry.id, lab);
}

export function forget(id: string): void {
  saved.delete(id);
  unsaved.delete(id);
}

/** Another tab has saved this lab meanwhile. Both keep their work: this tab's goes on as a lab of its own. */
function moveAside(id: string): void {
  const lab = { ...unsaved.get(id)!, id: newId() };
  forget(id);
  if (useLab.getState().open?.id === id) useLab.setState({ open: lab });
  save(lab);
  notify({ text: currentWords().labs.conflict });
}

async function write(lab: OpenLab, title: string): Promise<boolean> {
  const { id, manifest, files } = lab;
  const before = saved.get(id) ?? {
    entry: { id, manifest, title, revision: 0, created: Date.now() },
    files: new Map(),
  };
  const entry = { ...before.entry, title };
  const revision = await stored(() => browserLabs.write(entry, before.files, files));
  if (revision === undefined) return false;
  if (revision === null) moveAside(id);
  else markSaved({ entry: { ...entry, revision }, files });
  if (unsaved.get(id) === lab) unsaved.delete(id);
  useStorageFailure.setState(null, true);
  return true;
}

async function writeAll(): Promise<void> {
  for (let [lab] = unsaved.values(); lab; [lab] = unsaved.values()) {
    const { id } = lab;
    if (!(await write(lab, useLab.getState().labs.find((entry) => entry.id === id)?.title ?? ""))) break;
  }
  writing = null;
  useLab.setState({ isSaving: false });
}

/** Writes at once, with no delay in which a closed tab would lose a keystroke. Edits made meanwhile go in the next write. */
export function save(lab: OpenLab): void {
  const { labs } = useLab.getState();
  const listed = labs.find(({ id }) => id === lab.id);
  const entry = { id: lab.id, title: viewOf(lab).manifest?.title ?? listed?.title ?? lab.manifest };
  unsaved.set(lab.id, lab);
  useLab.setState({
    isSaving: true,
    labs: listed ? labs.map((other) => (other === listed ? entry : other)) : [...labs, entry],
  });
  writing ??= writeAll();
}

export const allSaved = async (): Promise<void> => writing ?? undefined;

addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});
