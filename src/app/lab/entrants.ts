import type { Entrant } from "../../core/bench/bench";
import type { Target } from "../../core/engines/engine";
import type { Variant } from "../../core/lab/variant";
import type { Attempt } from "../../core/problem";
import { freshStatuses, targetAmong } from "../engine/status";
import { problemOf, type VariantView } from "./view";

/** Each variant, by name, with the engine that it will run on, or the reason why it cannot run. */
export async function entrantsOf(views: readonly VariantView[]): Promise<Map<string, Attempt<Entrant>>> {
  const [statuses, problems] = await Promise.all([
    freshStatuses(views.map(({ spec }) => spec.settings)),
    Promise.all(views.map(problemOf)),
  ]);
  return new Map(
    views.map(({ spec, read }, index): [string, Attempt<Entrant>] => {
      const problem = problems[index];
      if (problem) return [spec.name, { problem }];
      const target = targetAmong(statuses, spec.settings, spec.name);
      return [spec.name, target.problem ? target : { value: { variant: read!.variant, target: target.value } }];
    }),
  );
}

export const targetFor = async ({ settings }: Variant): Promise<Attempt<Target>> =>
  targetAmong(await freshStatuses([settings]), settings);
