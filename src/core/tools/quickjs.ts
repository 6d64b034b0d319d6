import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { asObject, asText, isObject, jsonText, parseJson } from "../base/json";
import { LIMITS, type ScriptLimit } from "../base/limits";
import { TOOL_TEXT } from "../base/model-text";
import { errorText, shorten } from "../base/text";
import { stopwatch } from "../base/time-limit";
import { TIMED_OUT_SCRIPT, type ScriptJob, type ScriptResult } from "./sandbox";

const WASM_PAGE_BYTES = 65_536;
const STACK_BYTES = 128 * 1024;
const OUT_OF_MEMORY = "InternalError: out of memory";

// Runs inside the sandbox. Only JSON text crosses its border.
const CALLER = `async (module, input) => {
  if (typeof module?.default !== "function") throw new Error(${JSON.stringify(TOOL_TEXT.noDefaultExport)});
  const { args, notes, state } = JSON.parse(input);
  const value = await module.default(args, { notes, state });
  const text = typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  return JSON.stringify({ text, isText: typeof value === "string", state });
}`;

const CONSOLE = `(write) => {
  const show = (value) => {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return String(value);
    }
  };
  const log = (...values) => write(values.map(show).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
}`;

class ScriptError extends Error {
  trace = "";
}

/** The innermost place of a stack trace that is in the script. */
function lineIn(file: string, error: unknown): number | undefined {
  const after = error instanceof ScriptError ? error.trace.split(`${file}:`)[1] : undefined;
  return Number.parseInt(after ?? "") || undefined;
}

function thrown(context: QuickJSContext, error: QuickJSHandle): Error {
  const value: unknown = context.dump(error);
  if (!isObject(value)) return new Error(String(value));
  const name = asText(value.name);
  const message = `${name && name !== "Error" ? `${name}: ` : ""}${asText(value.message) || JSON.stringify(value)}`;
  return Object.assign(new ScriptError(message), { trace: asText(value.stack) });
}

function settled(
  context: QuickJSContext,
  result: { error: QuickJSHandle } | { error?: undefined; value: QuickJSHandle },
): QuickJSHandle {
  if (result.error) throw thrown(context, result.error);
  context.runtime.executePendingJobs();
  const state = context.getPromiseState(result.value);
  if (state.type === "pending") throw new Error(TOOL_TEXT.neverSettled);
  if (state.type === "rejected") throw thrown(context, state.error);
  return state.value;
}

function failureOf(error: unknown, memory: WebAssembly.Memory): { reason: string; limit?: ScriptLimit } {
  const reason = errorText(error);
  // With no room left for an error, QuickJS throws null.
  const isFull = reason === "null" && memory.buffer.byteLength > LIMITS.scriptBytes / 2;
  if (isFull || reason === OUT_OF_MEMORY) return { reason: OUT_OF_MEMORY, limit: "memory" };
  if (reason === "InternalError: string too long") return { reason, limit: "memory" };
  return /^(Internal|Syntax)Error: stack overflow$/.test(reason) ? { reason, limit: "stack" } : { reason };
}

/** Blocks while the script runs, so call it in a worker. The whole module is dropped afterwards, handles and all. */
export async function runScript(
  build: QuickJSSyncVariant,
  { file, source, ...input }: ScriptJob,
): Promise<ScriptResult> {
  // QuickJS's own memory limit does not cap the total; the size of its WebAssembly memory does.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: LIMITS.scriptBytes / WASM_PAGE_BYTES });
  const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(build, { wasmMemory }))).newRuntime();
  const spentMs = stopwatch(LIMITS.scriptMs);
  let isInterrupted = false;
  runtime.setMaxStackSize(STACK_BYTES);
  runtime.setInterruptHandler(() => (isInterrupted = spentMs() > LIMITS.scriptMs));
  const logs: string[] = [];
  const logged = () => logs.length > 0 && { logs };
  try {
    const context = runtime.newContext();
    const write = context.newFunction("write", (line) => {
      if (logs.length < LIMITS.logLines) logs.push(shorten(context.getString(line), LIMITS.logLineCharacters));
      else logs[LIMITS.logLines] = "…";
    });
    context.callFunction(settled(context, context.evalCode(CONSOLE)), context.undefined, write);
    const caller = settled(context, context.evalCode(CALLER));
    const module = settled(context, context.evalCode(source, file, { type: "module" }));
    const output = settled(
      context,
      context.callFunction(caller, context.undefined, module, context.newString(jsonText(input))),
    );
    const { text, isText, state } = asObject(parseJson(context.getString(output)));
    if (typeof text !== "string") return { ok: false, reason: TOOL_TEXT.unreadableResult };
    return { ok: true, text, isText: isText === true, state: asObject(state), ...logged() };
  } catch (error) {
    const failure = isInterrupted ? TIMED_OUT_SCRIPT : failureOf(error, wasmMemory);
    return { ok: false, ...failure, line: lineIn(file, error), ...logged() };
  }
}
