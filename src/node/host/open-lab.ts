import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt, fail, ProblemError, type Problem } from "../../core/base/problem";
import { isPromptfooConfig, labFromPromptfoo } from "../../core/exchange/promptfoo-config";
import { isYaml } from "../../core/files/document";
import { readFile, sourceOf, type FileSource } from "../../core/files/files";
import { CASES_FOLDER } from "../../core/lab/course";
import {
  impliedName,
  isCourseCases,
  isManifest,
  isNotCases,
  labSource,
  referencedFiles,
} from "../../core/lab/discover";
import { parseManifest, type Manifest, type VariantSpec } from "../../core/lab/manifest";
import { folderSource } from "./folder";
import { EXIT, ExitError } from "./terminal";
import { Workbooks } from "./workbooks";

export interface LabOnDisk {
  folder: string;
  source: FileSource;
  manifest: string;
  /** The problem with its file named from where the user is, so that an editor can open it. */
  fromHere: (problem: Problem) => Problem;
}

function manifestAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new ExitError(EXIT.usage, `There is no file ${path}.`);
  if (stats.isFile() && isYaml(path)) return path;
  if (stats.isFile())
    throw new ExitError(
      EXIT.usage,
      `${path} is no lab. Give a NAME.lab.yaml, or a cases file in a folder named ${CASES_FOLDER}.`,
    );
  const names = readdirSync(path);
  const [only, ...others] = names.filter(names.some(isManifest) ? isManifest : isPromptfooConfig);
  if (only && others.length === 0) return join(path, only);
  throw new ExitError(
    EXIT.usage,
    only ? `${path} holds several labs. Name one: ${[only, ...others].join(", ")}.` : `${path} holds no NAME.lab.yaml.`,
  );
}

/** Until a setting has needed a manifest, that exists only in memory. */
function courseLab(path: string, workbooks: Workbooks): LabOnDisk | null {
  const impliedBy = `${basename(dirname(resolve(path)))}/${basename(path)}`;
  if (!isCourseCases(impliedBy) || !existsSync(path)) return null;
  const { folder, source, fromHere } = labIn(join(dirname(path), ".."), "", workbooks);
  if (isYaml(path) && isNotCases(source, impliedBy)) return null;
  const manifest = impliedName(source, impliedBy);
  const isWritten = source.read(manifest) !== undefined;
  return {
    folder,
    source: isWritten ? source : labSource(source, { folder: "", manifest, impliedBy }),
    manifest,
    fromHere,
  };
}

/** It is made in memory, and its files are named as the page would name them. */
function promptfooLab(path: string, workbooks: Workbooks): LabOnDisk {
  const { folder, source, fromHere } = labIn(dirname(path), "", workbooks);
  const { value, problem } = attempt(() => labFromPromptfoo(source, basename(path)));
  if (problem) return fail(fromHere(problem));
  const asMade = (each: Problem) =>
    each.at ? { ...each, at: { ...each.at, file: `${path}, as ${each.at.file}` } } : each;
  return { folder, source: sourceOf(value.files), manifest: value.manifest, fromHere: asMade };
}

function labIn(folder: string, manifest: string, workbooks: Workbooks): LabOnDisk {
  const fromHere = (problem: Problem): Problem =>
    problem.at ? { ...problem, at: { ...problem.at, file: join(folder, problem.at.file) } } : problem;
  return { folder, source: folderSource(folder, workbooks), manifest, fromHere };
}

/**
 * `path` is a manifest, a folder with one manifest in it, or a cases file in a course folder. This is enough for the
 * manifest; the cases may be in a workbook, which only `withLab` waits for.
 */
export function openLab(path: string, workbooks = new Workbooks()): LabOnDisk {
  const course = courseLab(path, workbooks);
  if (course) return course;
  const manifest = manifestAt(path);
  if (isPromptfooConfig(manifest)) return promptfooLab(manifest, workbooks);
  return labIn(dirname(manifest), basename(manifest), workbooks);
}

export async function withLab<T>(path: string, work: (lab: LabOnDisk) => Promise<T>): Promise<T> {
  const workbooks = new Workbooks();
  const lab = await workbooks.whenRead(() => {
    const opened = openLab(path, workbooks);
    referencedFiles(opened.source, opened.manifest);
    return opened;
  });
  try {
    return await work(lab);
  } catch (error) {
    throw error instanceof ProblemError ? new ProblemError(lab.fromHere(error.problem)) : error;
  }
}

export const manifestOn = ({ source, manifest }: LabOnDisk): Manifest =>
  parseManifest(manifest, readFile(source, manifest));

export function chooseSpecs(disk: LabOnDisk, names: readonly string[]): VariantSpec[] {
  const { variants } = manifestOn(disk);
  const known = variants.map(({ name }) => name);
  const wanted = names.flatMap((name) => (known.includes(name) ? [name] : name.split(",")));
  for (const name of wanted) if (!known.includes(name)) fail({ code: "unknown-variant", name, known });
  return variants.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}
