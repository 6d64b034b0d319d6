// The stored cells, read against the lab as it is now.
import type { Result } from "../../core/bench/bench";
import { countFindings, countNotRun, warningsOf } from "../../core/bench/report";
import { compare, summarise, type Comparison, type Summary } from "../../core/bench/summary";
import type { Case } from "../../core/lab/cases";
import { memo } from "../../core/memo";
import type { Problem } from "../../core/problem";
import { targetAmong, useEngineStatuses, type ModelChoice } from "../engine/status";
import { useLabView, useShownVariants } from "../lab/view";
import { usePreferences } from "../preferences";
import type { Origin, StoredCell } from "../storage/database";
import { comparedModels, NO_MODELS, viewsOn, type BenchView } from "./model-choice";
import { useBench, type VariantCells } from "./store";

export interface Standing {
  view: BenchView;
  cells: VariantCells;
  /** What the score is about: one version of the variant on one model, never a mixture. */
  scored: StoredCell[];
  results: Result[];
  summary: Summary;
  findings: ReturnType<typeof countFindings>;
  warnings: Problem[];
  casesNotRun: number;
  /** The score is of an earlier version, or of another model. */
  isStale: boolean;
  isCurrent: (cell: StoredCell, now: Case) => boolean;
  /** Missing on the variant that the others are compared with. */
  versus?: Comparison & { index: number };
}

const NO_CELLS: VariantCells = new Map();
const sameOrigin = (a: Origin, b: Partial<Origin>): boolean =>
  a.variantHash === b.variantHash &&
  a.engine === (b.engine ?? a.engine) &&
  a.model === (b.model ?? a.model) &&
  a.setup === (b.setup ?? a.setup);
const newest = (cells: readonly StoredCell[]) =>
  cells.reduce<StoredCell | undefined>((a, b) => (a && a.finished > b.finished ? a : b), undefined);

// Each step below is remembered, so that a keystroke or a new result costs only the variant that it concerns.

const usableOf = memo((cells: VariantCells, cases: readonly Case[], repeats: number) => {
  const usable: StoredCell[] = [];
  for (const { id, hash } of cases)
    for (const cell of cells.get(id) ?? [])
      if (cell.result.caseHash === hash && cell.result.repeat <= repeats) usable.push(cell);
  return usable;
});

const scoreOf = memo((usable: readonly StoredCell[], shown: StoredCell | undefined, cases: readonly Case[]) => {
  const scored = shown ? usable.filter((cell) => sameOrigin(cell, shown)) : [];
  const results = scored.map(({ result }) => result);
  return {
    scored,
    results,
    summary: summarise(results),
    findings: countFindings(results),
    warnings: warningsOf(results),
    casesNotRun: countNotRun(cases, results),
  };
});

function standingOf(
  view: BenchView,
  cells: VariantCells,
  cases: readonly Case[],
  repeats: number,
  now: Partial<Origin>,
): Standing {
  const usable = usableOf(cells, cases, repeats);
  const current = newest(usable.filter((cell) => sameOrigin(cell, now)));
  const shown = current ?? newest(usable);
  return {
    view,
    cells,
    ...scoreOf(usable, shown, cases),
    isStale: shown !== current,
    isCurrent: (cell, { hash }) => current !== undefined && sameOrigin(cell, current) && cell.result.caseHash === hash,
  };
}

const standingsOf = memo(
  (
    cells: ReadonlyMap<string, VariantCells>,
    cases: readonly Case[],
    repeats: number,
    targets: string,
    ...variants: BenchView[]
  ) => {
    const origins: Partial<Origin>[] = JSON.parse(targets);
    return variants.map((view, index) =>
      standingOf(view, cells.get(view.spec.name) ?? NO_CELLS, cases, repeats, {
        ...origins[index],
        variantHash: view.read?.hash,
      }),
    );
  },
);

const comparedWith = memo((all: readonly Standing[], model: string | undefined, reference: string | null) => {
  const shown = all.filter(({ view }) => view.axes?.model === model);
  const base = shown.find(({ view }) => (view.axes?.variant ?? view.spec.name) === reference) ?? shown[0];
  const others = shown.filter((standing) => standing !== base);
  const comparisons = compare(
    base?.results ?? [],
    others.map(({ results }) => results),
  );
  return shown.map((standing): Standing => {
    const comparison = comparisons[others.indexOf(standing)];
    return base && comparison ? { ...standing, versus: { ...comparison, index: base.view.index } } : standing;
  });
});

/** One for each variant: on the model whose cases are shown, when several are compared. */
export function useShownStandings(all: readonly Standing[]): Standing[] {
  const reference = useBench((state) => state.reference);
  const model = useBench((state) => state.shownModel);
  const shown = all.find(({ view }) => view.axes?.model === model) ?? all[0];
  return comparedWith(all, shown?.view.axes?.model, reference);
}

/** One for each variant, on each of the models that the bench compares. */
export const useBenchStandings = (): Standing[] => useStandings(usePreferences(comparedModels));

export function useStandings(models: readonly ModelChoice[] = NO_MODELS): Standing[] {
  const { cases } = useLabView().cases;
  const variants = useShownVariants().flatMap((view) => viewsOn(view, models));
  const cells = useBench((state) => state.cells);
  const repeats = usePreferences((state) => state.repeats);
  const statuses = useEngineStatuses(variants.map(({ spec }) => spec.settings));
  // With no engine to ask, a result is taken for the current model's.
  const targets = JSON.stringify(
    variants.map(({ spec }) => {
      const target = targetAmong(statuses, spec.settings, spec.name).value;
      return { engine: target?.engine.label, model: target?.model, setup: target?.setup };
    }),
  );
  return standingsOf(cells, cases, repeats, targets, ...variants);
}
