// The stored results, read against the lab as it is now, for components.
import { useQuery } from "@tanstack/react-query";
import { memo } from "../../core/base/memo";
import { NO_MODELS, type ModelChoice } from "../../core/bench/model-axis";
import type { StoredResult } from "../../core/bench/results";
import { standingsOf, wishesOf } from "../../core/job/stored-standings";
import type { VariantView } from "../../core/lab/read-lab";
import type { Report } from "../../core/report/report";
import type { Standing } from "../../core/report/standings";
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
  all.filter(({ view }) => variants.some(({ index }) => index === view.index)),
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

export function useBench(): ShownBench {
  const lab = useLabView();
  const { results, rules } = useResults();
  const variants = useShownVariants();
  const baseline = variants.find(({ spec }) => spec.name === rules.baseline) ?? variants[0];
  const all = useAllStandings(usePreferences(comparedModels));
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
