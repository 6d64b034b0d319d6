// From the files that a class sent to its hand-ins. One that cannot be read keeps its place, with the reason.
import { LIMITS } from "../base/limits";
import { attempt, fail, toProblem, type Attempt } from "../base/problem";
import { checkFileSize, checkLabSize, extensionOf, folderOf, isTextFile, nameOf } from "../files/files";
import { isManifest } from "../lab/discover";
import type { LabFiles } from "../lab/lab-files";
import { fileText } from "./file-text";
import { coverOf, learnerNameOn, readHandIn, type HandIn } from "./hand-in";
import { hasLab, labFromLink } from "./link";
import { unpackLabs, type PackedFile } from "./unpack";
import { labsFromZip } from "./zip";

/** `name` is the learner's, or the file's where that cannot be read. `replaces` are the learner's earlier files. */
export type Received = { file: string; name: string; replaces?: string[] } & Attempt<HandIn>;

export interface HandInFile {
  file: string;
  open: () => Promise<LabFiles[]>;
}

export const isZip = (path: string): boolean => extensionOf(path) === "zip";

async function labsInFile({ path, size, read }: PackedFile): Promise<LabFiles[]> {
  if (isZip(path)) {
    checkLabSize(size / 2);
    return labsFromZip(new Blob([new Uint8Array(await read())]));
  }
  if (!isTextFile(path)) return [];
  checkFileSize(path, size);
  const text = await fileText(path, await read());
  // Mail programs break a long link over lines.
  const link = /^\s*https?:/.test(text) ? text.replace(/\s/g, "") : text;
  return hasLab(link) ? [await labFromLink(link)] : [];
}

/** A folder that has a manifest is one parcel, and so is each file outside those folders. */
export function parcelsAmong(files: readonly PackedFile[]): HandInFile[] {
  const folders = [...new Set(files.filter(({ path }) => isManifest(path)).map(({ path }) => folderOf(path)))];
  const isIn = (folder: string, path: string) => folder === "" || path.startsWith(`${folder}/`);
  const ofFolder = (folder: string): HandInFile => ({
    file: folder || files.find(({ path }) => isManifest(path) && folderOf(path) === "")!.path,
    open: () =>
      unpackLabs(
        files
          .filter(({ path }) => isIn(folder, path))
          .map((file) => ({ ...file, path: file.path.slice(folder === "" ? 0 : folder.length + 1) })),
        false,
      ),
  });
  const loose = files.filter(({ path }) => isZip(path) || !folders.some((folder) => isIn(folder, path)));
  // `ana (1).zip` was saved after `ana.zip`.
  const stem = ({ file }: HandInFile) => file.replace(/\.\w+$/, "");
  return [
    ...folders.map(ofFolder),
    ...loose.map((file) => ({ file: file.path, open: () => labsInFile(file) })),
  ].toSorted((a, b) => stem(a).localeCompare(stem(b), "en", { numeric: true }));
}

async function receiveOne({ file, open }: HandInFile): Promise<Received> {
  let name = nameOf(file);
  try {
    const labs = await open();
    const [lab, ...others] = labs.length > 1 ? labs.filter((each) => attempt(() => coverOf(each)).value?.isSet) : labs;
    if (others.length > 0) fail({ code: "several-hand-ins" });
    if (!lab) fail({ code: "not-a-hand-in" });
    name = attempt(() => learnerNameOn(coverOf(lab))).value ?? name;
    return { file, name, value: readHandIn(lab) };
  } catch (error) {
    return { file, name, problem: toProblem(error) };
  }
}

export function checkClassSize(count: number): void {
  if (count > LIMITS.handIns) fail({ code: "too-many-hand-ins", limit: LIMITS.handIns });
}

export async function receive(parcels: readonly HandInFile[]): Promise<Received[]> {
  checkClassSize(parcels.length);
  const all: Received[] = [];
  for (const parcel of parcels) all.push(await receiveOne(parcel));
  return all;
}
