// A lab as its files, and what can be read from them without reading the whole lab.
import type { Json } from "../base/json";
import { attempt, fail } from "../base/problem";
import { parseYamlFile } from "../files/document";
import type { Files } from "../files/files";
import { parseManifest, type Manifest, type VariantSpec } from "./manifest";
import { toolEntries } from "./tools-file";

export interface LabFiles {
  manifest: string;
  files: Files;
  /** Paths in the same folder that are not this lab's, and that a new file must not take. */
  neighbours?: readonly string[];
}

export const AGENTS_FILE = "AGENTS.md";

export const hasAgentsFile = ({ files, neighbours }: LabFiles): boolean =>
  files.has(AGENTS_FILE) || (neighbours?.includes(AGENTS_FILE) ?? false);

export const manifestText = (lab: LabFiles): string => lab.files.get(lab.manifest) ?? "";
export const writtenManifest = (lab: LabFiles): Json => parseYamlFile(lab.manifest, manifestText(lab)).value;
export const manifestOf = (lab: LabFiles): Manifest => parseManifest(lab.manifest, manifestText(lab));

export function findVariant(lab: LabFiles, name: string): { spec: VariantSpec; index: number; all: VariantSpec[] } {
  const all = manifestOf(lab).variants;
  const index = all.findIndex((spec) => spec.name === name);
  return {
    spec: all[index] ?? fail({ code: "unknown-variant", name, known: all.map((spec) => spec.name) }),
    index,
    all,
  };
}

/** The files that a variant reads, its tools' scripts included. */
export function filesOf(lab: LabFiles, { files }: VariantSpec): string[] {
  const { tools } = files;
  const entries =
    tools === undefined ? [] : (attempt(() => toolEntries(tools, lab.files.get(tools) ?? "")).value ?? []);
  return [
    ...Object.values(files),
    ...entries.flatMap((entry) => attempt(() => entry.at("run").filePath()).value ?? []),
  ];
}
