// Changes made in another tab, or in the served folder by another program, show here as they come.
import { sameJson } from "../../../core/base/json";
import { browserLabs, otherTabs } from "../../platform/browser-labs";
import { served } from "../../platform/command";
import { folderListing, isInFolder } from "../../platform/folder-labs";
import { stored } from "../../platform/storage-health";
import { adoptConnections, connecting } from "../connections";
import { guideProgress } from "../guide-progress";
import { modelApprovals } from "../model-approvals";
import { refresh, save, savedLabs, unsaved } from "../saving";
import { serverRecords } from "../server-records";
import { currentSession, ownSession } from "./library";

const POLL_MS = 500;

/** Replaces one store's part of the list. The open lab and those not saved yet stay in it. */
function relist(fresh: { id: string; title: string }[], inFolder: boolean): void {
  const { labs } = savedLabs.getState();
  const others = labs.filter(({ id }) => isInFolder(id) !== inFolder);
  const held = labs.filter(
    ({ id }) =>
      isInFolder(id) === inFolder &&
      (unsaved.has(id) || id === currentSession().id) &&
      !fresh.some((each) => each.id === id),
  );
  const own = [...fresh.map(({ id, title }) => ({ id, title })), ...held];
  const next = inFolder ? [...own, ...others] : [...others, ...own];
  if (!sameJson(next, labs)) savedLabs.setState({ labs: next });
}

async function onOtherTab(id: string): Promise<void> {
  const labs = await stored(() => browserLabs.list());
  if (labs) relist(labs, false);
  if (currentSession().id === id) await refresh(id);
}

/** Asking, and not a stream, since a stream would hold one of the browser's six connections for each tab. */
async function followFolder(): Promise<never> {
  for (let seen: string | null = null; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const id = currentSession().id;
    const listing = await folderListing(id).catch(() => null);
    if (savedLabs.getState().isFollowing !== Boolean(listing)) savedLabs.setState({ isFollowing: Boolean(listing) });
    if (!savedLabs.getState().isSaving) for (const lab of unsaved.values()) if (isInFolder(lab.id)) save(lab);
    if (!listing) continue;
    relist(listing.labs, true);
    if (listing.stamp !== null && listing.stamp !== seen) await refresh(id);
    seen = listing.stamp;
  }
}

/** A page that the browser keeps for its Back button hears nothing meanwhile, and must not hold up another tab's job. */
function followAbsences(): void {
  addEventListener("pagehide", ({ persisted }) => persisted && ownSession().job.stop());
  addEventListener("pageshow", ({ persisted }) => {
    const { id, results, notebook } = ownSession();
    if (persisted) void Promise.all([onOtherTab(id), results.load(), notebook.load()]);
  });
}

/** Each of these is stored whole, so a tab that missed another's change would write over it. */
function followSettings({ key, newValue }: StorageEvent): void {
  for (const { persist } of [serverRecords, modelApprovals, guideProgress])
    if (key === persist.getOptions().name) void persist.rehydrate();
  if (key === connecting.persist.getOptions().name) adoptConnections(newValue);
}

export function followChanges(): void {
  followAbsences();
  addEventListener("storage", followSettings);
  otherTabs.addEventListener("message", ({ data }: MessageEvent<string>) => void onOtherTab(data));
  // Another tab may have written while this one was opening.
  void onOtherTab(currentSession().id);
  if (served?.folder) void followFolder();
}
