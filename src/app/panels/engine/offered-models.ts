/**
 * Apache-2.0, from their makers, and with tools in their own chat templates. The first is the default. `work` is a
 * model's parameters, against those of the first.
 */
export const OFFERED_MODELS = [
  {
    name: "Granite 4.0 350M",
    url: "https://huggingface.co/ibm-granite/granite-4.0-350m-GGUF/resolve/main/granite-4.0-350m-Q8_0.gguf",
    bytes: 378_138_016,
    hint: "quick",
    work: 1,
  },
  {
    name: "Qwen3 0.6B",
    url: "https://huggingface.co/Qwen/Qwen3-0.6B-GGUF/resolve/main/Qwen3-0.6B-Q8_0.gguf",
    bytes: 639_446_688,
    hint: "thinks",
    work: 1.7,
  },
  {
    name: "Qwen2.5 1.5B",
    url: "https://huggingface.co/Qwen/Qwen2.5-1.5B-Instruct-GGUF/resolve/main/qwen2.5-1.5b-instruct-q4_k_m.gguf",
    bytes: 1_117_320_736,
    hint: "larger",
    work: 4.4,
  },
] as const;

/** The first model on one thread, in the first lesson: the call that reads the tools, and one that finds them cached. */
const SECONDS = { first: 20, later: 4 };
/** More threads were not measured to shorten the wait in proportion. */
const MOST_GAIN = 3;

/** In seconds, for the first reply and for each later one, and rounded as a guess should be. */
export function expectedWait(work: number, threads: number): [first: number, later: number] {
  const wait = (seconds: number) => Number(Math.ceil((seconds * work) / Math.min(threads, MOST_GAIN)).toPrecision(1));
  return [wait(SECONDS.first), wait(SECONDS.later)];
}
