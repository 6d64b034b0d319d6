// The recording that answers for this lab when no engine does.
import RECORDINGS from "../recordings.json";
import { createStore } from "zustand/vanilla";
import { toProblem, type Attempt } from "../../../core/base/problem";
import { readFile, sourceOf } from "../../../core/files/files";
import { chooseTarget, type Engines, type Wish } from "../../../core/job/targets";
import type { LabView } from "../../../core/lab/read-lab";
import { isRecording, type Recording } from "../../../core/recordings/recording";
import { engineSeen, freshEngines } from "../engines";
import { notify } from "../notices";
import { currentWords } from "../words";
import type { SessionLab } from "./lab";

interface ShippedRecording {
  file: string;
  model: string;
  /** The hash of the variant that the next step makes, where the guide takes that step. */
  nextVariant?: string;
}

/** By `x-example`. */
const SHIPPED_RECORDINGS = new Map<string, ShippedRecording>(Object.entries(RECORDINGS));

/** With no engine, a shipped lab is answered by a recording of a real model, unless it has one of its own. */
export const shippedRecording = ({ manifest }: LabView) =>
  manifest?.recording ? undefined : SHIPPED_RECORDINGS.get(manifest?.example ?? "");

const readRecording = async (file: string, text: string) =>
  (await import("../../../core/recordings/read-recording")).parseRecording(file, text);

interface Recordings {
  /** Those of shipped labs, each fetched at its first run. */
  shipped: ReadonlyMap<string, Recording>;
  /** The lab's own, or why that cannot be read. */
  kept: Attempt<Recording> | null;
}

export function standInOf({ shipped, kept }: Recordings, example: string | null | undefined): Engines["standIn"] {
  const value = shipped.get(example ?? "");
  return kept ? { recording: kept, isOwn: true } : value && { recording: { value }, isOwn: false };
}

/** Once for each time that an engine stops. */
function announceStandIn(engines: Engines, wishes: readonly Wish[]): void {
  if (engines.replay || !engineSeen.getState()) return;
  const standIn = wishes
    .map((wish) => chooseTarget(engines, wish).value)
    .find((target) => target && isRecording(target.engine.label));
  if (!standIn) return;
  engineSeen.setState(false, true);
  notify({ text: currentWords().engine.fellBack(standIn.model), problem: { code: "no-engine" } });
}

export function openStandIn(lab: SessionLab) {
  const store = createStore<Recordings>(() => ({ shipped: new Map(), kept: null }));
  const example = () => lab.view().manifest?.example ?? "";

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

  async function fetchShipped(): Promise<void> {
    const [name, listed] = [example(), shippedRecording(lab.view())];
    if (!listed || store.getState().shipped.has(name)) return;
    const file = `recordings/${listed.file}`;
    try {
      const recording = await readRecording(file, await (await fetch(file)).text());
      store.setState(({ shipped }) => ({ shipped: new Map(shipped).set(name, recording) }));
    } catch (error) {
      // The run then says that there is no engine, which is so.
      console.warn(error);
    }
  }

  /** The engines as they answer now, with the recording that stands in for them. */
  async function engines(wishes: readonly Wish[]): Promise<Engines> {
    const [fresh] = await Promise.all([freshEngines(wishes), reading]);
    if (!fresh.current.value && !fresh.replay) await fetchShipped();
    const all = { ...fresh, standIn: standInOf(store.getState(), example()) };
    announceStandIn(all, wishes);
    return all;
  }

  return { ...store, engines };
}

export type StandIn = ReturnType<typeof openStandIn>;
