// Opening, adding and deleting labs.
import { blankLab, withManifestValue, type LabFiles } from "../../core/lab/edit";
import { attempt } from "../../core/problem";
import { freeName } from "../../core/text";
import { prefer, usePreferences } from "../preferences";
import { database } from "../storage/database";
import { stored } from "../storage/health";
import { browserLabs, sweepResults } from "../storage/lab-store";
import { notify } from "../ui/notices";
import { currentWords } from "../words";
import { allSaved, forget, markSaved, newId, save, unsaved } from "./saving";
import { SHIPPED } from "./shipped";
import { onLabOpened, openLab, useLab, type OpenLab } from "./store";
import { viewOf } from "./view";

onLabOpened((lab) => prefer({ lab }));

function show(open: OpenLab): void {
  useLab.setState({ open, selected: null, question: null, changedForAll: [] });
}

export async function switchLab(id: string): Promise<void> {
  await allSaved();
  const inMemory = unsaved.get(id);
  if (inMemory) return show(inMemory);
  const found = await stored(() => browserLabs.read(id));
  if (!found) return useLab.setState(({ labs }) => ({ labs: labs.filter((entry) => entry.id !== id) }));
  markSaved(found);
  show({ id, manifest: found.entry.manifest, files: found.files });
}

function add(lab: OpenLab): void {
  save(lab);
  show(lab);
}

/** Adds a copy under a title that no other lab has. */
export function addLab(lab: LabFiles): void {
  const wanted = viewOf(lab).manifest?.title ?? lab.manifest;
  const title = freeName(wanted, (taken) => useLab.getState().labs.some((entry) => entry.title === taken), " ");
  add({ ...(attempt(() => withManifestValue(lab, ["title"], title)).value ?? lab), id: newId() });
}

export const addBlankLab = (): void => addLab(blankLab(currentWords().labs.untitled));

async function openAny(preferred: string | null): Promise<void> {
  const { labs } = useLab.getState();
  const entry = labs.find(({ id }) => id === preferred) ?? labs[0];
  if (entry) await switchLab(entry.id);
  if (!entry || useLab.getState().open?.id !== entry.id) addBlankLab();
}

export async function deleteLab(): Promise<void> {
  const lab = openLab();
  const title = useLab.getState().labs.find(({ id }) => id === lab.id)?.title ?? "";
  await allSaved();
  forget(lab.id);
  await stored(() => browserLabs.remove(lab.id));
  useLab.setState(({ labs }) => ({ labs: labs.filter(({ id }) => id !== lab.id) }));
  await openAny(null);
  notify({ text: currentWords().notices.deleted(title), undo: () => add(lab) });
}

export async function openLibrary(): Promise<void> {
  const labs = (await stored(() => browserLabs.list())) ?? [];
  const offered = (await stored(async () => (await database()).getAllKeys("offered"))) ?? [];
  useLab.setState({ labs });
  for (const [id, lab] of SHIPPED) {
    if (offered.includes(id) || labs.some((entry) => entry.id === id)) continue;
    save({ ...lab, id });
    await allSaved();
    if (!unsaved.has(id)) await stored(async () => (await database()).put("offered", true, id));
  }
  await openAny(usePreferences.getState().lab);
  await stored(sweepResults);
}
