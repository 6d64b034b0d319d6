// Stored results, read against the lab as it is now. Each step is remembered, so that a keystroke or a new result
// costs only the variant that it concerns.
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import type { Case } from "../cases/task";
import { isRecording } from "../recordings/recording";
import type { Result } from "../score/score";
import { decisionOf, type Contest } from "../score/stopping";
import { compare, summarise, type Comparison, type Decision, type Summary } from "../score/summary";
import { isRunOf, withoutFile } from "./cells";
import type { BenchView } from "./model-axis";
import { countFindings, countNotRun, warningsOf, type VariantResults } from "./report";
import { sameOrigin, type Origin, type Results, type Series, type StoredResult } from "./results";

/** Case id to its repeats. */
export type CaseResults = ReadonlyMap<string, readonly StoredResult[]>;

export interface Tally {
  cells: CaseResults;
  /** What the score is about: one version of the variant on one model, against the cases as they are now. */
  scored: StoredResult[];
  results: Result[];
  summary: Summary;
  findings: ReturnType<typeof countFindings>;
  warnings: Problem[];
  casesNotRun: number;
}

export interface Standing extends Tally {
  view: BenchView;
  /** The score is of an earlier version, or of another model. */
  isStale: boolean;
  isCurrent: (cell: StoredResult, now: Case) => boolean;
  /** Of the version that was benched before this one. */
  earlier: Tally;
  /** Missing on the variant that the others are compared with. */
  versus?: Comparison & { index: number };
  decision?: Decision;
}

/** For each variant's name, the series that were last benched under it, the latest first. */
export type Lineage = ReadonlyMap<string, readonly string[]>;

const SERIES_REMEMBERED = 5;

export function withBenched(lineage: Lineage, name: string, series: string): Lineage {
  const known = lineage.get(name) ?? [];
  return known[0] === series
    ? lineage
    : new Map(lineage).set(name, [...new Set([series, ...known])].slice(0, SERIES_REMEMBERED));
}

const NO_SERIES = {};

/** Where several series have a run, the earlier in the list wins, unless its run is an error. */
const tallyOf = memo(
  (_first: object, cases: readonly Case[], repeats: number, withCuts: boolean, ...series: Series[]): Tally => {
    const cells = new Map<string, StoredResult[]>();
    const scored: StoredResult[] = [];
    for (const each of series.length > 0 ? cases : []) {
      const byRepeat: StoredResult[] = [];
      for (const { byCase } of series)
        for (const stored of byCase.get(each.id) ?? []) {
          const at = stored.result.repeat - 1;
          if (stored.result.isCut && !withCuts) continue;
          if (at < repeats && isRunOf(stored.runKey, each) && (!byRepeat[at] || byRepeat[at].result.error))
            byRepeat[at] = stored;
        }
      if (byRepeat.length > 0) cells.set(each.id, byRepeat.filter(Boolean));
      for (const stored of byRepeat) if (stored?.result.caseHash === each.hash) scored.push(stored);
    }
    const results = scored.map(({ result }) => result);
    return {
      cells,
      scored,
      results,
      summary: summarise(results),
      findings: countFindings(results),
      warnings: warningsOf(results),
      casesNotRun: countNotRun(cases, results),
    };
  },
);

const tally = (series: readonly Series[], cases: readonly Case[], repeats: number, withCuts = false): Tally =>
  tallyOf(series[0] ?? NO_SERIES, cases, repeats, withCuts, ...series);

/** The series that a run made now would belong to. Where the engine is not known, those of the model last used. */
function seriesFor(results: Results, now: Partial<Origin>, recent: readonly string[]): Series[] {
  const rank = ({ id }: Series) => (recent.includes(id) ? recent.indexOf(id) : recent.length);
  const alike = [...results.values()]
    .filter(({ latest }) => sameOrigin(latest, now))
    .toSorted((a, b) => rank(a) - rank(b) || b.latest.finished - a.latest.finished);
  // Runs made with and without consent have different keys, and are never mixed.
  return alike.filter(({ id }) => [id, withoutFile(id)].includes(alike[0]!.id) || id === withoutFile(alike[0]!.id));
}

export const freshTally = (
  results: Results,
  now: Partial<Origin>,
  cases: readonly Case[],
  repeats: number,
  recent: readonly string[] = [],
): Tally => tally(seriesFor(results, now, recent), cases, repeats);

/** Also counts the runs that were cut, which say only that they failed. */
export const tallyWithCuts = (results: Results, now: Partial<Origin>, cases: readonly Case[], repeats: number): Tally =>
  tally(seriesFor(results, now, []), cases, repeats, true);

const overlaid = memo((fresh: CaseResults, stale: CaseResults): CaseResults =>
  stale.size === 0 ? fresh : new Map([...stale, ...fresh]),
);

const isRecorded = ({ scored }: Tally): boolean => isRecording(scored[0]?.engine ?? "");

export function standingOf(
  view: BenchView,
  target: Partial<Origin>,
  { results, lineage }: { results: Results; lineage: Lineage },
  cases: readonly Case[],
  repeats: number,
): Standing {
  const recent = lineage.get(view.spec.name) ?? [];
  const current = seriesFor(results, { ...target, variantHash: view.read?.hash }, recent);
  const earlier = recent.flatMap((id) => results.get(id) ?? []).find((series) => !current.includes(series));
  const fresh = tally(current, cases, repeats);
  const before = tally(earlier ? seriesFor(results, earlier.latest, [earlier.id]) : [], cases, repeats);
  const stale = fresh.casesNotRun > 0 ? before : tally([], cases, repeats);
  // A recording that lacks some cases may never get them, so it does not hide a fuller live score.
  const isOutweighed = isRecorded(fresh) && !isRecorded(stale) && stale.cells.size > fresh.cells.size;
  const isStale = isOutweighed || (fresh.cells.size === 0 && stale.cells.size > 0);
  return {
    ...(isStale ? stale : fresh),
    cells: isStale ? stale.cells : overlaid(fresh.cells, stale.cells),
    view,
    isStale,
    earlier: before,
    isCurrent: (cell, { id, hash }) => (fresh.cells.get(id)?.includes(cell) ?? false) && cell.result.caseHash === hash,
  };
}

/**
 * Each with its comparison to the variant named `reference`, or else to the first. The usual test holds only for a
 * bench that was never going to stop, and that has every case.
 */
export function compared(
  standings: readonly Standing[],
  reference: string | null,
  contest?: Omit<Contest, "variants"> & { mayStop: boolean },
): Standing[] {
  const base = standings.find(({ view }) => (view.axes?.variant ?? view.spec.name) === reference) ?? standings[0];
  const others = standings.filter((standing) => standing !== base);
  const comparisons = compare(
    base?.results ?? [],
    others.map(({ results }) => results),
  );
  return standings.map((standing) => {
    const comparison = comparisons[others.indexOf(standing)];
    if (!base || !comparison) return standing;
    const decision =
      contest && (contest.mayStop || base.casesNotRun + standing.casesNotRun > 0)
        ? decisionOf(base.results, standing.results, comparison, { ...contest, variants: others.length })
        : undefined;
    return { ...standing, decision, versus: { ...comparison, ...decision, index: base.view.index } };
  });
}

/** For a report, whose first variant is its baseline. */
export function reportedResults(standings: readonly Standing[], reference: string | null): VariantResults[] {
  const isBase = ({ view }: Standing) => Number((view.axes?.variant ?? view.spec.name) === reference);
  return standings
    .toSorted((a, b) => isBase(b) - isBase(a))
    .flatMap(({ view: { spec, axes }, scored: [cell], results, isStale, casesNotRun, decision }) =>
      cell
        ? {
            name: spec.name,
            engine: cell.engine,
            model: cell.model,
            settings: cell.settings,
            ...(axes && { axes }),
            casesNotRun,
            ...(isStale && { stale: true as const }),
            results,
            decision,
          }
        : [],
    );
}
