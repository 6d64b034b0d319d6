// What a copy of a lab holds.
import { existsSync, lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { LIMITS } from "../../core/base/limits";
import { attempt } from "../../core/base/problem";
import { BASE64 } from "../../core/lab/server-files";
import { SCRATCH_PREFIX } from "./leftovers";
import { isWithin, namesIn, realOf, statsOf, textOf, upFrom, withSlashes } from "./paths";

export type Entry =
  | { kind: "folder"; mode: number }
  | { kind: "file"; from: string; stats: Stats }
  | { kind: "text"; text: string }
  /** A dependency is shared with the real lab. Any other link leads to a place in the copy. */
  | { kind: "dependency" | "link"; target: string };

/** By absolute path, each folder before what it holds. */
export type Tree = Map<string, Entry>;

export const FOLDER: Entry = { kind: "folder", mode: 0o700 };
const CACHE = /^(__pycache__|\.(mypy|ruff|pytest)_cache)$/;
const PACKAGES = /^(node_modules|site-packages|__pypackages__|\.pixi|\.tox|\.nox)$/;
/** What Node, uv and dotenv look for in the folders above a script. */
const FROM_ABOVE =
  "node_modules .venv venv package.json tsconfig.json pyproject.toml uv.toml uv.lock .python-version .env";

export const isDependency = (folder: string): boolean =>
  PACKAGES.test(basename(folder)) || ["pyvenv.cfg", "conda-meta"].some((name) => existsSync(join(folder, name)));

/** The binary file that `path` stands for, unless that is there. SQLite's log goes only with its own database. */
export function packedIn(path: string, isThere: (path: string) => boolean): string | undefined {
  const binary = path.slice(0, -BASE64.length);
  return path.endsWith(BASE64) && !isThere(binary) && !isThere(binary.replace(/-wal$/, "")) ? binary : undefined;
}

/** Undefined as soon as it is past the limits. `lab` is a real path. */
export function treeOf(lab: string): Tree | undefined {
  const tree: Tree = new Map();
  let bytes = 0;
  const isTooLarge = () => bytes > LIMITS.copyBytes || tree.size > LIMITS.copyFiles;

  function addLink(path: string, from: string, visiting: string[]): void {
    const target = realOf(from) ?? resolve(dirname(from), readlinkSync(from));
    if (isWithin(lab, target)) return void tree.set(path, { kind: "link", target });
    if (!statsOf(target) || visiting.some((folder) => isWithin(target, folder))) return;
    // What is outside comes as content, or it would be written through the link.
    add(path, target, visiting);
    add(`${path}-wal`, `${target}-wal`, visiting);
  }

  /** npm links a workspace's package into `node_modules`, which must then be linked one package at a time. */
  function addWorkspaces(path: string, from: string): boolean {
    const entries = (folder: string) =>
      attempt(() => readdirSync(join(from, folder), { withFileTypes: true })).value ?? [];
    const scopes = entries("").filter(({ name }) => name.startsWith("@"));
    const packages = ["", ...scopes.map(({ name }) => name)].flatMap((scope) =>
      entries(scope).flatMap((entry) =>
        entry.isFile() || scopes.some(({ name }) => name === entry.name)
          ? []
          : { entry, name: join(scope, entry.name) },
      ),
    );
    const ownIn = ({ entry, name }: (typeof packages)[number]) => {
      const target = entry.isSymbolicLink() && realOf(join(from, name));
      return target && isWithin(lab, target) && !isWithin(realOf(from)!, target) ? target : undefined;
    };
    if (!packages.some(ownIn)) return false;
    for (const { name } of [{ name: "" }, ...scopes]) tree.set(join(path, name), FOLDER);
    for (const each of packages) {
      const own = ownIn(each);
      tree.set(
        join(path, each.name),
        own ? { kind: "link", target: own } : { kind: "dependency", target: join(from, each.name) },
      );
    }
    return true;
  }

  function addFolder(path: string, from: string, mode: number, visiting: string[]): void {
    if (CACHE.test(basename(path)) || basename(path).startsWith(SCRATCH_PREFIX)) return;
    if (basename(path) === "node_modules" && addWorkspaces(path, from)) return;
    if (path !== lab && (PACKAGES.test(basename(path)) || isDependency(from)))
      return void tree.set(path, { kind: "dependency", target: from });
    tree.set(path, { kind: "folder", mode: (mode & 0o777) | 0o700 });
    // Git reads a history that it borrows, and writes new objects to its own folder.
    if (path.endsWith(join(sep, ".git", "objects"))) {
      tree.set(join(path, "info"), FOLDER);
      tree.set(join(path, "info", "alternates"), { kind: "text", text: `${withSlashes(from)}\n` });
    } else for (const name of namesIn(from)) add(path + sep + name, from + sep + name, [...visiting, from]);
  }

  function add(path: string, from: string, visiting: string[]): void {
    const stats = isTooLarge() ? undefined : attempt(() => lstatSync(from, { throwIfNoEntry: false })).value;
    if (stats?.isSymbolicLink()) addLink(path, from, visiting);
    if (stats?.isDirectory()) addFolder(path, from, stats.mode, visiting);
    // The `.git` of a worktree is a file, which leads to the real repository.
    if (!stats?.isFile() || (path.endsWith(`${sep}.git`) && !textOf(from)?.startsWith("gitdir: ."))) return;
    tree.set(path, { kind: "file", from, stats });
    bytes += stats.size;
  }

  for (const folder of upFrom(lab).slice(1).reverse()) {
    tree.set(folder, FOLDER);
    for (const path of FROM_ABOVE.split(" ").map((name) => join(folder, name)))
      if (!statsOf(path)?.isDirectory() || isDependency(path)) add(path, path, []);
  }
  add(lab, lab, []);
  return isTooLarge() ? undefined : tree;
}
