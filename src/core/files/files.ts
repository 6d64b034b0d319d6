import { inMegabytes, LIMITS } from "../base/limits";
import { isLitter } from "../base/litter";
import { fail } from "../base/problem";

/** A lab as it is stored: path to text. */
export type Files = ReadonlyMap<string, string>;

/** Reads on demand, so that a folder on disk gives up only what a lab refers to. */
export interface FileSource {
  read(path: string): string | undefined;
  /** The paths of the files in a folder, at any depth. */
  list(folder: string): string[];
}

export function sourceOf(files: Files): FileSource {
  return {
    read: (path) => files.get(path),
    list: (folder) => [...files.keys()].filter((path) => folder === "" || path.startsWith(`${folder}/`)),
  };
}

/** The one spelling of a path inside the lab's folder. */
export function normalPath(path: string): string {
  if (/^([/\\]|[a-z]:)/i.test(path)) fail({ code: "path-escapes", path });
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.pop() === undefined) fail({ code: "path-escapes", path });
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

/** Hidden files hold keys and history. The one exception is where agents keep skills, such as `.agents/skills/`. */
export const isPrivate = (path: string): boolean =>
  path
    .split("/")
    .some(
      (part, index, parts) =>
        /^(node_modules|site-packages|__pycache__|__macosx|\.git)$/i.test(part) ||
        isLitter(part) ||
        (part.startsWith(".") && parts[index + 1] !== "skills"),
    );

/** A path that a lab may hold. */
export function labPath(written: string): string {
  const path = normalPath(written);
  return isPrivate(path) ? fail({ code: "path-private", path }) : path;
}

export const joinPath = (folder: string, path: string): string => [folder, path].filter(Boolean).join("/");
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** A folder of the source, as a source of its own. */
export function within(source: FileSource, folder: string): FileSource {
  const prefix = folder === "" ? 0 : folder.length + 1;
  return {
    read: (path) => source.read(joinPath(folder, path)),
    list: (inner) => source.list(joinPath(folder, inner)).map((path) => path.slice(prefix)),
  };
}

export function checkFileSize(path: string, size: number): void {
  if (size > LIMITS.fileBytes) fail({ code: "file-too-large", path, megabytes: inMegabytes(LIMITS.fileBytes) });
}

function byteLength(text: string): number {
  let bytes = text.length;
  for (const [wide] of text.matchAll(/[^\p{ASCII}]+/gu)) bytes += new TextEncoder().encode(wide).length - wide.length;
  return bytes;
}

export function checkLabSize(bytes: number): void {
  if (bytes > LIMITS.labBytes) fail({ code: "lab-too-large", megabytes: inMegabytes(LIMITS.labBytes) });
}

export function checkSizes(files: Files): void {
  // A code unit takes three bytes at most, so an ordinary lab needs no counting.
  if ([...files.values()].reduce((units, text) => units + text.length, 0) * 3 <= LIMITS.fileBytes) return;
  let total = 0;
  for (const [path, text] of files) {
    const bytes = byteLength(text);
    checkFileSize(path, bytes);
    checkLabSize((total += bytes));
  }
}

export function readFile(source: FileSource, path: string): string {
  const text = source.read(path) ?? fail({ code: "file-missing", path });
  checkFileSize(path, text.length);
  return text;
}

export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

export const isWorkbook = (path: string): boolean => extensionOf(path) === "xlsx";

/** UTF-8. A table gets a byte-order mark, without which Excel reads it as Windows-1252. */
export const encodeText = (path: string, text: string): Uint8Array =>
  new TextEncoder().encode(["csv", "tsv"].includes(extensionOf(path)) ? `\ufeff${text}` : text);

const NOT_TEXT =
  /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|gguf|safetensors|bin|exe|pyc|xlsx?|docx?|pptx?|od[stp]|mp[34]|db|[ot]tf|woff2?)$/i;

export const isTextFile = (path: string): boolean => !NOT_TEXT.test(path);
