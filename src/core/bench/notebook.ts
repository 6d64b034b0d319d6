import type { LabFiles } from "../lab/edit";
import type { Result } from "./bench";
import type { VariantResults } from "./report";
import { compare, type Comparison } from "./summary";

/** A bench run, with the lab as it was. */
export interface NotebookEntry extends LabFiles {
  /** In milliseconds since 1970. */
  time: number;
  title: string;
  /** Case id to the hash that covers its expectations. */
  cases: ReadonlyMap<string, string>;
  variants: VariantResults[];
  /** Some case has no scored run in some variant. */
  isPartial: boolean;
  note: string;
}

export interface KeyChange {
  added: number;
  removed: number;
  edited: number;
}

/** How the cases and their expected answers differ, or null if they are the same. */
export function keyChange(before: NotebookEntry, after: NotebookEntry): KeyChange | null {
  const added = [...after.cases.keys()].filter((id) => !before.cases.has(id)).length;
  const removed = [...before.cases.keys()].filter((id) => !after.cases.has(id)).length;
  const edited = [...after.cases].filter(([id, hash]) => (before.cases.get(id) ?? hash) !== hash).length;
  return added + removed + edited > 0 ? { added, removed, edited } : null;
}

/** For each variant of both runs. Only unchanged cases are paired, so an edited answer key fixes nothing. */
export function compareEntries(before: NotebookEntry, after: NotebookEntry): Map<string, Comparison> {
  const unchanged = (results: readonly Result[]) =>
    results.filter((result) => before.cases.get(result.case) === after.cases.get(result.case));
  return new Map(
    after.variants.flatMap(({ name, results }) => {
      const earlier = before.variants.find((variant) => variant.name === name);
      return earlier
        ? compare(unchanged(earlier.results), [unchanged(results)]).map((comparison) => [name, comparison] as const)
        : [];
    }),
  );
}

export const changedFiles = (before: LabFiles, after: LabFiles): string[] =>
  [...new Set([...before.files.keys(), ...after.files.keys()])]
    .filter((path) => before.files.get(path) !== after.files.get(path))
    .toSorted();
