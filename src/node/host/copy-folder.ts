// A temporary folder that is made to hold a tree. A spent one is used again, since a small file is slow to make.
import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join, sep } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { attempt, fail } from "../../core/base/problem";
import { encodeText } from "../../core/files/files";
import { systemCode } from "./folder";
import { packedIn, type Entry, type Tree } from "./lab-tree";
import { hold, IS_WINDOWS, scratchFolder, WHOLLY } from "./leftovers";
import { pathSwap } from "./paths";

const SMALL_BYTES = 256 * 1024;
const SPARE_MS = 5000;
const TURN_MS = 10;

/** Changes whenever the file does. One that was just written could change again within a tick of its disk's clock. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: fs.Stats, isSettled = false): string {
  const isFresh = !isSettled && Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? 2000 : 20);
  return `${ino} ${size} ${mtimeMs} ${isFresh ? Math.random() : ctimeMs}`;
}

const spares = new Map<CopyFolder, NodeJS.Timeout>();

export class CopyFolder {
  /** Holds the tree, and beside it what is worth keeping from one run to the next. */
  readonly home = fs.mkdtempSync(scratchFolder() + sep);
  /** Stands for the root of the disk, so that the lab keeps its name and what is above it. */
  readonly root = join(this.home, "root");
  /** The lab's path, and then the others that it is known by. */
  readonly names: readonly [string, ...string[]];
  readonly inward: (text: string) => string;
  private readonly letGo = hold(this.home);
  private readonly made = new Map<string, { source: string; stamp: string }>();

  private constructor(names: CopyFolder["names"]) {
    this.names = names;
    this.inward = pathSwap(names.map((name) => [name, this.pathOf(names[0])]));
  }

  static async holding(tree: Tree, names: CopyFolder["names"]): Promise<CopyFolder> {
    const spare = [...spares.keys()].find((each) => each.names.join() === names.join());
    clearTimeout(spare && spares.get(spare));
    if (spare) spares.delete(spare);
    let folder = spare;
    try {
      folder ??= new CopyFolder(names);
      await folder.restore(tree);
      return folder;
    } catch (error) {
      await folder?.discard();
      return spare ? CopyFolder.holding(tree, names) : fail({ code: "copy-failed", detail: systemCode(error) });
    }
  }

  pathOf(path: string): string {
    return this.root + (IS_WINDOWS ? sep + path.replace(/:|^\\\\/, "") : path);
  }

  release(): void {
    spares.set(this, setTimeout(() => void this.discard(), SPARE_MS).unref());
  }

  private async discard(): Promise<void> {
    spares.delete(this);
    await rm(this.home, WHOLLY).catch(() => undefined);
    this.letGo();
  }

  async restore(tree: Tree): Promise<void> {
    const isThere = (path: string) => tree.has(path);
    let turnEnds = performance.now() + TURN_MS;
    for (const [path, entry] of tree) {
      if (entry.kind === "folder") await this.restoreFolder(path, entry.mode, isThere);
      else {
        const binary = packedIn(path, isThere);
        await this.restoreFile(path, entry, false);
        if (binary) await this.restoreFile(binary, entry, true);
      }
      if (performance.now() > turnEnds) turnEnds = (await nextTurn(TURN_MS)) + performance.now();
    }
  }

  private async restoreFolder(path: string, mode: number, isThere: (path: string) => boolean): Promise<void> {
    const to = this.pathOf(path).replace(/[/\\]$/, "");
    // A server may have put a link in its place, which must not be followed.
    if (!fs.lstatSync(to, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(to, { force: true });
    fs.mkdirSync(to, { recursive: true });
    fs.chmodSync(to, mode);
    for (const name of fs.readdirSync(to)) if (!isThere(join(path, name))) await rm(join(to, name), WHOLLY);
  }

  private async restoreFile(path: string, entry: Exclude<Entry, { kind: "folder" }>, isPacked: boolean): Promise<void> {
    const [to, made] = [this.pathOf(path), this.made.get(path)];
    const source = entry.kind === "file" ? stampOf(entry.stats) : entry.kind === "text" ? entry.text : entry.target;
    const present = fs.lstatSync(to, { throwIfNoEntry: false });
    if (present && made?.source === source && made.stamp === stampOf(present, true)) return;
    if (present) await rm(to, WHOLLY);
    if (entry.kind === "text")
      fs.writeFileSync(to, isPacked ? Buffer.from(source, "base64") : encodeText(path, source));
    else if (entry.kind !== "file")
      fs.symlinkSync(entry.kind === "link" ? this.pathOf(source) : source, to, "junction");
    else if (attempt(() => fs.accessSync(entry.from, fs.constants.R_OK)).problem) return;
    else await this.copy(entry, to, isPacked);
    // With an old date, any write by the server shows, however soon it comes.
    const date = entry.kind === "file" ? entry.stats.mtime : new Date("2020-01-01");
    fs.lutimesSync(to, date, date);
    this.made.set(path, { source, stamp: stampOf(fs.lstatSync(to), true) });
  }

  private async copy({ from, stats }: Extract<Entry, { kind: "file" }>, to: string, isPacked: boolean): Promise<void> {
    if (isPacked) return fs.writeFileSync(to, fs.readFileSync(from, "utf8"), "base64");
    if (stats.size > SMALL_BYTES) return copyFile(from, to, fs.constants.COPYFILE_FICLONE);
    const bytes = fs.readFileSync(from);
    fs.writeFileSync(to, isUtf8(bytes) && !bytes.includes(0) ? this.inward(bytes.toString()) : bytes);
    fs.chmodSync(to, stats.mode & 0o777);
  }
}
