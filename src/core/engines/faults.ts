// Failures on demand, to show timeouts and backoff. They are made on our side: the engine is left alone.
import type { Fetch, HttpResponse } from "./fetch";

export const FAULTS = ["busy", "stall", "drop"] as const;
export type Fault = (typeof FAULTS)[number];

/** Two refusals show the wait growing, and leave a retry that succeeds. */
const REFUSALS = 2;
const DROP_AFTER_CHARACTERS = 600;
const BUSY_BODY = JSON.stringify({ error: { message: "injected by the fault switch" } });

function stalled(signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}

/** Passes on the first lines of the real reply, never the one that ends it. */
function dropped(response: HttpResponse): HttpResponse {
  const { status, ok, headers } = response;
  if (!ok || !response.body) return response;
  const body = response.body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  let passed = 0;
  let isCut = false;
  async function read(): Promise<{ value: Uint8Array }> {
    const part = isCut ? null : await body.read();
    if (!part || part.done) throw new Error("Dropped by the fault switch.");
    const lines = (unfinished + decoder.decode(part.value, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    let kept = "";
    for (const line of lines) {
      isCut ||= passed > DROP_AFTER_CHARACTERS || /"done":\s*true|"finish_reason":\s*"/.test(line);
      if (!isCut) kept += `${line}\n`;
      passed += line.length;
    }
    return { value: new TextEncoder().encode(kept) };
  }
  return { status, ok, headers, body: { getReader: () => ({ read }) }, text: () => response.text() };
}

/** A fetch for one model call, its retries included. `onFault` hears of each attempt that is spoilt. */
export function faultyFetch(real: Fetch, current: () => Fault | null, onFault: (fault: Fault) => void): Fetch {
  let refusals = 0;
  return async (url, init) => {
    const fault = current();
    if (fault === null || (fault === "busy" && refusals++ >= REFUSALS)) return real(url, init);
    onFault(fault);
    if (fault === "busy") return new Response(BUSY_BODY, { status: 503 });
    return fault === "stall" ? stalled(init.signal) : dropped(await real(url, init));
  };
}
