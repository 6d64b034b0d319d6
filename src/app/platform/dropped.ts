// Files and folders that are dropped on the page or picked, by name only: nothing is read until a lab refers to it.
import { LIMITS } from "../../core/base/limits";
import { fail } from "../../core/base/problem";
import type { PackedFile } from "../../core/exchange/unpack";
import { isPrivate } from "../../core/files/files";

export interface GivenFile {
  path: string;
  file: File;
}

export const picked = (files: FileList | null): GivenFile[] =>
  [...(files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

export const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

export const packed = (files: readonly GivenFile[]): PackedFile[] =>
  files.map(({ path, file }) => ({ path, size: file.size, read: () => bytesOf(file) }));

const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;
const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile;

async function collect(entry: FileSystemEntry, path: string, files: GivenFile[]): Promise<void> {
  if (files.length > LIMITS.files) fail({ code: "too-many-files", limit: LIMITS.files });
  if (isFile(entry)) files.push({ path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) });
  if (!isFolder(entry)) return;
  const reader = entry.createReader();
  // A reader gives a hundred entries at a time.
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let children = await next(); children.length > 0; children = await next()) {
    for (const child of children) {
      const below = `${path}/${child.name}`;
      if (!isPrivate(child.isDirectory ? `${below}/skills` : below)) await collect(child, below, files);
    }
  }
}

export async function dropped({ items, files: plain }: DataTransfer): Promise<GivenFile[]> {
  // The entries must be taken before the event ends.
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return picked(plain);
  const files: GivenFile[] = [];
  for (const entry of entries) await collect(entry, entry.name, files);
  return files;
}
