// Failures on demand, to show timeouts and backoff. They are made on our side: the engine is left alone.

export const FAULTS = ["busy", "stall", "drop"] as const;
export type Fault = (typeof FAULTS)[number];

/** Two refusals show the wait growing, and leave a retry that succeeds. */
const REFUSALS = 2;
const DROP_AFTER_CHARACTERS = 600;
const BUSY_BODY = JSON.stringify({ error: { message: "injected by the fault switch" } });

function stalled(signal: AbortSignal | null | undefined): Promise<never> {
  return new Promise((_resolve, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
}

/** Passes on the first lines of the real reply, never the one that ends it. */
function dropped(response: Response): Response {
  if (!response.ok || !response.body) return response;
  let unfinished = "";
  let passed = 0;
  const cutter = new TransformStream<string, string>({
    transform(text, controller) {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        if (passed > DROP_AFTER_CHARACTERS || /"done":\s*true|"finish_reason":\s*"/.test(line))
          return controller.terminate();
        passed += line.length;
        controller.enqueue(`${line}\n`);
      }
    },
  });
  return new Response(
    response.body.pipeThrough(new TextDecoderStream()).pipeThrough(cutter).pipeThrough(new TextEncoderStream()),
  );
}

/** A fetch for one model call, its retries included. `onFault` hears of each attempt that is spoilt. */
export function faultyFetch(
  real: typeof fetch,
  current: () => Fault | null,
  onFault: (fault: Fault) => void,
): typeof fetch {
  let refusals = 0;
  return async (url, init) => {
    const fault = current();
    if (fault === null || (fault === "busy" && refusals++ >= REFUSALS)) return real(url, init);
    onFault(fault);
    if (fault === "busy") return new Response(BUSY_BODY, { status: 503 });
    return fault === "stall" ? stalled(init?.signal) : dropped(await real(url, init));
  };
}
