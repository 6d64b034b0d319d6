import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ProblemError, type Problem } from "../core/base/problem";
import { CASES_FOLDER } from "../core/lab/course";
import { impliedName, isCourseCases, isManifest, labSource } from "../core/lab/discover";
import { isYaml } from "../core/lab/document";
import type { FileSource } from "../core/lab/files";
import { folderSource } from "./folder";
import { EXIT, ExitError } from "./terminal";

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
  const [only, ...others] = readdirSync(path).filter(isManifest);
  if (only && others.length === 0) return join(path, only);
  throw new ExitError(
    EXIT.usage,
    only ? `${path} holds several labs. Name one: ${[only, ...others].join(", ")}.` : `${path} holds no NAME.lab.yaml.`,
  );
}

/** Until a setting has needed a manifest, that exists only in memory. */
function courseLab(path: string): LabOnDisk | null {
  const impliedBy = `${basename(dirname(resolve(path)))}/${basename(path)}`;
  if (!isCourseCases(impliedBy) || !existsSync(path)) return null;
  const { folder, source, fromHere } = labIn(join(dirname(path), ".."), "");
  const manifest = impliedName(source, impliedBy);
  const isWritten = source.read(manifest) !== undefined;
  return {
    folder,
    source: isWritten ? source : labSource(source, { folder: "", manifest, impliedBy }),
    manifest,
    fromHere,
  };
}

function labIn(folder: string, manifest: string): LabOnDisk {
  const fromHere = (problem: Problem): Problem =>
    problem.at ? { ...problem, at: { ...problem.at, file: join(folder, problem.at.file) } } : problem;
  return { folder, source: folderSource(folder), manifest, fromHere };
}

/** `path` is a manifest, a folder with one manifest in it, or a cases file in a course folder. */
export function openLab(path: string): LabOnDisk {
  const course = courseLab(path);
  if (course) return course;
  const manifest = manifestAt(path);
  return labIn(dirname(manifest), basename(manifest));
}

export async function withLab<T>(path: string, work: (lab: LabOnDisk) => Promise<T>): Promise<T> {
  const lab = openLab(path);
  try {
    return await work(lab);
  } catch (error) {
    throw error instanceof ProblemError ? new ProblemError(lab.fromHere(error.problem)) : error;
  }
}
