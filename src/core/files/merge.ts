import { freeName, hash } from "../base/text";
import type { Files } from "./files";

/** A file's new text, or null to delete it. `over` fingerprints the versions that it may replace. */
export interface Change {
  path: string;
  text: string | null;
  over: string[];
}

/** Both sides changed a file. The other side's version is at `path` (or it is deleted), and ours at `copy`. */
export interface Conflict {
  path: string;
  copy: string;
}

const fingerprint = (text: string | null | undefined): string => (typeof text === "string" ? hash(text) : "");

export const changedPaths = (before: Files, after: Files): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));

/** `bases` has more than one state while a write is on its way, since it may or may not arrive. */
export function changesFrom(bases: readonly Files[], after: Files): Change[] {
  return [...new Set(bases.flatMap((base) => changedPaths(base, after)))].map((path) => ({
    path,
    text: after.get(path) ?? null,
    over: bases.map((base) => fingerprint(base.get(path))),
  }));
}

export const fits = ({ text, over }: Change, present: string | undefined): boolean =>
  text === (present ?? null) || over.includes(fingerprint(present));

/** Lays our changes over files that someone else may have changed too. No text of either side is dropped. */
export function merge(
  theirs: Files,
  changes: readonly Change[],
  neighbours: readonly string[] = [],
): { files: Files; conflicts: Conflict[] } {
  const files = new Map(theirs);
  const conflicts: Conflict[] = [];
  for (const change of changes) {
    const { path, text } = change;
    if (fits(change, theirs.get(path))) {
      if (text === null) files.delete(path);
      else files.set(path, text);
    } else if (text !== null) {
      const copy = freeName(`${path}.conflict`, (taken) => files.has(taken) || neighbours.includes(taken));
      files.set(copy, text);
      conflicts.push({ path, copy });
    }
  }
  return { files, conflicts };
}
