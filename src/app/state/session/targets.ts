// Where each of the lab's variants will run.
import RECORDED_MODELS from "../recorded-models.json";
import { createStore } from "zustand/vanilla";
import { asText, own } from "../../../core/base/json";
import { fail, toProblem, type Attempt } from "../../../core/base/problem";
import type { Entrant } from "../../../core/bench/cells";
import { NO_MODELS, viewsOn } from "../../../core/bench/model-axis";
import type { Recording } from "../../../core/bench/recording";
import type { Target } from "../../../core/engines/engine";
import { variantProblem } from "../../../core/lab/check-lab";
import type { LabView } from "../../../core/lab/read-lab";
import { checkReady } from "../../../core/run/readiness";
import type { OpenLab } from "../../platform/browser-labs";
import { currentOf, freshStatuses, replaying, targetAmong, type EngineStatus, type Wanted } from "../engines";
import type { SessionLab } from "./lab";
import type { Scope } from "./scope";
import { shownAmong, type SessionScreen } from "./screen";
import type { SessionServers } from "./servers";

/** With no engine, a shipped lab is answered by a recording of this real model. */
export const recordedModel = ({ manifest }: LabView): string | undefined =>
  asText(own(RECORDED_MODELS, manifest?.example ?? "")) || undefined;

export function openTargets(
  { services, signal }: Scope,
  lab: SessionLab,
  screen: SessionScreen,
  servers: SessionServers,
) {
  /** The recordings of shipped labs, each fetched at its first run. */
  const store = createStore<ReadonlyMap<string, Recording>>(() => new Map());
  const example = () => lab.view().manifest?.example ?? "";
  const among = (statuses: readonly EngineStatus[], wanted: Wanted, variant?: string) =>
    targetAmong(statuses, wanted, variant, store.getState().get(example()));

  async function askEngines(wanted: readonly Wanted[]): Promise<EngineStatus[]> {
    const statuses = await freshStatuses(wanted);
    const name = example();
    if (currentOf(statuses) || replaying.getState() || !recordedModel(lab.view()) || store.getState().has(name))
      return statuses;
    const file = `recordings/${name}.json`;
    try {
      const { parseRecording } = await import("../../../core/bench/read-recording");
      const recording = parseRecording(file, await (await fetch(file)).text());
      store.setState((loaded) => new Map(loaded).set(name, recording), true);
    } catch (error) {
      // The run then says that there is no engine, which is so.
      console.warn(error);
    }
    return statuses;
  }

  /**
   * Each variant, by name, with the engine that it will run on, or the reason why it cannot run. Their servers are
   * started, and asked for their tools again. `only` names some variants; those that Present hides are left out.
   */
  async function entrants(open: OpenLab, only?: readonly string[], models = NO_MODELS) {
    const names =
      only ?? shownAmong(lab.view().variants, screen.getState().hiddenVariants).map(({ spec }) => spec.name);
    const chosen = () =>
      lab
        .viewOf(open)
        .variants.filter(({ spec }) => names.includes(spec.name))
        .flatMap((view) => viewsOn(view, models));
    const specs = chosen().map(({ spec }) => spec);
    const statuses = await askEngines(specs.map(({ settings }) => settings));
    const targets = specs.map(({ settings, name }) => among(statuses, settings, name));
    const started = await servers.startAll(
      specs.flatMap((spec, index) => (targets[index]?.value ? spec.servers.map(({ name }) => name) : [])),
    );
    const entries = chosen().map(async (view, index): Promise<[string, Attempt<Entrant>]> => {
      const { spec, read, axes } = view;
      const target = targets[index]!;
      const problem =
        spec.servers.map(({ name }) => started.problems.get(name)).find(Boolean) ??
        (await variantProblem(view, services.validator)) ??
        (target.value && (await checkReady(read!.variant, target.value, signal).then(() => null, toProblem)));
      if (problem) return [spec.name, { problem }];
      return [spec.name, target.problem ? target : { value: { variant: read!.variant, target: target.value, axes } }];
    });
    return { found: new Map(await Promise.all(entries)), servers: started.servers };
  }

  return {
    ...store,
    among,
    entrants,
    /** Throws if there is none. */
    async of(wanted: Wanted): Promise<Target> {
      const { value, problem } = among(await askEngines([wanted]), wanted);
      return problem ? fail(problem) : value;
    },
  };
}

export type Targets = ReturnType<typeof openTargets>;
