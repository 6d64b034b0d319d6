// The stored results, read against the lab as it is now, for components.
import { memo } from "../../core/base/memo";
import { NO_MODELS, viewsOn, type BenchView, type ModelChoice } from "../../core/bench/model-axis";
import { targetOrigin, type Origin } from "../../core/bench/results";
import { compared, standingOf, type Standing } from "../../core/bench/standings";
import type { Case } from "../../core/cases/task";
import { isRecording } from "../../core/recordings/recording";
import { comparedModels } from "../state/preferences";
import { usePreferences } from "../ui/page-hooks";
import { useLabView, useResults, useScreen, useSession, useShownVariants } from "./session";
import { useEngineStatuses } from "./targets";

/** Remembered, so that every panel that asks gets the same objects. */
const standingsOf = memo(
  (
    stored: Parameters<typeof standingOf>[2],
    cases: readonly Case[],
    repeats: number,
    targets: string,
    ...variants: BenchView[]
  ) => {
    const origins: Partial<Origin>[] = JSON.parse(targets);
    return variants.map((view, index) => standingOf(view, origins[index]!, stored, cases, repeats));
  },
);

const comparedOn = memo(
  (
    all: readonly Standing[],
    model: string | undefined,
    reference: string | null,
    cases: readonly Case[],
    mayStop: boolean,
    repeats: number,
  ) =>
    compared(
      all.filter(({ view }) => view.axes?.model === model),
      reference,
      { cases, repeats, mayStop },
    ),
);

/** One for each variant: on the model whose cases are shown, when several are compared. */
export function useShownStandings(all: readonly Standing[]): Standing[] {
  const reference = useScreen((state) => state.reference);
  const model = useScreen((state) => state.shownModel);
  const shown = all.find(({ view }) => view.axes?.model === model) ?? all[0];
  const { untilDecided, repeats } = usePreferences();
  const { cases } = useLabView().cases;
  const mayStop = untilDecided && !shown?.view.axes && !all.some(({ scored }) => isRecording(scored[0]?.engine ?? ""));
  return comparedOn(all, shown?.view.axes?.model, reference, cases, mayStop, repeats);
}

/** One for each variant, on each of the models that the bench compares. */
export const useBenchStandings = (): Standing[] => useStandings(usePreferences(comparedModels));

export function useStandings(models: readonly ModelChoice[] = NO_MODELS): Standing[] {
  const { targets } = useSession();
  const { cases } = useLabView().cases;
  const variants = useShownVariants().flatMap((view) => viewsOn(view, models));
  const repeats = usePreferences((state) => state.repeats);
  const statuses = useEngineStatuses(variants.map(({ spec }) => spec.settings));
  const origins = variants
    .map(({ spec }) => targets.among(statuses, spec.settings, spec.name).value)
    .map((target) => (target ? targetOrigin(target) : {}));
  return standingsOf(useResults(), cases, repeats, JSON.stringify(origins), ...variants);
}
