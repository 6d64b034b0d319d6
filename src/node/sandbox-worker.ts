import { parentPort } from "node:worker_threads";
import { runScript } from "../core/tools/quickjs";
import type { ScriptJob } from "../core/tools/sandbox";
import build from "@jitl/quickjs-wasmfile-release-sync";

parentPort?.on(
  "message",
  (job: ScriptJob) => void runScript(build, job).then((result) => parentPort?.postMessage(result)),
);
parentPort?.postMessage("ready");
