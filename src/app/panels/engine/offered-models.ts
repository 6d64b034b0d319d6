/** Apache-2.0, from their makers, and with tools in their own chat templates. The first is the default. */
export const OFFERED_MODELS = [
  {
    name: "Granite 4.0 350M",
    url: "https://huggingface.co/ibm-granite/granite-4.0-350m-GGUF/resolve/main/granite-4.0-350m-Q8_0.gguf",
    bytes: 378_138_016,
    hint: "quick",
  },
  {
    name: "Qwen3 0.6B",
    url: "https://huggingface.co/Qwen/Qwen3-0.6B-GGUF/resolve/main/Qwen3-0.6B-Q8_0.gguf",
    bytes: 639_446_688,
    hint: "thinks",
  },
  {
    name: "Qwen2.5 1.5B",
    url: "https://huggingface.co/Qwen/Qwen2.5-1.5B-Instruct-GGUF/resolve/main/qwen2.5-1.5b-instruct-q4_k_m.gguf",
    bytes: 1_117_320_736,
    hint: "larger",
  },
] as const;
