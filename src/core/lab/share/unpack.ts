// From a heap of files, in a zip or dropped on the page, to labs.
import { LIMITS } from "../../base/limits";
import { attempt, fail } from "../../base/problem";
import { findLabs, labSource, referencedFiles, type FoundLab } from "../discover";
import type { LabFiles } from "../edit";
import { decodeText } from "../encoding";
import { checkFileSize, checkLabSize, isPrivate, normalPath, within, type FileSource } from "../files";
import { parseManifest } from "../manifest";

export interface PackedFile {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

/** What a course's repository keeps for agents. No implied manifest names these, but a variant soon may. */
const FOR_AGENTS = /^(AGENTS\.md$|(\.[^/]+\/)?skills\/.*\.md$)/;
const NOT_TEXT =
  /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|gguf|safetensors|bin|exe|pyc|xlsx?|docx?|pptx?|od[stp]|mp[34]|db)$/i;

/** A lab with a fault can be opened and mended. One of a newer format cannot. */
export function checkFormat({ manifest, files }: LabFiles): void {
  const { problem } = attempt(() => parseManifest(manifest, files.get(manifest) ?? ""));
  if (problem?.code === "newer-version") fail(problem);
}

/** Runs `work`, which cannot wait, again and again, and between its runs reads the files that it asked for. */
function reader(packed: ReadonlyMap<string, PackedFile>): <T>(work: (source: FileSource) => T) => Promise<T> {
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
      for (const [path, file] of wanted) texts.set(path, decodeText(await file.read()));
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
  const reading = reader(packed);
  const found = await reading((source) => findLabs(source, source.list("")));
  if (found.length === 0) fail({ code: "no-lab" });
  const isAlone = whole && found.filter(({ impliedBy }) => impliedBy === null).length === 1;

  function labOf(source: FileSource, lab: FoundLab): LabFiles {
    const inner = within(source, lab.folder);
    const texts = referencedFiles(labSource(source, lab), lab.manifest).files;
    // A manifest that does not parse names nothing, and its files would be left behind.
    const takesAll = lab.impliedBy === null && (isAlone || isBroken(lab.manifest, texts.get(lab.manifest)));
    const extras = inner.list("").filter((path) => FOR_AGENTS.test(path) || (takesAll && !NOT_TEXT.test(path)));
    for (const path of extras) texts.set(path, inner.read(path) ?? "");
    return { manifest: lab.manifest, files: texts };
  }
  const labs = await reading((source) => found.map((lab) => labOf(source, lab)));
  labs.forEach(checkFormat);
  return labs;
}

const isBroken = (path: string, text: string | undefined): boolean =>
  text !== undefined && attempt(() => parseManifest(path, text)).problem !== undefined;
