// From a heap of files, in a zip or dropped on the page, to labs.
import { LIMITS } from "../base/limits";
import { attempt, fail, toProblem, type Problem } from "../base/problem";
import {
  checkFileSize,
  checkLabSize,
  folderOf,
  isPrivate,
  isTextFile,
  joinPath,
  nameOf,
  normalPath,
  within,
  type FileSource,
} from "../files/files";
import { findLabs, labSource, referencedFiles, type FoundLab } from "../lab/discover";
import type { LabFiles } from "../lab/lab-files";
import { parseManifest } from "../lab/manifest";
import { fileText, withoutWorkbooks } from "./file-text";
import { isPromptfooConfig, labFromPromptfoo } from "./promptfoo-config";

export interface PackedFile {
  path: string;
  size: number;
  read: () => Promise<Uint8Array>;
}

/** What a course's repository keeps for agents. No implied manifest names these, but a variant soon may. */
const FOR_AGENTS = /^(AGENTS\.md$|(\.[^/]+\/)?skills\/)/;
/** A lab with a fault can be opened and mended. One of a newer format cannot. */
export function checkFormat({ manifest, files }: LabFiles): void {
  const { problem } = attempt(() => parseManifest(manifest, files.get(manifest) ?? ""));
  if (problem?.code === "newer-version") fail(problem);
}

/** Runs `work`, which cannot wait, again and again, and between its runs reads the files that it asked for. */
function reader(
  packed: ReadonlyMap<string, PackedFile>,
  unreadable: Map<string, Problem>,
): <T>(work: (source: FileSource) => T) => Promise<T> {
  const texts = new Map<string, string>();
  const paths = [...packed.keys()];
  let total = 0;
  return async (work) => {
    for (;;) {
      const wanted = new Map<string, PackedFile>();
      const result = work({
        list: (folder) => paths.filter((path) => folder === "" || path.startsWith(`${folder}/`)),
        read(path) {
          if (packed.has(path) && !texts.has(path)) wanted.set(path, packed.get(path)!);
          return texts.get(path);
        },
      });
      if (wanted.size === 0) return result;
      for (const [path, { size }] of wanted) {
        checkFileSize(path, size);
        checkLabSize((total += size));
      }
      for (const [path, file] of wanted) {
        const noted = (error: unknown) => (unreadable.set(path, toProblem(error)), "");
        texts.set(path, await fileText(path, await file.read()).catch(noted));
      }
    }
  };
}

/** With `whole`, a lone manifest's lab takes the text files that it does not refer to as well. */
export async function unpackLabs(files: readonly PackedFile[], whole: boolean): Promise<LabFiles[]> {
  const packed = new Map<string, PackedFile>();
  for (const file of files) {
    const path = normalPath(file.path);
    if (!isPrivate(path)) packed.set(path, file);
  }
  if (packed.size > LIMITS.files) fail({ code: "too-many-files", limit: LIMITS.files });
  const unreadable = new Map<string, Problem>();
  const reading = reader(packed, unreadable);
  const found = await reading((source) => findLabs(source, source.list("")));
  const configs = [...packed.keys()].filter(isPromptfooConfig);
  if (found.length === 0 && configs.length === 0) fail({ code: "no-lab" });
  if (found.length === 0) {
    const made = await reading((source) =>
      configs.map((path) => attempt(() => labFromPromptfoo(within(source, folderOf(path)), nameOf(path)))),
    );
    for (const problem of unreadable.values()) fail(problem);
    return made.map(({ value, problem }) => (problem ? fail(problem) : value));
  }
  const isAlone = whole && found.filter(({ impliedBy }) => impliedBy === null).length === 1;

  function labOf(source: FileSource, lab: FoundLab): LabFiles {
    const inner = within(source, lab.folder);
    const texts = referencedFiles(labSource(source, lab), lab.manifest).files;
    // A manifest that does not parse names nothing, and its files would be left behind.
    const takesAll = lab.impliedBy === null && (isAlone || isBroken(lab.manifest, texts.get(lab.manifest)));
    const extras = inner.list("").filter((path) => (takesAll || FOR_AGENTS.test(path)) && isTextFile(path));
    for (const path of extras) texts.set(path, inner.read(path) ?? "");
    return { manifest: lab.manifest, files: texts };
  }
  const all = await reading((source) => found.map((lab) => labOf(source, lab)));
  // A workbook that only lies among the cases files may hold something else, and must not keep the real labs out.
  const idle = found.map(({ folder, impliedBy }) => impliedBy !== null && unreadable.has(joinPath(folder, impliedBy)));
  const labs = all.filter((_, index) => !idle[index]);
  for (const problem of unreadable.values())
    if (labs.length === 0 || idle.filter(Boolean).length < unreadable.size) fail(problem);
  labs.forEach(checkFormat);
  return labs.map(withoutWorkbooks);
}

const isBroken = (path: string, text: string | undefined): boolean =>
  text !== undefined && attempt(() => parseManifest(path, text)).problem !== undefined;
