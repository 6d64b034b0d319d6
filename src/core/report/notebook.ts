import { memo } from "../base/memo";
import { sourceOf, type Files } from "../files/files";
import type { LabFiles } from "../lab/lab-files";
import { readLab } from "../lab/read-lab";
import type { Opinions } from "../marks/opinions";
import type { Result } from "../score/score";
import type { Decision } from "../score/stopping";
import { comparePairs, summarise, verdictOf, type Comparison } from "../score/summary";
import { lastJudge, reportOf, type BenchRuns, type Report, type ReportedVariant, type VariantResults } from "./report";
import type { VerdictRule } from "./rule";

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
  rule: VerdictRule;
  /** Some case has no scored run in some variant. */
  isPartial: boolean;
  note: string;
}

/** An entry keeps the runs, from which its report is made again. */
export function withoutFigures(variant: ReportedVariant): VariantResults {
  const { name, engine, model, settings, axes, casesNotRun, examples, sends, results } = variant;
  return { name, engine, model, settings, ...(axes && { axes }), casesNotRun, examples, sends, results };
}

/** The cases as these files have them, which for an entry is as they were. */
export const casesOfFiles = memo((files: Files, manifest: string) => readLab(sourceOf(files), manifest).cases);

/** `opinions` are those of now: replies are read after their bench. */
export const reportOfEntry = (
  { title, files, manifest, variants, rule }: NotebookEntry,
  verdictOn?: BenchRuns["verdictOn"],
  opinions?: Opinions,
): Report => reportOf({ title, cases: casesOfFiles(files, manifest).cases, opinions }, { variants, verdictOn }, rule);

export interface KeyChange {
  added: number;
  removed: number;
  edited: number;
  hasNewJudge: boolean;
}

const judgeOf = ({ variants }: NotebookEntry): string | undefined =>
  variants.map(({ results }) => lastJudge(results)?.model).find(Boolean);

const judgesDiffer = (before: NotebookEntry, after: NotebookEntry): boolean =>
  new Set([before, after].flatMap((entry) => judgeOf(entry) ?? [])).size > 1;

/** How the cases, their expected answers and their judge differ, or null if they are the same. */
export function keyChange(before: NotebookEntry, after: NotebookEntry): KeyChange | null {
  const added = [...after.cases.keys()].filter((id) => !before.cases.has(id)).length;
  const removed = [...before.cases.keys()].filter((id) => !after.cases.has(id)).length;
  const edited = [...after.cases].filter(([id, hash]) => (before.cases.get(id) ?? hash) !== hash).length;
  const hasNewJudge = judgesDiffer(before, after);
  return added + removed + edited > 0 || hasNewJudge ? { added, removed, edited, hasNewJudge } : null;
}

export interface EntryChange extends Comparison {
  /** Null for a partial bench, whose cases may be those that had failed, and can only be fixed. */
  verdict: Decision["verdict"] | null;
}

/** For each variant of both runs. Only unchanged cases are paired, so an edited answer key, or another judge, fixes nothing. */
export function compareEntries(before: NotebookEntry, after: NotebookEntry): Map<string, EntryChange> {
  const hasNewJudge = judgesDiffer(before, after);
  const unchanged = (results: readonly Result[]) =>
    results.filter(
      (result) => before.cases.get(result.case) === after.cases.get(result.case) && !(hasNewJudge && result.judge),
    );
  const common = after.variants.flatMap(({ name, results, casesNotRun }) =>
    before.variants
      .filter((earlier) => earlier.name === name)
      .map((earlier) => ({
        name,
        isPartial: casesNotRun + earlier.casesNotRun > 0,
        pair: [unchanged(earlier.results), unchanged(results)] as const,
      })),
  );
  const comparisons = comparePairs(common.map(({ pair }) => pair));
  return new Map(
    common.map(({ name, isPartial }, index) => [
      name,
      { ...comparisons[index]!, verdict: isPartial ? null : verdictOf(comparisons[index]!) },
    ]),
  );
}

/** The latest run before this one that has any of these variants, since variants can be benched one at a time. */
export const previousEntry = (
  entries: readonly NotebookEntry[],
  { time }: NotebookEntry,
  names: readonly string[],
): NotebookEntry | undefined =>
  entries.findLast((entry) => entry.time < time && entry.variants.some(({ name }) => names.includes(name)));

/** Variants of one run stand a little apart, or their intervals would hide each other. */
const SPREAD = 0.24;

/** Scores by entry. The lab's variants come first, so that each has the letter and the colour that it has elsewhere. */
export function chartOf(entries: readonly NotebookEntry[], inLab: readonly string[]) {
  const benched = entries.toReversed().flatMap(({ variants }) => variants.map(({ name }) => name));
  const names = [...new Set([...inLab, ...benched])];
  const summaries = new Map(
    entries.map((entry) => [entry, new Map(entry.variants.map(({ name, results }) => [name, summarise(results)]))]),
  );
  const points = entries.flatMap((entry) =>
    [...summaries.get(entry)!].flatMap(([name, { score, interval }]) => {
      if (score === null || !interval) return [];
      const variant = names.indexOf(name);
      const shift = ((variant + 0.5) / names.length - 0.5) * SPREAD * Math.min(2, (entries.length - 1) / 2);
      const previous = previousEntry(entries, entry, [name]);
      // No line joins scores on different cases: it would draw an edited answer key as progress.
      const isJoined = previous && !keyChange(previous, entry) && !previous.isPartial && !entry.isPartial;
      const before = isJoined ? (summaries.get(previous)?.get(name)?.score ?? null) : null;
      const from = before === null ? undefined : ([previous!.number + shift, before] as const);
      return { name, variant, x: entry.number + shift, score, interval, from };
    }),
  );
  const legend = names.map((name, index) => ({ name, index }));
  return {
    ticks: entries.map(({ number }) => number),
    legend: legend.filter(({ name }) => benched.includes(name)),
    points,
  };
}
