import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isYaml } from "../core/lab/document";
import type { FileSource } from "../core/lab/files";
import { ProblemError, type Problem } from "../core/problem";
import { folderSource } from "./folder";
import { EXIT, ExitError } from "./terminal";

export interface LabOnDisk {
  source: FileSource;
  manifest: string;
  /** The problem with its file named from where the user is, so that an editor can open it. */
  fromHere: (problem: Problem) => Problem;
}

export function manifestAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new ExitError(EXIT.usage, `There is no file ${path}.`);
  if (stats.isFile() && isYaml(path)) return path;
  if (stats.isFile()) throw new ExitError(EXIT.usage, `${path} is not a manifest. Give the lab's NAME.lab.yaml.`);
  const [only, ...others] = readdirSync(path).filter((name) => /\.lab\.ya?ml$/.test(name));
  if (only && others.length === 0) return join(path, only);
  throw new ExitError(
    EXIT.usage,
    only ? `${path} holds several labs. Name one: ${[only, ...others].join(", ")}.` : `${path} holds no NAME.lab.yaml.`,
  );
}

/** `path` is a manifest, or a folder with one manifest in it. */
export async function withLab<T>(path: string, work: (lab: LabOnDisk) => Promise<T>): Promise<T> {
  const manifest = manifestAt(path);
  const folder = dirname(manifest);
  const fromHere = (problem: Problem): Problem =>
    problem.at ? { ...problem, at: { ...problem.at, file: join(folder, problem.at.file) } } : problem;
  try {
    return await work({ source: folderSource(folder), manifest: basename(manifest), fromHere });
  } catch (error) {
    throw error instanceof ProblemError ? new ProblemError(fromHere(error.problem)) : error;
  }
}
