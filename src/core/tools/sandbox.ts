import type { JsonObject } from "../base/json";
import { LIMITS, type ScriptLimit } from "../base/limits";
import { TOOL_TEXT } from "../base/model-text";
import { TIMED_OUT, timedWorker, type Spawn } from "../base/timed-worker";
import type { Notes } from "../lab/notes";

export interface ScriptJob {
  file: string;
  source: string;
  args: JsonObject;
  notes: Notes;
  state: JsonObject;
}

/** `logs` has what it wrote to the console. `isText` tells the text "true" from the value. */
export type ScriptResult = { logs?: string[] } & (
  | { ok: true; text: string; isText: boolean; state: JsonObject }
  | { ok: false; reason: string; line?: number; limit?: ScriptLimit }
);

export const TIMED_OUT_SCRIPT = { reason: TOOL_TEXT.scriptTimeout, limit: "time" } as const;

export type Sandbox = (job: ScriptJob, signal: AbortSignal) => Promise<ScriptResult>;

/** QuickJS interrupts most scripts itself; one that is stuck inside a built-in needs its worker terminated. */
const GRACE_MS = 500;

export function workerSandbox(spawn: Spawn<ScriptJob, ScriptResult>): Sandbox {
  const ask = timedWorker(spawn, LIMITS.scriptMs + GRACE_MS);
  return async (job, signal) => {
    const result = await ask(job, signal);
    return result === TIMED_OUT ? { ok: false, ...TIMED_OUT_SCRIPT } : result;
  };
}
