// Stored results. They are only added, under their runs' keys; what is fresh is derived from them in standings.ts.
import { LIMITS } from "../base/limits";
import type { Target } from "../engines/engine";
import type { Settings } from "../lab/manifest";
import { variantHash } from "../lab/variant";
import type { Result } from "../score/score";
import { seriesOf, withoutFile, type Cell, type Entrant } from "./cells";

/** What made a run. */
export interface Origin {
  variantHash: string;
  engine: string;
  model: string;
  setup: string;
  file?: string;
}

export const targetOrigin = ({ engine, model, setup, file }: Target): Omit<Origin, "variantHash"> => ({
  engine: engine.label,
  model,
  setup,
  file,
});
export const originOf = ({ variant, target }: Entrant): Origin => ({
  variantHash: variantHash(variant),
  ...targetOrigin(target),
});

/** What either side does not know is taken to be the same: with no engine to ask, a result is the current model's. */
export const sameOrigin = (a: Origin, b: Partial<Origin>): boolean =>
  a.variantHash === b.variantHash &&
  (["engine", "model", "setup", "file"] as const).every(
    (part) => a[part] === undefined || a[part] === (b[part] ?? a[part]),
  );

/** Goes up when a check would judge the same reply otherwise. Stored runs are then scored again. */
export const SCORING = 2;

export interface StoredResult extends Origin {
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

export const storedUnder = (results: Results, key: string, caseId: string): StoredResult | undefined =>
  results
    .get(seriesOf(key))
    ?.byCase.get(caseId)
    ?.find(({ runKey }) => runKey === key);

/** The whole run that stands for this cell, if there is one. A check may have failed to score it. */
export const storedFor = (results: Results, { key, case: { id } }: Cell): StoredResult | undefined =>
  [key, withoutFile(key)].map((each) => storedUnder(results, each, id)).find((found) => found && isWhole(found.result));

export const isWhole = ({ error, isUnscored, isCut }: Result): boolean => !isCut && (!error || isUnscored === true);

/** A series that gets nothing stays the same object, so its score is not computed again. */
export function withResults(results: Results, added: readonly StoredResult[]): Results {
  const changed = new Map<string, Series & { byCase: Map<string, readonly StoredResult[]> }>();
  for (const stored of added) {
    const id = seriesOf(stored.runKey);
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
export function surplusSeries(results: Results, wanted: readonly string[]): string[] {
  let count = 0;
  return [...results.values()]
    .filter(({ id }) => !wanted.includes(id))
    .toSorted((a, b) => b.latest.finished - a.latest.finished)
    .filter(({ byCase }) => (count += [...byCase.values()].flat().length) > LIMITS.earlierResults)
    .map(({ id }) => id);
}
