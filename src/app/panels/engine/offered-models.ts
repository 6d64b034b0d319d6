/**
 * Apache-2.0, from their makers, and with tools in their own chat templates. The first is the default. `work` is a
 * model's time against that of the first. For the Qwens, it is estimated from their parameters and quantisation.
 */
export const OFFERED_MODELS = [
  {
    name: "Granite 4.0 350M",
    url: "https://huggingface.co/ibm-granite/granite-4.0-350m-GGUF/resolve/main/granite-4.0-350m-Q8_0.gguf",
    bytes: 378_138_016,
    hint: "lessons",
    work: 1,
  },
  // Not the default, since the solution of the lesson on injection misses its goal. At 4 bits, the first lesson fails.
  {
    name: "Granite 4.0 350M Q6_K",
    url: "https://huggingface.co/ibm-granite/granite-4.0-350m-GGUF/resolve/main/granite-4.0-350m-Q6_K.gguf",
    bytes: 292_810_000,
    hint: "quick",
    work: 0.65,
  },
  {
    name: "Qwen3 0.6B",
    url: "https://huggingface.co/Qwen/Qwen3-0.6B-GGUF/resolve/main/Qwen3-0.6B-Q8_0.gguf",
    bytes: 639_446_688,
    hint: "thinks",
    work: 1.8,
  },
  {
    name: "Qwen2.5 1.5B",
    url: "https://huggingface.co/Qwen/Qwen2.5-1.5B-Instruct-GGUF/resolve/main/qwen2.5-1.5b-instruct-q4_k_m.gguf",
    bytes: 1_117_320_736,
    hint: "larger",
    work: 3.3,
  },
] as const;

/** The first model on one thread, in the first lesson: the call that reads the tools, and one that finds them cached. */
const SECONDS = { first: 18, later: 3.5 };

/** In seconds, for the first reply and for each later one. */
export function expectedWait(work: number, threads: number): [first: number, later: number] {
  // Eight threads were about three times as fast as one.
  const wait = (seconds: number) => Math.ceil((seconds * work) / Math.sqrt(threads));
  return [wait(SECONDS.first), wait(SECONDS.later)];
}
