import type { Entrant } from "../../core/bench/bench";
import type { Target } from "../../core/engines/engine";
import type { LabFiles } from "../../core/lab/edit";
import type { Variant } from "../../core/lab/variant";
import type { Services } from "../../core/loop/loop";
import { checkReady } from "../../core/loop/readiness";
import { toProblem, type Attempt } from "../../core/problem";
import { NO_MODELS, viewsOn } from "../bench/model-choice";
import { freshStatuses, targetAmong } from "../engine/status";
import { isShown } from "../present/view";
import { startServers } from "../servers/pools";
import { services } from "../workers/services";
import { problemOf, viewOf } from "./view";

/**
 * Each variant, by name, with the engine that it will run on, or the reason why it cannot run. Their servers are
 * started, and asked for their tools again. `only` names some variants; those that Present hides are left out.
 */
export async function entrantsOf(
  lab: LabFiles,
  only?: readonly string[],
  models = NO_MODELS,
): Promise<{ entrants: Map<string, Attempt<Entrant>>; services: Services }> {
  const chosen = () =>
    viewOf(lab)
      .variants.filter(({ spec }) => only?.includes(spec.name) ?? isShown(spec.name))
      .flatMap((view) => viewsOn(view, models));
  const specs = chosen().map(({ spec }) => spec);
  const statuses = await freshStatuses(specs.map(({ settings }) => settings));
  const targets = specs.map(({ settings, name }) => targetAmong(statuses, settings, name));
  const needed = specs.flatMap((spec, index) => (targets[index]?.value ? spec.servers.map(({ name }) => name) : []));
  const { servers, problems } = await startServers(needed);
  const entries = chosen().map(async (view, index): Promise<[string, Attempt<Entrant>]> => {
    const { spec, read, axes } = view;
    const target = targets[index]!;
    const problem =
      spec.servers.map(({ name }) => problems.get(name)).find(Boolean) ??
      (await problemOf(view)) ??
      (target.value &&
        (await checkReady(read!.variant, target.value, new AbortController().signal).then(() => null, toProblem)));
    if (problem) return [spec.name, { problem }];
    return [spec.name, target.problem ? target : { value: { variant: read!.variant, target: target.value, axes } }];
  });
  return { entrants: new Map(await Promise.all(entries)), services: { ...services, servers } };
}

export const targetFor = async ({ settings }: Variant): Promise<Attempt<Target>> =>
  targetAmong(await freshStatuses([settings]), settings);
