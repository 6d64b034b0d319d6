import type { LabFiles } from "../lab/edit";
import type { Result } from "../score/score";
import { comparePairs, type Comparison } from "../score/summary";
import type { VariantResults } from "./report";

/** A bench run, with the lab as it was. */
export interface NotebookEntry extends LabFiles {
  /** In milliseconds since 1970. */
  time: number;
  title: string;
  /** Given once, so that deleting an entry renumbers no other. */
  number: number;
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
  const common = after.variants.flatMap(({ name, results }) =>
    before.variants
      .filter((earlier) => earlier.name === name)
      .map((earlier) => ({ name, pair: [unchanged(earlier.results), unchanged(results)] as const })),
  );
  const comparisons = comparePairs(common.map(({ pair }) => pair));
  return new Map(common.map(({ name }, index) => [name, comparisons[index]!]));
}

/** The latest run before this one that has any of these variants, since variants can be benched one at a time. */
export const previousEntry = (
  entries: readonly NotebookEntry[],
  { time }: NotebookEntry,
  names: readonly string[],
): NotebookEntry | undefined =>
  entries.findLast((entry) => entry.time < time && entry.variants.some(({ name }) => names.includes(name)));
