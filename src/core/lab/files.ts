import { inMegabytes, LIMITS } from "../limits";
import { fail } from "../problem";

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

export function checkFileSize(path: string, size: number): void {
  if (size > LIMITS.fileBytes) fail({ code: "file-too-large", path, megabytes: inMegabytes(LIMITS.fileBytes) });
}

export function readFile(source: FileSource, path: string): string {
  const text = source.read(path) ?? fail({ code: "file-missing", path });
  checkFileSize(path, text.length);
  return text;
}

export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

/** Editors on Windows save UTF-16, or Windows-1252 as "ANSI". A byte-order mark is not part of the text. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Streaming, because Node 20's one-shot path decodes this encoding as Latin-1.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}
