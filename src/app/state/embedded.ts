// The engine in the page. Nothing of it is fetched until the user picks a model.
import { createStore } from "zustand/vanilla";
import { attempt, fail, toProblem, type Problem } from "../../core/base/problem";
import { errorText } from "../../core/base/text";
import type { Runtime } from "../platform/embedded-runtime";
import { cachedModels, cacheName, checkGguf, downloadModel, cachedModelName } from "../platform/model-cache";
import { connecting } from "./connections";
import { notify } from "./notices";
import { prefer, preferences } from "./preferences";
import { currentWords } from "./words";

/** Its name as a connection, which a variant's `engine` may give. */
export const EMBEDDED = "embedded";

interface EmbeddedState {
  runtime: Runtime | null;
  /** `loaded` is null once the model is being read into memory. */
  starting: { name: string; loaded: number | null; total: number | null; cancel: () => void } | null;
  problem: Problem | null;
  /** Each of the two leads to a live model, and the first to the second. */
  dialog: "embed" | "install" | null;
}

export const embedded = createStore<EmbeddedState>(() => ({
  runtime: null,
  starting: null,
  problem: null,
  dialog: null,
}));

export const closeEngineDialog = (): void => embedded.setState({ dialog: null, problem: null });

const PROGRESS_MS = 150;
/** A module that does nothing but declare a 64-bit memory. */
const MEMORY_64 = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 0);

export const canEmbed = (): boolean =>
  attempt(() => "Suspending" in WebAssembly && WebAssembly.validate(MEMORY_64)).value ?? false;

export async function stopEmbedded(): Promise<void> {
  const { runtime, starting } = embedded.getState();
  starting?.cancel();
  embedded.setState({ runtime: null });
  prefer({ embeddedModel: null });
  if (connecting.getState().chosen === EMBEDDED) connecting.setState({ chosen: null });
  await runtime?.close();
}

async function engineFiles() {
  const { startRuntime, fetchWasm } = await import("../platform/embedded-runtime");
  return { startRuntime, wasm: await fetchWasm() };
}

type Fetch = (signal: AbortSignal, onProgress: (loaded: number, total: number | null) => void) => Promise<File>;

async function start(name: string, fetchModel: Fetch, cached: string | null): Promise<void> {
  embedded.getState().starting?.cancel();
  const controller = new AbortController();
  const { signal } = controller;
  function cancel(): void {
    controller.abort();
    embedded.setState({ starting: null });
  }
  let shownAt = -Infinity;
  function show(loaded: number | null, total: number | null): void {
    if (signal.aborted || (loaded !== null && performance.now() - shownAt < PROGRESS_MS)) return;
    shownAt = performance.now();
    embedded.setState({ problem: null, starting: { name, loaded, total, cancel } });
  }
  try {
    show(0, null);
    const file = await fetchModel(signal, show);
    show(null, null);
    await checkGguf(file, name);
    const { startRuntime, wasm } = await engineFiles().catch((error: unknown) =>
      fail({ code: "engine-not-loaded", detail: errorText(error) }),
    );
    signal.throwIfAborted();
    // Two models may not fit in memory together.
    const old = embedded.getState().runtime;
    embedded.setState({ runtime: null });
    await old?.close();
    const runtime = await startRuntime(wasm, file, name);
    if (signal.aborted) return await runtime.close();
    embedded.setState(({ dialog }) => ({ runtime, starting: null, dialog: dialog === "embed" ? null : dialog }));
    connecting.setState({ chosen: EMBEDDED });
    prefer({ embeddedModel: cached });
    // A missing feature is no news at each load, and the engine menu names it.
    if (runtime.gpuFault && runtime.gpuFault !== "no-f16")
      notify({ text: currentWords().embedded.gpuFaults[runtime.gpuFault] });
  } catch (error) {
    if (!signal.aborted) embedded.setState({ starting: null, problem: toProblem(error), dialog: "embed" });
  }
}

export const startFromFile = (file: File): Promise<void> => start(file.name, async () => file, null);

export const startFromCache = (file: File): Promise<void> =>
  start(cachedModelName(file.name), async () => file, file.name);

export function startFromUrl(url: string): Promise<void> {
  const cached = cacheName(url);
  const fetchModel: Fetch = async (signal, onProgress) =>
    (await cachedModels()).find(({ name }) => name === cached) ?? downloadModel(url, signal, onProgress);
  return start(cachedModelName(cached), fetchModel, cached);
}

/** After a reload, the model that was in use comes back if it is in the cache. */
export async function resumeEmbedded(): Promise<void> {
  if (connecting.getState().chosen !== EMBEDDED) return;
  const file = (await cachedModels()).find(({ name }) => name === preferences.getState().embeddedModel);
  if (file && canEmbed()) await startFromCache(file);
  if (!embedded.getState().runtime) await stopEmbedded();
}
