// Where paths lead, and how one is put for another in a text.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { LIMITS } from "../../core/base/limits";
import { attempt } from "../../core/base/problem";
import { literally } from "../../core/base/text";

export const statsOf = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false })).value;
export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;
export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder).sort()).value ?? [];
export const realOf = (path: string) => attempt(() => realpathSync.native(path)).value;
export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

/** Reading a FIFO would wait for ever. */
export const textOf = (path: string): string | undefined =>
  isFile(path) && statsOf(path)!.size <= LIMITS.fileBytes ? attempt(() => readFileSync(path, "utf8")).value : undefined;

/** The path, and then each folder above it. */
export const upFrom = (path: string): string[] => (dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))]);

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The lab's own name for a path that leads into it, even through a link. `lab` is a real path. */
export function placeIn(lab: string, path: string): string | undefined {
  if (isWithin(lab, path)) return path;
  const door = upFrom(path).findLast((each) => isWithin(lab, realOf(each) ?? each));
  return door && join(realOf(door)!, relative(door, path));
}

const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
const inAscii = (path: string): string =>
  inJson(path).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const SPELLINGS: ((path: string) => string)[] = [
  (path) => path,
  withSlashes,
  (path) => encodeURI(withSlashes(path)),
  inJson,
  // A result's text is often JSON itself. Python escapes accents in it, and PHP slashes.
  (path) => inJson(inJson(path)),
  inAscii,
  (path) => inJson(inAscii(path)),
  (path) => inJson(path).replaceAll("/", "\\/"),
];
/** Not the end of a longer path, nor the host of a URL. The letter of an escape such as `\n` is no part of a path. */
const STARTS = String.raw`(?:(?<![\p{L}\p{N}_.~-]|\w:/)|(?<=\\[nrt]))`;
const ENDS = String.raw`(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`;

/** Puts the second path of each pair for the first, as that was spelled. A random path needs no bounds to be known. */
export function pathSwap(pairs: readonly (readonly [string, string])[], isRandom = false): (text: string) => string {
  const spelled = pairs.flatMap(([from, to]) => SPELLINGS.map((spell) => [spell(from), spell(to)] as const));
  const swaps = new Map(spelled.toReversed());
  const any = [...swaps.keys()]
    .sort((a, b) => b.length - a.length)
    .map(literally)
    .join("|");
  const pattern = new RegExp(isRandom ? any : `(?=${any})${STARTS}(?:${any})${ENDS}`, "gu");
  return (text) => text.replace(pattern, (from) => swaps.get(from)!);
}
