// llama.cpp in the page, behind a `fetch`: to the rest it is one more llama-server, timeouts and faults included.
import { Wllama } from "@wllama/wllama/esm/index.js";
import { fail } from "../../core/base/problem";
import { errorText, hash } from "../../core/base/text";
import { modelNamed, type EngineInfo } from "../../core/engines/engine-info";
import { loadChecked, type Chances, type GpuFault } from "./gpu-check";
import { threadCount } from "./threads";
import wasmUrl from "@wllama/wllama/esm/wasm/wllama.wasm?url";

export interface Runtime {
  info: EngineInfo;
  threads: number;
  usesGpu: boolean;
  gpuFault: GpuFault | null;
  fetch: typeof fetch;
  close(): Promise<void>;
}

const CONTEXT_SIZE = 4096;

/**
 * WebAssembly has no 16-bit floats, and converting the cache of attention takes up to a quarter of the CPU's time.
 * Flash attention converts it whatever its type.
 */
const WIDE_CACHE = { cache_type_k: "f32", cache_type_v: "f32", flash_attn: false } as const;
/** That cache is twice the size, and a larger model needs the room, since the engine has 4 GB in all. */
const WIDE_CACHE_MOST_BYTES = 500e6;

function answer(wllama: Wllama, { body, signal }: RequestInit, lastError: () => string): Promise<Response> {
  const encoder = new TextEncoder();
  return new Promise((resolve, reject) => {
    const stream = new ReadableStream<Uint8Array>({
      start(controller) {
        const send = (data: unknown) => controller.enqueue(encoder.encode(`data: ${JSON.stringify(data)}\n\n`));
        function onAbort(): void {
          controller.error(signal?.reason);
          reject(signal?.reason);
        }
        function onData(chunk: object): void {
          // It has a name of its own for every model.
          send({ ...chunk, model: undefined });
          resolve(response);
        }
        function onFailure(error: unknown): void {
          // A request that cannot be parsed throws something unrelated, and only the log has the reason.
          const failure = { error: { message: /typed array/.test(errorText(error)) ? lastError() : errorText(error) } };
          resolve(Response.json(failure, { status: 400 }));
          if (!signal?.aborted) send(failure);
        }
        signal?.addEventListener("abort", onAbort);
        void wllama
          .createChatCompletion({
            ...JSON.parse(typeof body === "string" ? body : ""),
            stream: true,
            abortSignal: signal ?? undefined,
            onData,
          })
          .catch(onFailure)
          .finally(() => {
            signal?.removeEventListener("abort", onAbort);
            if (!signal?.aborted) controller.close();
            resolve(response);
          });
      },
    });
    const response = new Response(stream);
  });
}

async function nextToken(wllama: Wllama, prompt: string): Promise<Chances> {
  const { choices } = await wllama.createCompletion({ prompt, max_tokens: 1, temperature: 0, logprobs: 20 });
  // wllama declares OpenAI's old shape, and gives llama-server's.
  const { content } = choices[0]!.logprobs as unknown as {
    content: { top_logprobs: { id: number; logprob: number }[] }[];
  };
  return new Map(content[0]!.top_logprobs.map(({ id, logprob }) => [id, Math.exp(logprob)]));
}

/** wllama waits for ever if its worker cannot fetch or compile this. */
export async function fetchWasm(): Promise<Blob> {
  const response = await fetch(wasmUrl);
  const bytes = await response.arrayBuffer();
  if (!WebAssembly.validate(bytes)) throw new Error(`${wasmUrl}: HTTP ${response.status}, ${bytes.byteLength} B`);
  return new Blob([bytes], { type: "application/wasm" });
}

async function load(wasm: string, file: Blob, name: string, wantsGpu: boolean) {
  let isWorkerRefused = false;
  let lastError = "";
  let usesGpu = false;
  // Only llama.cpp's log says where the model went.
  const follow = (line: unknown) => void (usesGpu ||= /offloaded [1-9]\d*\/\d+ layers to GPU/.test(String(line)));
  const ignore = () => undefined;
  const note = (...parts: unknown[]) =>
    void (lastError =
      parts
        .map((part) => (typeof part === "string" ? part : errorText(part)))
        .join(" ")
        .trim() || lastError);
  function onError(...parts: unknown[]): void {
    note(...parts);
    // A worker that cannot start gives a bare event, which wllama only logs.
    if (parts[0]?.constructor !== Event) return;
    isWorkerRefused = true;
    void wllama.exit();
  }
  const wllama = new Wllama(
    { default: wasm },
    { logger: { debug: follow, log: ignore, warn: ignore, error: onError } },
  );
  // Its fallback build would come from a CDN.
  wllama.setCompat(null);
  try {
    await wllama.loadModel([file], {
      n_ctx: CONTEXT_SIZE,
      n_threads: threadCount(),
      n_parallel: 1,
      jinja: true,
      ...(!wantsGpu && { n_gpu_layers: 0, ...(file.size <= WIDE_CACHE_MOST_BYTES && WIDE_CACHE) }),
    });
    // A file that is no model "loads" without a word.
    if (!(wllama.getLoadedContextInfo().n_vocab > 0)) throw new Error(lastError);
  } catch (error) {
    await wllama.exit().catch(ignore);
    if (isWorkerRefused) fail({ code: "engine-not-loaded", detail: "Worker" });
    return fail({ code: "model-not-loaded", name, detail: errorText(error) || lastError });
  }
  return {
    wllama,
    usesGpu,
    lastError: () => lastError,
    nextToken: (prompt: string) => nextToken(wllama, prompt),
    close: () => wllama.exit(),
  };
}

const SAMPLES = 32;

/** Two tunings of one model have the same size, and often the same name. Hashing all of their weights would take long. */
async function digestOf(file: Blob, template: string): Promise<string> {
  const starts = Array.from({ length: SAMPLES }, (_, index) => Math.floor((index * file.size) / SAMPLES));
  const samples = await new Blob(starts.map((start) => file.slice(start, start + 1024))).arrayBuffer();
  return hash(`${file.size} ${template} ${new Uint8Array(samples).join()}`);
}

export async function startRuntime(wasm: Blob, file: Blob, name: string): Promise<Runtime> {
  const address = URL.createObjectURL(wasm);
  const { model, gpuFault } = await loadChecked((wantsGpu) => load(address, file, name, wantsGpu)).finally(() =>
    URL.revokeObjectURL(address),
  );
  const { wllama, usesGpu, lastError, close } = model;
  const template = wllama.getChatTemplate() ?? "";
  const tools = !/\btools\b/.test(template) ? "dropped" : template.includes("tool_calls") ? "yes" : "unread";
  return {
    info: {
      api: "llama",
      label: `wllama, llama.cpp ${Wllama.getLibllamaVersion()}`,
      models: [modelNamed(name, { setup: await digestOf(file, template), traits: { tools } })],
      singleModel: true,
      contextSize: CONTEXT_SIZE,
      slots: 1,
      converter: "tolerant",
    },
    threads: wllama.getNumThreads(),
    usesGpu,
    gpuFault,
    fetch: async (url, init = {}) =>
      typeof url === "string" && url.endsWith("/chat/completions")
        ? answer(wllama, init, lastError)
        : new Response(null, { status: 404 }),
    close,
  };
}
