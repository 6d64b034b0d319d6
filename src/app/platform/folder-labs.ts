// The labs of the folder that `etabli FOLDER` serves.
import type { FolderLab, FolderListing } from "../../core/exchange/served";
import { changesFrom, type Change } from "../../core/files/merge";
import { browserLabs, type LabStore } from "./browser-labs";
import { askServer, served } from "./command";

/** Browsers refuse more for a request that outlives its page. */
const MOST_KEPT_ALIVE = 15_000;

const about = (route: string, id: string) => `${route}?id=${encodeURIComponent(id)}`;

export const isInFolder = (id: string): boolean => Boolean(served?.folder && id.startsWith(served.folder.prefix));

export const folderListing = (openId = ""): Promise<FolderListing> => askServer(about("labs", openId));

export function sendChanges(id: string, changes: readonly Change[]): Promise<boolean> {
  const body = JSON.stringify(changes);
  return askServer(about("lab", id), { method: "POST", body, keepalive: body.length < MOST_KEPT_ALIVE });
}

/** The server compares each file with the version that a change builds on, so the revision is of no use here. */
export const folderLabs: LabStore = {
  list: async () => (served?.folder ? (await folderListing()).labs : []),

  async read(id) {
    const lab = await askServer<FolderLab | null>(about("lab", id));
    if (!lab) return undefined;
    const { manifest, files, ...rest } = lab;
    return { entry: { id, manifest, title: "", revision: 1, created: 0 }, files: new Map(files), ...rest };
  },

  write: async ({ id }, before, after) => ((await sendChanges(id, changesFrom([before], after))) ? 1 : null),
};

export const storeOf = (id: string): LabStore => (isInFolder(id) ? folderLabs : browserLabs);
