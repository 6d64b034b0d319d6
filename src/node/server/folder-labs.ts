// The labs of a folder that is edited in place.
import { readdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, fail } from "../../core/base/problem";
import { hash } from "../../core/base/text";
import { IN_FOLDER, type FolderLab, type FolderListing } from "../../core/exchange/served";
import {
  checkFileSize,
  folderOf,
  isPrivate,
  joinPath,
  labPath,
  nameOf,
  readFile,
  within,
  type FileSource,
} from "../../core/files/files";
import { fits, type Change } from "../../core/files/merge";
import { courseManifest } from "../../core/lab/course";
import {
  findLabs,
  isCourseCases,
  isManifest,
  labSource,
  referencedFiles,
  type FoundLab,
} from "../../core/lab/discover";
import { parseManifest } from "../../core/lab/manifest";
import { isSkillFile } from "../../core/lab/skills";
import { folderSource, isSameFile, listFiles, modeOf, moveLeftovers, saveFile } from "../host/folder";
import { Workbooks } from "../host/workbooks";

/** How many folders down labs are looked for. */
const DEPTH = 2;

/** What is remembered of a lab that the page has opened. */
interface Visit {
  /** What was asked for, found or not. A change to any of it changes the lab. */
  paths: Set<string>;
  folders: Set<string>;
  /** These are in the lab, though nothing may refer to them: what the page wrote, and what a half-typed manifest named. */
  written: Set<string>;
  named: string[];
  /** What a write that failed half way did write, which the page takes for unwritten. */
  unconfirmed: Map<string, string>;
  /** So that a file which is renamed, or brought back, keeps its permissions. */
  deleted: { text: string | undefined; mode: number | undefined }[];
  /** The page's own spelling of a manifest that is only implied. */
  unwritten?: string;
  /** The cases file of a course lab whose manifest was written here, and can go again if it is no longer needed. */
  writtenFor?: string;
}

function meaningOf(path: string, text: string): string | undefined {
  const manifest = attempt(() => parseManifest(path, text)).value;
  return manifest && JSON.stringify({ ...manifest, checks: manifest.checks.value, compare: [...manifest.compare] });
}

function isImplied(source: FileSource, path: string, cases: string, text: string): boolean {
  const implied = courseManifest(source, cases);
  // Comments and `x-` keys mean nothing to us, but someone wrote them.
  const remarks = (yaml: string) => yaml.match(/#|\bx-/g)?.length;
  const meaning = meaningOf(path, text);
  return meaning !== undefined && meaning === meaningOf(path, implied) && remarks(text) === remarks(implied);
}

const withoutName = (skill: string): string => skill.replace(/^name:.*$/m, "");

export class FolderLabs {
  readonly root: string;
  readonly prefix: string;
  private readonly visits = new Map<string, Visit>();
  private readonly workbooks = new Workbooks();
  private found: { stamp: string; labs: (FoundLab & FolderListing["labs"][number])[] } | undefined;

  constructor(folder: string) {
    this.root = realpathSync(folder);
    this.prefix = `${IN_FOLDER}${hash(this.root)}:`;
  }

  private stampOf(paths: Iterable<string>): string {
    const stamps = [...paths].map((path) => {
      const stats = attempt(() => statSync(join(this.root, path), { throwIfNoEntry: false })).value;
      return [path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs];
    });
    return hash(JSON.stringify(stamps));
  }

  labs() {
    const paths = listFiles(this.root, "", DEPTH);
    const stamp = this.stampOf(paths.filter(isManifest)) + paths.filter(isCourseCases).join("\0");
    if (this.found?.stamp === stamp) return this.found.labs;
    const source = folderSource(this.root);
    const labs = findLabs(source, paths).map((lab) => {
      const path = joinPath(lab.folder, lab.manifest);
      const title = attempt(() => parseManifest(lab.manifest, readFile(labSource(source, lab), lab.manifest)).title);
      return { ...lab, id: this.prefix + path, title: title.value ?? path };
    });
    this.found = { stamp, labs };
    return labs;
  }

  folderOf(id: string): string {
    return join(this.root, (this.labs().find((lab) => lab.id === id) ?? fail({ code: "no-lab" })).folder);
  }

  private visit(id: string): Visit {
    if (!this.visits.has(id))
      this.visits.set(id, {
        paths: new Set(),
        folders: new Set(),
        written: new Set(),
        named: [],
        unconfirmed: new Map(),
        deleted: [],
      });
    return this.visits.get(id)!;
  }

  private labStamp({ folder, id }: FoundLab & { id: string }): string {
    const { paths, folders } = this.visit(id);
    const listed = [...folders].map((each) => attempt(() => listFiles(this.root, joinPath(folder, each))).value);
    return this.stampOf([...paths].map((path) => joinPath(folder, path))) + hash(JSON.stringify(listed));
  }

  list(openId: string | null): FolderListing {
    const labs = this.labs();
    const open = labs.find(({ id }) => id === openId);
    const names = readdirSync(this.root).flatMap((name) => (isPrivate(name) ? [] : [name.toLowerCase()]));
    return { labs: labs.map(({ id, title }) => ({ id, title })), names, stamp: open ? this.labStamp(open) : null };
  }

  private sourceOf(lab: FoundLab, visit: Visit): FileSource {
    const disk = within(folderSource(this.root, this.workbooks), lab.folder);
    const noting: FileSource = {
      read: (path) => visit.paths.add(path) && disk.read(path),
      list: (folder) => visit.folders.add(folder) && disk.list(folder),
    };
    visit.paths.add(lab.manifest);
    const { manifest, impliedBy } = lab;
    const text = visit.unwritten;
    if (impliedBy === null || text === undefined || !isImplied(noting, manifest, impliedBy, text))
      return labSource(noting, { ...lab, folder: "" });
    return { ...noting, read: (path) => (path === manifest ? text : noting.read(path)) };
  }

  read(id: string): Promise<FolderLab | null> {
    return this.workbooks.whenRead(() => this.labOf(id));
  }

  private labOf(id: string): FolderLab | null {
    const lab = this.labs().find((each) => each.id === id);
    if (!lab) return null;
    const visit = this.visit(id);
    visit.paths.clear();
    visit.folders.clear();
    const source = this.sourceOf(lab, visit);
    const { files, problems } = referencedFiles(source, lab.manifest);
    if (meaningOf(lab.manifest, files.get(lab.manifest) ?? "") !== undefined) visit.named = [...files.keys()];
    for (const path of [...visit.named, ...visit.written]) {
      const text = attempt(() => source.read(path)).value;
      if (text !== undefined) files.set(path, text);
    }
    const around = attempt(() => listFiles(join(this.root, lab.folder), "", DEPTH)).value ?? [];
    const neighbours = around.filter((path) => !files.has(path));
    return { manifest: lab.manifest, files: [...files], isImplied: lab.impliedBy !== null, neighbours, problems };
  }

  private isUsedElsewhere(id: string, path: string): boolean {
    const source = folderSource(this.root, this.workbooks);
    return this.labs().some(
      (other) =>
        other.id !== id &&
        [...referencedFiles(labSource(source, other), other.manifest).files.keys()].some(
          (each) => joinPath(other.folder, each) === path,
        ),
    );
  }

  private saveManifest({ folder, manifest, impliedBy }: FoundLab, visit: Visit, text: string): void {
    const path = joinPath(folder, manifest);
    const cases = impliedBy ?? visit.writtenFor;
    const isNeeded = cases === undefined || !isImplied(within(folderSource(this.root), folder), manifest, cases, text);
    if (isNeeded || impliedBy === null) saveFile(this.root, path, isNeeded ? text : null);
    visit.unwritten = isNeeded ? undefined : text;
    visit.writtenFor = cases;
  }

  /** Gives false, and writes nothing, if one of the files is not as the page last saw it. An unknown id makes a lab. */
  async write(id: string, changes: readonly Change[]): Promise<boolean> {
    const own = id.startsWith(this.prefix) ? labPath(id.slice(this.prefix.length)) : "";
    if (!isManifest(own)) fail({ code: "no-lab" });
    const lab = this.labs().find((each) => each.id === id) ?? {
      folder: folderOf(own),
      manifest: nameOf(own),
      impliedBy: null,
    };
    const visit = this.visit(id);
    const source = this.sourceOf(lab, visit);
    for (const { path, text } of changes) {
      if (labPath(path) !== path) fail({ code: "path-escapes", path });
      checkFileSize(path, Buffer.byteLength(text ?? ""));
    }
    const isCurrent = (change: Change, present: string | undefined) =>
      fits(change, present) || (present !== undefined && visit.unconfirmed.get(change.path) === present);
    for (const { path } of changes) if (path !== lab.manifest) visit.written.add(path);
    if (!changes.every((change) => isCurrent(change, source.read(change.path)))) return false;

    const manifest = changes.find(({ path }) => path === lab.manifest);
    const at = (path: string) => joinPath(lab.folder, path);
    const writes = changes.flatMap(({ path, text }) =>
      path === lab.manifest || text === null ? [] : [{ path, text }],
    );
    const deletions = changes.flatMap(({ path, text }) => (path !== lab.manifest && text === null ? [path] : []));
    const movedSkills = deletions.filter(isSkillFile).flatMap((from) => {
      const isSameSkill = ({ path, text }: { path: string; text: string }) =>
        isSkillFile(path) && withoutName(text) === withoutName(source.read(from) ?? "");
      return writes.filter(isSameSkill).map(({ path }) => ({ from: at(from), to: at(path) }));
    });
    const leaving = deletions.map((path) => ({ text: source.read(path), mode: modeOf(this.root, at(path)) }));
    if (leaving.length > 0) visit.deleted = leaving;
    // New files first and deletions after them, so that a failure on the way loses nothing.
    for (const { path, text } of writes) {
      saveFile(this.root, at(path), text, visit.deleted.find((old) => old.text === text)?.mode);
      visit.unconfirmed.set(path, text);
    }
    for (const path of deletions) {
      const successor = writes.find((other) => isSameFile(this.root, at(path), at(other.path)));
      visit.written.delete(path);
      // Where letter case is ignored, a file's old name and its new one may be one file.
      if (successor) renameSync(join(this.root, at(path)), join(this.root, at(successor.path)));
      else if (!(await this.workbooks.whenRead(() => this.isUsedElsewhere(id, at(path)))))
        saveFile(this.root, at(path), null);
    }
    for (const { from, to } of movedSkills) {
      // A skill that is still there, or one inside it, is in use, and so are its files.
      const isLeft = folderOf(from) !== lab.folder && !listFiles(this.root, folderOf(from)).some(isSkillFile);
      if (isLeft) moveLeftovers(this.root, folderOf(from), folderOf(to));
    }
    if (typeof manifest?.text === "string") this.saveManifest(lab, visit, manifest.text);
    visit.unconfirmed.clear();
    return true;
  }
}
