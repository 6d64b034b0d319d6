// Stored results, read against the lab as it is now. Each step is remembered, so that a keystroke or a new result
// costs only the variant that it concerns.
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import { inputHashOf, sameOrigin, sendsOf, type ModelIdentity, type Origin } from "../bench/identity";
import type { BenchView } from "../bench/model-axis";
import type { Results, Series, StoredResult } from "../bench/results";
import type { Case } from "../cases/task";
import { isRecording } from "../recordings/recording";
import { seenCases } from "../run/conversation";
import { leaksAmong, withoutLeaks } from "../score/leaks";
import type { Result } from "../score/score";
import type { Side } from "../score/stopping";
import { summarise, type Summary } from "../score/summary";
import { countFindings, countNotRun, warningsOf, type VariantResults } from "./report";

/** Case id to its repeats. */
export type CaseResults = ReadonlyMap<string, readonly StoredResult[]>;

export interface Tally {
  byCase: CaseResults;
  /** What the score is about: one version of the variant on one model, against the cases as they are now. */
  scored: StoredResult[];
  results: Result[];
  /** The same version's other runs, which wait to be scored by the cases as they are now. */
  unscored: Result[];
  summary: Summary;
  findings: ReturnType<typeof countFindings>;
  warnings: Problem[];
  casesNotRun: number;
}

export interface Standing extends Tally {
  view: BenchView;
  /** The score is of an earlier version, of another model, or by another judge. */
  isStale: boolean;
  isCurrent: (stored: StoredResult, now: Case) => boolean;
  /** Of the version that was benched before this one. */
  earlier: Tally;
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

/** Which of the stored results count. */
export interface Reading {
  cases: readonly Case[];
  repeats: number;
  /** The series of the judge that would be asked now. With none, any judge's verdict counts. */
  judge?: string;
  /** Runs that were cut say only that they failed. */
  withCuts?: boolean;
  /** The cases among the variant's examples. Runs that release af8063c stored do not say so themselves. */
  seen?: ReadonlySet<string>;
}

const isScoredAs = ({ result }: StoredResult, now: Case, judge: string | undefined): boolean =>
  result.caseHash === now.hash &&
  (result.readAs ?? now.readAs) === now.readAs &&
  (judge === undefined || (result.judge?.series ?? judge) === judge);

function countUp(
  stored: CaseResults,
  cases: readonly Case[],
  { repeats, judge, withCuts, seen }: Omit<Reading, "cases">,
): Tally {
  const byCase = new Map<string, StoredResult[]>();
  const scored: StoredResult[] = [];
  const unscored: Result[] = [];
  for (const each of stored.size > 0 ? cases : []) {
    const counts = ({ result, inputHash }: StoredResult) =>
      (withCuts || !result.isCut) && result.repeat <= repeats && inputHash === inputHashOf(each);
    const own = stored.get(each.id)?.filter(counts);
    if (!own?.length) continue;
    byCase.set(each.id, own.length > 1 ? own.toSorted((a, b) => a.result.repeat - b.result.repeat) : own);
    for (const one of byCase.get(each.id)!)
      if (isScoredAs(one, each, judge)) scored.push(one);
      else unscored.push(one.result);
  }
  const results = scored.map(({ result }): Result =>
    seen?.has(result.case) && !result.seen ? { ...result, seen: true } : result,
  );
  return {
    byCase,
    scored,
    results,
    unscored,
    summary: summarise(results),
    findings: countFindings(results),
    warnings: warningsOf(results),
    casesNotRun: countNotRun(cases, results, seen),
  };
}

const NOTHING_STORED: CaseResults = new Map();

/** A series may be read in several ways at once. */
const talliesOf = memo((_stored: CaseResults, _cases: readonly Case[]) => new Map<string, Tally>());

function tally(series: Series | undefined, { cases, ...reading }: Reading): Tally {
  const stored = series?.byCase ?? NOTHING_STORED;
  const [known, key] = [
    talliesOf(stored, cases),
    JSON.stringify([reading.repeats, reading.judge, reading.withCuts, reading.seen?.size ?? 0]),
  ];
  return known.get(key) ?? known.set(key, countUp(stored, cases, reading)).get(key)!;
}

/** The series that a run made now would belong to. Where the engine is not known, that of the model last used. */
function seriesFor(results: Results, now: Partial<Origin>, recent: readonly string[] = []): Series | undefined {
  const rank = ({ id }: Series) => (recent.includes(id) ? recent.indexOf(id) : recent.length);
  return [...results.values()]
    .filter(({ latest }) => sameOrigin(latest, now))
    .toSorted((a, b) => rank(a) - rank(b) || b.latest.finished - a.latest.finished)[0];
}

export const freshTally = (results: Results, now: Partial<Origin>, reading: Reading): Tally =>
  tally(seriesFor(results, now), reading);

const overlaid = memo((fresh: CaseResults, stale: CaseResults): CaseResults =>
  stale.size === 0 ? fresh : new Map([...stale, ...fresh]),
);

const isRecorded = ({ scored }: Tally): boolean => isRecording(scored[0]?.engine ?? "");

export function standingOf(
  view: BenchView,
  model: ModelIdentity | undefined,
  { results, lineage }: { results: Results; lineage: Lineage },
  reading: Reading,
): Standing {
  const recent = lineage.get(view.spec.name) ?? [];
  const current = seriesFor(results, { ...model, variantHash: view.read?.hash }, recent);
  const examples = view.read && seenCases(view.read.variant, reading.cases);
  const tallyOf = (series: Series | undefined, judge?: string) =>
    tally(series, { ...reading, judge, seen: series?.latest.variantHash === view.read?.hash ? examples : undefined });
  const [fresh, judgedBefore] = [tallyOf(current, reading.judge), tallyOf(current)];
  const earlier = tallyOf(recent.flatMap((id) => results.get(id) ?? []).find((series) => series !== current));
  const about = {
    view,
    earlier,
    isCurrent: (stored: StoredResult, now: Case) =>
      (fresh.byCase.get(now.id)?.includes(stored) ?? false) && isScoredAs(stored, now, reading.judge),
  };
  const hasNewJudge = judgedBefore.scored.length > fresh.scored.length && !fresh.results.some(({ judge }) => judge);
  if (hasNewJudge) return { ...judgedBefore, ...about, isStale: true };
  const stale = fresh.casesNotRun > 0 ? earlier : tally(undefined, reading);
  // A recording that lacks some cases may never get them, so it does not hide a fuller live score.
  const isOutweighed = isRecorded(fresh) && !isRecorded(stale) && stale.byCase.size > fresh.byCase.size;
  if (isOutweighed || (fresh.byCase.size === 0 && stale.byCase.size > 0)) return { ...stale, ...about, isStale: true };
  return { ...fresh, ...about, byCase: overlaid(fresh.byCase, stale.byCase), isStale: false };
}

/** A leak shows only beside the other variants' runs, so it is never stored. */
export function withLeaksNamed(standings: Standing[]): Standing[] {
  const leaks = leaksAmong(standings.map(({ results }) => results));
  return standings.map((standing) => {
    const results = withoutLeaks(standing.results, leaks);
    if (results === standing.results) return standing;
    const named = new Map(standing.scored.map((each, index) => [each, { ...each, result: results[index]! }]));
    const before = new Map([...named].map(([stored, shown]) => [shown, stored]));
    return {
      ...standing,
      results,
      summary: summarise(results),
      scored: [...named.values()],
      byCase: new Map([...standing.byCase].map(([id, own]) => [id, own.map((each) => named.get(each) ?? each)])),
      isCurrent: (stored, now) => standing.isCurrent(before.get(stored) ?? stored, now),
    };
  });
}

export const sideOf = ({ view: { read }, results, unscored, isStale }: Standing, cases: readonly Case[]): Side => ({
  results,
  unscored,
  examples: read && !isStale ? seenCases(read.variant, cases) : undefined,
});

/** A variant that has no run is no part of a report. */
export const resultsOfStandings = (standings: readonly Standing[], cases: readonly Case[]): VariantResults[] =>
  standings.flatMap((standing) => {
    const { view, scored, unscored, byCase, isStale, casesNotRun } = standing;
    const { spec, axes, read } = view;
    const first = scored[0] ?? byCase.get(unscored[0]?.case ?? "")?.[0];
    if (!first) return [];
    return {
      name: spec.name,
      engine: first.engine,
      model: first.model,
      settings: first.settings,
      ...(axes && { axes }),
      casesNotRun,
      sends: read && !isStale ? sendsOf(read.variant, first) : undefined,
      ...(isStale && { stale: true as const }),
      ...sideOf(standing, cases),
    };
  });
