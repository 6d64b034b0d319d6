// Notes as a lab has them.
import { placed } from "../base/problem";
import { readFile, type FileSource } from "../files/files";
import type { Manifest } from "./manifest";

/** Name to text. The tools see only this map, so no name can lead outside the folder. */
export type Notes = Record<string, string>;

export const BUILTIN_NAMES = ["list_notes", "read_note", "search_notes"] as const;
export type BuiltinName = (typeof BUILTIN_NAMES)[number];

export const notePath = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);

export function readNotes(source: FileSource, manifest: Manifest): Notes {
  const folder = manifest.notes;
  if (folder === null) return {};
  const prefix = notePath(folder, "");
  return placed(
    () => manifest.placeOf("notes"),
    () => {
      const paths = source.list(folder).toSorted();
      return Object.fromEntries(paths.map((path) => [path.slice(prefix.length), readFile(source, path)]));
    },
  );
}
