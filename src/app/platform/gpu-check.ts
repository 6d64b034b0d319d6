// Some graphics adapters give wrong numbers, which look like a weak model. So the GPU must first agree with the CPU.

/** Why a model runs on the CPU although there is a GPU. */
export type GpuFault = "no-f16" | "failed" | "disagrees";

/** The probabilities of the likeliest next tokens, by their ids. */
export type Chances = ReadonlyMap<number, number>;

export interface Loaded {
  usesGpu: boolean;
  nextToken(prompt: string): Promise<Chances>;
  close(): Promise<void>;
}

const PROMPT = "Anna keeps three goats and Omar keeps five hens. On market day, she sold one of";
/** The second adds one token to the cached first, since a GPU has other code for one token than for many. */
const PROMPTS = [PROMPT, `${PROMPT} her`];
/**
 * With granite-4.0-350m, other arithmetic on the same weights moves up to 0.03 at 8 bits and 0.08 at 4 bits. One zeroed
 * matrix moves 0.20.
 */
const TOLERANCE = 0.15;

/** The share of the probability that has moved: 0 for the same numbers, and NaN if one is no number. */
function distance(a: Chances, b: Chances): number {
  const tokens = [...new Set([...a.keys(), ...b.keys()])];
  return tokens.reduce((sum, id) => sum + Math.abs((a.get(id) ?? 0) - (b.get(id) ?? 0)), 0) / 2;
}

async function answers(model: Loaded): Promise<Chances[]> {
  const given: Chances[] = [];
  for (const prompt of PROMPTS) given.push(await model.nextToken(prompt));
  return given;
}

/** `navigator.gpu` is there even with no adapter, or with one that only emulates. */
async function realAdapter(): Promise<GPUAdapter | null> {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  return adapter && !adapter.info.isFallbackAdapter ? adapter : null;
}

/** One copy is closed before the next is loaded, since two may not fit in memory. */
export async function loadChecked<Model extends Loaded>(
  load: (wantsGpu: boolean) => Promise<Model>,
): Promise<{ model: Model; gpuFault: GpuFault | null }> {
  const adapter = await realAdapter();
  const onCpu = await load(false);
  // Without this feature, llama.cpp leaves the GPU alone and does not say so.
  if (!adapter?.features.has("shader-f16")) return { model: onCpu, gpuFault: adapter && "no-f16" };
  const expected = await answers(onCpu).catch(() => null);
  if (!expected) return { model: onCpu, gpuFault: "failed" };
  await onCpu.close();

  const onGpu = await load(true).catch(() => null);
  const given = onGpu?.usesGpu ? await answers(onGpu).catch(() => null) : null;
  if (onGpu && given?.every((chances, index) => distance(chances, expected[index]!) <= TOLERANCE))
    return { model: onGpu, gpuFault: null };
  await onGpu?.close();
  return { model: await load(false), gpuFault: given ? "disagrees" : "failed" };
}
