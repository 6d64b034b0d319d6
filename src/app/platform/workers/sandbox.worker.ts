import build from "@jitl/quickjs-wasmfile-release-sync";
import wasmUrl from "@jitl/quickjs-wasmfile-release-sync/wasm?url";
import { newVariant } from "quickjs-emscripten-core";
import { runScript } from "../../../core/tools/quickjs";
import type { ScriptJob } from "../../../core/tools/sandbox";

// Fetched before the worker says that it is ready, so that a slow network is not counted as a script's time.
async function start(): Promise<void> {
  const wasmModule = await WebAssembly.compile(await (await fetch(wasmUrl)).arrayBuffer());
  const loaded = newVariant(build, { wasmModule });
  addEventListener(
    "message",
    ({ data }: MessageEvent<ScriptJob>) =>
      void runScript(loaded, data).then((result) => postMessage(result), reportError),
  );
  postMessage("ready");
}

start().catch(reportError);
