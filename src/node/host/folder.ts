import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { LIMITS } from "../../core/base/limits";
import { attempt, fail, ProblemError } from "../../core/base/problem";
import { errorText } from "../../core/base/text";
import { decodeText } from "../../core/files/decode";
import {
  checkFileSize,
  checkLabSize,
  encodeText,
  isPrivate,
  isWorkbook,
  joinPath,
  type FileSource,
} from "../../core/files/files";
import { Workbooks } from "./workbooks";

export const systemCode = (error: unknown): string =>
  error instanceof Error && "code" in error ? String(error.code) : errorText(error);

export const draftName = (name: string): string => `.${name}.etabli-${process.pid}`;

export function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}

/** Only a process that was killed outright in the middle of a save leaves one. */
function isAbandonedDraft(name: string): boolean {
  const pid = /^\..+\.etabli-(\d+)$/.exec(name)?.[1];
  return pid !== undefined && hasEnded(Number(pid));
}

function reading<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const detail = systemCode(error);
    return detail === "ENOENT" || detail === "ENOTDIR" ? undefined : fail({ code: "file-unreadable", path, detail });
  }
}

/** Where a path really leads, whether or not it exists yet. A link cannot lead outside the folder, nor to a hidden file. */
export function realPath(folder: string, path: string): string {
  const resolved = (each: string): string =>
    existsSync(each) || dirname(each) === each ? realpathSync(each) : join(resolved(dirname(each)), basename(each));
  const real = resolved(join(folder, path));
  const fromRoot = relative(realpathSync(folder), real);
  if (fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot)) fail({ code: "path-escapes", path });
  return isPrivate(fromRoot.replaceAll(sep, "/")) ? fail({ code: "path-private", path }) : real;
}

/** The paths of the files in a folder, `depth` folders down at most. Links to folders are not followed. */
export function listFiles(root: string, folder: string, depth = Infinity): string[] {
  const paths: string[] = [];
  function visit(parent: string, left: number): void {
    for (const entry of readdirSync(realPath(root, parent), { withFileTypes: true })) {
      const path = joinPath(parent, entry.name);
      if (isAbandonedDraft(entry.name)) attempt(() => rmSync(join(root, path)));
      if (isPrivate(path)) continue;
      if (!entry.isDirectory()) paths.push(path);
      // A folder that may not be read, such as a database's, holds no lab.
      else if (left > 0 && canRead(join(root, path))) visit(path, left - 1);
      if (paths.length > LIMITS.files) fail({ code: "too-many-files", limit: LIMITS.files });
    }
  }
  visit(folder, depth);
  return paths;
}

function canRead(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A lab's folder on disk, each file as it was when first read. Nothing outside it is read, through links either. */
export function folderSource(folder: string, workbooks = new Workbooks()): FileSource {
  const texts = new Map<string, string>();
  let totalBytes = 0;

  function read(path: string): string {
    const real = realPath(folder, path);
    const stats = statSync(real);
    if (!stats.isFile()) fail({ code: "file-unreadable", path, detail: "not a file" });
    checkFileSize(path, stats.size);
    checkLabSize((totalBytes += stats.size));
    const bytes = readFileSync(real);
    const text = isWorkbook(path) ? workbooks.text(path, bytes) : decodeText(bytes);
    texts.set(path, text);
    return text;
  }

  return {
    read: (path) => texts.get(path) ?? reading(path, () => read(path)),
    list: (path) => reading(path, () => listFiles(folder, path)) ?? fail({ code: "file-missing", path }),
  };
}

export const modeOf = (folder: string, path: string): number | undefined =>
  reading(path, () => statSync(realPath(folder, path)).mode);

export function isSameFile(folder: string, one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => reading(path, () => lstatSync(join(folder, path), { bigint: true })));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** A reader sees the old file or the new one, never a part. The permissions stay. `null` deletes. */
export function saveFile(folder: string, path: string, text: string | null, modeIfNew?: number): void {
  if (isWorkbook(path)) fail({ code: "workbook-kept", path });
  const real = realPath(folder, path);
  const draft = join(dirname(real), draftName(basename(real)));
  try {
    // Of a link, it is the link that goes.
    if (text === null) return rmSync(join(realPath(folder, dirname(path)), basename(path)), { force: true });
    const present = modeOf(folder, path);
    const mode = present ?? modeIfNew;
    // Renaming would replace a read-only file all the same.
    if (present) accessSync(real, constants.W_OK);
    mkdirSync(dirname(real), { recursive: true });
    writeFileSync(draft, encodeText(path, text), { flag: "wx", flush: true });
    if (mode) chmodSync(draft, mode);
    renameSync(draft, real);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    fail({ code: "file-unwritable", path, detail: systemCode(error) });
  }
}

/** Moves what is left in a folder, such as the pictures that the page never loads. It replaces nothing. */
export function moveLeftovers(root: string, from: string, to: string): void {
  for (const path of attempt(() => listFiles(root, from)).value ?? []) {
    const target = realPath(root, joinPath(to, path.slice(from.length + 1)));
    if (existsSync(target)) continue;
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(root, path), target);
  }
}
