// Which labs a folder holds, and which of its files each one refers to.
import { own, parseJson } from "../base/json";
import { attempt, type Problem } from "../base/problem";
import { CASES_EXTENSIONS } from "../cases/case-files";
import { isYaml } from "../files/document";
import { extensionOf, folderOf, joinPath, nameOf, readFile, within, type FileSource } from "../files/files";
import { CASES_FOLDER, courseManifest, stemOf } from "./course";
import { filesOf } from "./lab-files";
import { guideIn, parseManifest } from "./manifest";
import { casesView } from "./read-lab";
import { broughtFiles, serverFiles } from "./server-files";
import { skillFilesAmong } from "./skills";

export interface FoundLab {
  folder: string;
  manifest: string;
  /** For a lab of a course folder, whose manifest is only implied: its cases file. */
  impliedBy: string | null;
}

export const isManifest = (path: string): boolean => /\.lab\.ya?ml$/i.test(path);
export const isCourseCases = (path: string): boolean =>
  nameOf(folderOf(path)) === CASES_FOLDER && CASES_EXTENSIONS.includes(extensionOf(path)) && !isManifest(path);

const casesNamedBy = (source: FileSource, manifest: string): string | null | undefined =>
  attempt(() => parseManifest(manifest, readFile(source, manifest))).value?.cases;

/** A report, or a manifest under another name. */
export function isNotCases(source: FileSource, path: string): boolean {
  const text = isYaml(path) || extensionOf(path) === "json" ? (attempt(() => source.read(path)).value ?? "") : "";
  return /^(variants|prompts) *:/m.test(text) || own(parseJson(text), "variants") !== undefined;
}

/** The name under which a course lab's manifest is written. `triage.csv` beside `triage.jsonl` keeps its extension. */
export function impliedName(source: FileSource, cases: string): string {
  const [short, long] = [`${stemOf(cases)}.lab.yaml`, `${nameOf(cases)}.lab.yaml`];
  const named = casesNamedBy(source, short);
  if (named !== undefined) return named === cases ? short : long;
  const first = CASES_EXTENSIONS.map((extension) => `${CASES_FOLDER}/${stemOf(cases)}.${extension}`).find(
    (path) => path === cases || source.list(CASES_FOLDER).includes(path),
  );
  return first === cases ? short : long;
}

export function findLabs(source: FileSource, paths: readonly string[]): FoundLab[] {
  const written = paths.filter(isManifest).toSorted();
  const claimed = written.map((path) => joinPath(folderOf(path), casesNamedBy(source, path) ?? ""));
  const implied = paths
    .filter((path) => isCourseCases(path) && !claimed.includes(path) && !isNotCases(source, path))
    .toSorted()
    .flatMap((path) => {
      const [folder, cases] = [folderOf(folderOf(path)), `${CASES_FOLDER}/${nameOf(path)}`];
      const manifest = impliedName(within(source, folder), cases);
      return written.includes(joinPath(folder, manifest)) ? [] : [{ folder, manifest, impliedBy: cases }];
    });
  return [...written.map((path) => ({ folder: folderOf(path), manifest: nameOf(path), impliedBy: null })), ...implied];
}

/** The lab's own folder, with its manifest in it even if that is only implied. */
export function labSource(source: FileSource, { folder, manifest, impliedBy }: FoundLab): FileSource {
  const inner = within(source, folder);
  if (impliedBy === null) return inner;
  const text = courseManifest(inner, impliedBy);
  return { ...inner, read: (path) => (path === manifest ? text : inner.read(path)) };
}

/** Reads what the lab refers to and nothing else, as far as it can: a lab with a fault can still be opened and mended. */
export function referencedFiles(
  source: FileSource,
  manifestPath: string,
): { files: Map<string, string>; problems: Problem[] } {
  const files = new Map<string, string>();
  const problems: Problem[] = [];
  const tried = new Set<string>();
  function read(path: string): string | undefined {
    if (tried.has(path)) return files.get(path);
    tried.add(path);
    const { value, problem } = attempt(() => source.read(path));
    if (problem) problems.push(problem);
    if (value !== undefined) files.set(path, value);
    return value;
  }
  const list = (folder: string) => attempt(() => source.list(folder)).value ?? [];

  const text = read(manifestPath) ?? "";
  const manifest = attempt(() => parseManifest(manifestPath, text)).value;
  if (!manifest) return { files, problems };
  const { guide, notes, cases, marks, recording, log, servers, variants } = manifest;
  const paths = [
    ...(guide === null ? [] : [guide, guideIn(guide, "fr")]),
    ...[cases, marks, recording, log].filter((path) => path !== null),
    ...(notes === null ? [] : list(notes)),
    ...variants.flatMap((spec) => Object.values(spec.files)),
    ...variants.flatMap(({ skills }) => (skills === null ? [] : skillFilesAmong(list(skills)))),
    ...Object.entries(servers).flatMap(([name, config]) => [
      ...serverFiles(source, config),
      ...broughtFiles(source, name),
    ]),
  ];
  for (const path of paths) read(path);
  // Only now that the tools files are there can their scripts be named.
  for (const path of variants.flatMap((spec) => filesOf({ manifest: manifestPath, files }, spec))) read(path);

  // Histories and scripts are named by the cases. Few labs have any, and the cases may be many.
  if (/histor|script/i.test(text + (files.get(cases ?? "") ?? ""))) casesView({ read, list }, manifest);
  return { files, problems };
}
