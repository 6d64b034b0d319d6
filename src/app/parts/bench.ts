// The stored results, read against the lab as it is now, for components.
import { useQuery } from "@tanstack/react-query";
import { memo } from "../../core/base/memo";
import { identityOf } from "../../core/bench/identity";
import { NO_MODELS, type ModelChoice } from "../../core/bench/model-axis";
import type { StoredResult } from "../../core/bench/results";
import type { Logged } from "../../core/job/logged";
import { standingsOf, wishesOf } from "../../core/job/stored-standings";
import type { CasesView, VariantView } from "../../core/lab/read-lab";
import type { Report } from "../../core/report/report";
import { standingOf, type Standing } from "../../core/report/standings";
import { storedBench, type ComparedStanding } from "../../core/report/stored-bench";
import { comparedModels } from "../state/preferences";
import { usePreferences } from "../ui/page-hooks";
import { useLabView, useResults, useScreen, useSession, useShownVariants } from "./session";
import { useEngines } from "./targets";

function useAllStandings(models: readonly ModelChoice[]): Standing[] {
  const lab = useLabView();
  const repeats = usePreferences((state) => state.repeats);
  return standingsOf(lab, useResults(), useEngines(wishesOf(lab, models)), { models, repeats });
}

const onlyOf = memo(<Each extends Standing>(all: readonly Each[], variants: readonly VariantView[]) =>
  all.filter(({ view }) => view.index === -1 || variants.some(({ index }) => index === view.index)),
);

/** One for each variant that is shown, on the model that it runs on by itself. */
export const useStandings = (): Standing[] => onlyOf(useAllStandings(NO_MODELS), useShownVariants());

export interface ShownBench {
  /** Of every variant, so that hiding one in Present changes no verdict. */
  report: Report;
  /** One for each variant that is shown, on each of the models that the bench compares. */
  standings: ComparedStanding[];
  /** Those on the model whose cases are shown. */
  onModel: ComparedStanding[];
}

const onModelOf = memo((all: readonly ComparedStanding[], model: string | null) => {
  const shown = all.find(({ view }) => view.axes?.model === model) ?? all[0];
  return all.filter(({ view }) => view.axes?.model === shown?.view.axes?.model);
});

const withLog = memo((all: readonly Standing[], ofLog: Standing | undefined) => (ofLog ? [...all, ofLog] : all));

const standingOfLog = memo(({ view, target }: Logged, stored: Parameters<typeof standingOf>[2], { cases }: CasesView) =>
  standingOf(view, identityOf(target), stored, { cases, repeats: 1 }),
);

/** With `logged`, the replies of the lab's log stand after the variants', unless several models are compared. */
export function useBench(logged?: Logged | null): ShownBench {
  const lab = useLabView();
  const stored = useResults();
  const { results, rules } = stored;
  const variants = useShownVariants();
  const baseline = variants.find(({ spec }) => spec.name === rules.baseline) ?? variants[0];
  const models = usePreferences(comparedModels);
  const all = withLog(
    useAllStandings(models),
    logged && models.length === 0 ? standingOfLog(logged, stored, lab.cases) : undefined,
  );
  const { report, standings: compared } = storedBench(all, lab, results, rules, baseline?.spec.name ?? null);
  const standings = onlyOf(compared, variants);
  return {
    report,
    standings,
    onModel: onModelOf(
      standings,
      useScreen((state) => state.shownModel),
    ),
  };
}

/** Undefined while it is loading, and null if it is gone. */
export function useStoredRun({ runKey, finished }: StoredResult) {
  const { id, results } = useSession();
  const queryFn = async () => (await results.loadRun(runKey)) ?? null;
  return useQuery({ queryKey: ["run", id, runKey, finished], queryFn, gcTime: 0 }).data;
}
