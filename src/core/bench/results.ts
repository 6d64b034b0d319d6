// Stored results. They are only added, under their runs' keys; what is fresh is derived from them in report/standings.ts.
import { LIMITS } from "../base/limits";
import type { Case } from "../cases/task";
import type { Settings } from "../lab/manifest";
import type { Result } from "../score/score";
import type { Origin, RunIdentity } from "./identity";

/** Goes up when a check would judge the same reply otherwise. Stored runs are then scored again. */
export const SCORING = 4;

export interface StoredResult extends Origin, Pick<RunIdentity, "series" | "inputHash"> {
  scoring?: number;
  /** The name that it was run under. */
  variant: string;
  runKey: string;
  settings: Settings;
  finished: number;
  result: Result;
}

/** The results of one version of a variant on one model. */
export interface Series {
  id: string;
  latest: StoredResult;
  byCase: ReadonlyMap<string, readonly StoredResult[]>;
}

export type Results = ReadonlyMap<string, Series>;

export const storedUnder = (results: Results, series: string, caseId: string, key: string): StoredResult | undefined =>
  results
    .get(series)
    ?.byCase.get(caseId)
    ?.find(({ runKey }) => runKey === key);

/** Scoring it again would change nothing. */
export const isScoredFor = (result: Result, now: Case): boolean =>
  result.caseHash === now.hash && result.readAs === now.readAs;

/** The run was made to its end, though a check may have failed to score it. */
export const isWhole = ({ error, isUnscored, isCut }: Result): boolean => !isCut && (!error || isUnscored === true);

/** A worse record never replaces a better one. `isSameRun`: only its checks were done again. */
export function isWorse(result: Result, earlier: Result, isSameRun: boolean): boolean {
  if (!isWhole(result)) return isWhole(earlier);
  const wasScored = !earlier.error && !earlier.isCut;
  return result.error !== undefined && wasScored && !(isSameRun && earlier.caseHash !== result.caseHash);
}

export const resultsIn = ({ byCase }: Series): StoredResult[] => [...byCase.values()].flat();

/** A series that gets nothing stays the same object, so its score is not computed again. */
export function withResults(results: Results, added: readonly StoredResult[]): Results {
  const changed = new Map<string, Series & { byCase: Map<string, readonly StoredResult[]> }>();
  for (const stored of added) {
    const id = stored.series;
    const series = changed.get(id) ?? {
      id,
      latest: results.get(id)?.latest ?? stored,
      byCase: new Map(results.get(id)?.byCase),
    };
    const own = series.byCase.get(stored.result.case) ?? [];
    if (own.some(({ runKey, finished }) => runKey === stored.runKey && finished > stored.finished)) continue;
    series.byCase.set(stored.result.case, [...own.filter(({ runKey }) => runKey !== stored.runKey), stored]);
    if (stored.finished > series.latest.finished) series.latest = stored;
    changed.set(id, series);
  }
  return new Map([...results, ...changed]);
}

/** The series that can go: the oldest, once those that are not `wanted` hold more results than the limit. */
export function surplusSeries(results: Results, wanted: readonly string[]): Series[] {
  let count = 0;
  return [...results.values()]
    .filter(({ id }) => !wanted.includes(id))
    .toSorted((a, b) => b.latest.finished - a.latest.finished)
    .filter((series) => (count += resultsIn(series).length) > LIMITS.earlierResults);
}
