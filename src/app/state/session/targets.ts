// Where each of the lab's variants will run.
import RECORDINGS from "../recordings.json";
import { createStore } from "zustand/vanilla";
import { fail, toProblem, type Attempt } from "../../../core/base/problem";
import type { Entrant } from "../../../core/bench/cells";
import { NO_MODELS, viewsOn } from "../../../core/bench/model-axis";
import type { Target } from "../../../core/engines/engine";
import { readFile, sourceOf } from "../../../core/files/files";
import { variantProblem } from "../../../core/lab/check-lab";
import type { Wanted } from "../../../core/lab/manifest";
import type { LabView } from "../../../core/lab/read-lab";
import { isRecording, replayTarget, type Recording } from "../../../core/recordings/recording";
import { checkReady } from "../../../core/run/readiness";
import { JUDGE } from "../../../core/score/judge";
import type { OpenLab } from "../../platform/browser-labs";
import { CURRENT, currentOf, engineSeen, freshStatuses, replaying, targetAmong, type EngineStatus } from "../engines";
import { notify } from "../notices";
import { currentWords } from "../words";
import type { SessionLab } from "./lab";
import type { Scope } from "./scope";
import { shownAmong, type SessionScreen } from "./screen";
import type { SessionServers } from "./servers";

/** By `x-example`. */
const SHIPPED_RECORDINGS = new Map(Object.entries(RECORDINGS));

/** With no engine, a shipped lab is answered by a recording of a real model, unless it has one of its own. */
export const shippedRecording = ({ manifest }: LabView) =>
  manifest?.recording ? undefined : SHIPPED_RECORDINGS.get(manifest?.example ?? "");

/** An instructor's own engine is still the chosen one on the day that it is not there. */
const NO_ANSWER = ["no-engine", "unreachable", "unknown-engine"];

const readRecording = async (file: string, text: string) =>
  (await import("../../../core/recordings/read-recording")).parseRecording(file, text);

/** Once for each time that an engine stops. */
function announceStandIn(targets: readonly Attempt<Target>[]): void {
  const standIn = targets.find(({ value }) => value && isRecording(value.engine.label))?.value;
  if (!standIn || replaying.getState() || !engineSeen.getState()) return;
  engineSeen.setState(false, true);
  notify({ text: currentWords().engine.fellBack(standIn.model) });
}

export function openTargets(
  { services, signal }: Scope,
  lab: SessionLab,
  screen: SessionScreen,
  servers: SessionServers,
) {
  /** The recordings of shipped labs, each fetched at its first run, and the lab's own, or why that cannot be read. */
  const store = createStore(() => ({ shipped: new Map<string, Recording>(), kept: null as Attempt<Recording> | null }));
  const example = () => lab.view().manifest?.example ?? "";

  function among(statuses: readonly EngineStatus[], wanted: Wanted, variant?: string): Attempt<Target> {
    const { shipped, kept } = store.getState();
    const found = targetAmong(statuses, wanted, variant, kept ? kept.value : shipped.get(example()));
    if (!kept || !NO_ANSWER.includes(found.problem?.code ?? "")) return found;
    return kept.problem ? { problem: kept.problem } : { value: replayTarget(kept.value, wanted, variant) };
  }

  let keptFrom = { path: "", text: undefined as string | undefined };
  let reading = Promise.resolve();
  function followKept(): void {
    const path = lab.view().manifest?.recording ?? "";
    const text = lab.now().files.get(path);
    if (path === keptFrom.path && text === keptFrom.text) return;
    keptFrom = { path, text };
    const read = async () =>
      path === "" ? null : { value: await readRecording(path, readFile(sourceOf(lab.now().files), path)) };
    reading = reading
      .then(read)
      .catch((error: unknown) => ({ problem: toProblem(error) }))
      .then((kept) => store.setState({ kept }));
  }
  followKept();
  lab.subscribe(followKept);

  async function askEngines(wanted: readonly Wanted[]): Promise<EngineStatus[]> {
    const [statuses] = await Promise.all([freshStatuses(wanted), reading]);
    const name = example();
    const listed = shippedRecording(lab.view());
    if (currentOf(statuses) || replaying.getState() || !listed || store.getState().shipped.has(name)) return statuses;
    const file = `recordings/${listed.file}`;
    try {
      const recording = await readRecording(file, await (await fetch(file)).text());
      store.setState(({ shipped }) => ({ shipped: new Map(shipped).set(name, recording) }));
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
    const stopping = servers.untilStop();
    const statuses = await askEngines(specs.map(({ settings }) => settings));
    const targets = specs.map(({ settings, name }) => among(statuses, settings, name));
    announceStandIn(targets);
    const started = await servers.startAll(
      specs.flatMap((spec, index) => (targets[index]?.value ? spec.servers.map(({ name }) => name) : [])),
      stopping,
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

  /** Throws if there is none. */
  async function of(wanted: Wanted, variant?: string): Promise<Target> {
    const found = among(await askEngines([wanted]), wanted, variant);
    announceStandIn([found]);
    return found.problem ? fail(found.problem) : found.value;
  }

  return {
    ...store,
    among,
    entrants,
    of,
    judge: (): Promise<Target> => of(lab.view().manifest?.judge ?? CURRENT, JUDGE.name),
  };
}

export type Targets = ReturnType<typeof openTargets>;
