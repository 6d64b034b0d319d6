import { createContext, Script } from "node:vm";
import { Worker } from "node:worker_threads";
import type { Json, JsonObject } from "../../core/base/json";
import { LIMITS } from "../../core/base/limits";
import { fail } from "../../core/base/problem";
import { errorText } from "../../core/base/text";
import type { Services } from "../../core/run/loop";
import { checkSchema, validateValue } from "../../core/schema/ajv";
import type { Validator } from "../../core/schema/validator";
import { workerSandbox, type Sandbox } from "../../core/tools/sandbox";

const context = createContext({});
const callWork = new Script("work()");

/** Even a busy thread never gets quite all of the clock's time. */
const ENOUGH_CPU_MS = 0.9 * LIMITS.validationMs;

/**
 * A script's timeout interrupts a runaway regular expression, without the cost of a worker. It goes by the clock, which
 * runs on while the command is stopped, so the work is tried again until it has had its time on the processor.
 */
function inTime<T>(work: () => T, began = process.cpuUsage()): T {
  context.work = work;
  try {
    const result: T = callWork.runInContext(context, { timeout: LIMITS.validationMs });
    return result;
  } catch (error) {
    if (
      typeof error !== "object" ||
      error === null ||
      !("code" in error) ||
      error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT"
    )
      throw error;
    const { user, system } = process.cpuUsage(began);
    if ((user + system) / 1000 < ENOUGH_CPU_MS) return inTime(work, began);
    return fail({ code: "validation-timeout", seconds: LIMITS.validationMs / 1000 });
  }
}

const SLOW_KEYWORDS = /"(pattern|patternProperties|format|uniqueItems|\$\w*[rR]ef)"/;
const MOST_QUICK_WORK = 1e7;

/** The time limit starts a thread at each use. Without these keywords, the work is bounded by the two sizes. */
function isQuick(schema: JsonObject, value: Json): boolean {
  const text = JSON.stringify(schema);
  return !SLOW_KEYWORDS.test(text) && text.length * JSON.stringify(value).length < MOST_QUICK_WORK;
}

export const validator: Validator = {
  check: async (schema) => checkSchema(schema),
  async validate(schema, value) {
    const work = () => validateValue(schema, value);
    const result = isQuick(schema, value) ? work() : inTime(work);
    return Array.isArray(result) ? result : fail(result.problem);
  },
};

export function nodeSandbox(workerFile: URL): Sandbox {
  return workerSandbox(({ onMessage, onError }) => {
    const worker = new Worker(workerFile).on("message", onMessage).on("error", (error) => onError(errorText(error)));
    // An idle worker must not keep the command running.
    worker.unref();
    return { post: (job) => worker.postMessage(job), terminate: () => void worker.terminate() };
  });
}

// The build puts the worker beside this module.
const WORKER_FILE = "./sandbox-worker.js";

export const services: Services = { validator, sandbox: nodeSandbox(new URL(WORKER_FILE, import.meta.url)) };
