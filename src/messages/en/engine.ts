// Connecting to an engine.
import { counter } from "../format/numbers";

const count = counter("en");

export const engineWords = {
  engine: {
    keep: "Keep a recording in this lab",
    keepHint: "Of the runs on the stage and the bench's results. It answers whenever no engine does.",
    kept: (calls: number, path: string) =>
      `Kept ${count(calls, "model call")} in \`${path}\`. They answer whenever no engine does.`,
    nothingToKeep: "There is nothing to record yet. Run an input or the bench on a live model first.",
    standIn: (model: string) =>
      `No engine is connected, so a recording of ${model} answers. The menu above connects one.`,
    editedSinceRecorded: (model: string) =>
      `Your edit needs a live model. The recording of ${model} has only the lab as it came, and its guide’s edits.`,
    answersAgain: (address: string) =>
      `The engine${address && ` at ${address}`} could not be used at the time. It has answered since.`,
    fellBack: (model: string) =>
      `The engine no longer answers, so a recording of ${model} does. What ran live is kept.`,
    anyEngine: "Use whichever engine answers",

    replay: "Replay a recording",
    recording: "Recording",
    replaying: "A recording answers in place of any engine, and only what it recorded.",
    leaveReplay: "Use a live engine",
    label: (state: string) => `Engine: ${state}`,
    looking: "Looking…",
    slow: "slow to answer",
    slowHint:
      "The engine is slow to answer, probably because the machine is busy. Runs wait for it, up to the timeout.",
    modelName: (name: string, isCloud: boolean) => (isCloud ? `${name} (cloud: leaves this machine)` : name),
    failing: "not usable",
    states: {
      "no-engine": "No engine",
      unreachable: "not running",
      "connection-broken": "connection failed",
      "only-cloud-models": "no local model",
      "origin-refused": "origin refused",
      "permission-denied": "blocked by the browser",
      "mixed-content": "blocked by the browser",
      "wrong-key": "wrong key",
      "unknown-model": "unknown model",
      "no-models": "no model",
      "not-an-engine": "not an engine",
      loading: "still loading",
      timeout: "no answer",
    },
    apis: { llama: "llama-server", ollama: "Ollama", openai: "OpenAI-compatible" },
    models: (models: number) => count(models, "model"),
    open: "Open the engine menu",
    another: "Another address",
    anotherHint: "Another address, such as localhost:1234/v1",
    connect: "Connect",
    model: "Model",
    details: "Key, address and API",
    key: "API key",
    keyHint: "Kept in this browser only, never in a lab or a report",
    address: "Address",
    nameHint: "What a variant's engine setting calls this connection",
    api: "API",
    detect: "Detect",
    remove: "Remove this connection",
    timeout: "Timeout (seconds)",
    timeoutHint: "The silence allowed in one attempt",
  },
  install: {
    none: "No engine answers on this computer.",
    offer: "Install an engine",
    system: "Your system",
    first: {
      macOS: "In Terminal, install llama.cpp. This needs Homebrew, from `brew.sh`.",
      Windows: "In PowerShell, install llama.cpp.",
      Linux: "In a terminal, install llama.cpp.",
    },
    second: "In a new window, start it, and leave it running. The first time, it downloads a small model (378 MB).",
    copy: "Copy",
    copyOf: (command: string) => `Copy ${command}`,
    ollama: "Ollama works too: install it from ollama.com, then run `ollama pull qwen3:1.7b`.",
    waiting: "Waiting for the engine. This page finds it by itself.",
    found: (engine: string) => `${engine} answers.`,
  },
  embedded: {
    name: "In this page",
    offer: "Run a model in this page",
    needsHttps: "To run a model in this page, open it over https.",
    hint: "llama.cpp runs in the browser, with nothing to install. A download is kept for next time. An installed engine is several times as fast.",
    hints: {
      lessons: "used by most lessons; Apache-2.0",
      quick: "the same, quicker and a little less accurate",
      thinks: "can reason first; Apache-2.0",
      larger: "larger and slower; Apache-2.0",
    },
    wait: (first: number, later: number) => `About ${first} s for a first reply, then ${later} s each`,
    waitHint: (threads: number) =>
      `Estimated for ${count(threads, "thread")} of this computer, from the first model's measured time on the first lesson. A longer prompt or reply takes longer, and a GPU less.`,
    download: (size: string) => `Download, ${size}`,
    use: "Use",
    url: "The address of a .gguf file",
    fetch: "Download",
    file: "A .gguf file on this computer",
    empty: (size: string) => `Empty the cache (${size})`,
    downloading: (name: string) => `Downloading ${name}…`,
    loading: (name: string) => `Loading ${name}…`,
    progress: "The model's progress",
    runsOn: (threads: number, usesGpu: boolean) => (usesGpu ? "WebGPU" : `CPU, ${count(threads, "thread")}`),
    gpuFaults: {
      "no-f16": "The model runs on the CPU: this browser offers the GPU without the 16-bit numbers that it needs.",
      failed: "The model runs on the CPU: it could not be started and checked on the GPU.",
      disagrees: "The model runs on the CPU: the GPU gave wrong numbers on a test prompt.",
    },
    unload: "Unload the model",
  },
};
