import { ProblemError, type Problem } from "../base/problem";
import type { ChatWatcher } from "./engine";

const MOST_RETRIES = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;
const PASSING_STATUSES = [429, 502, 503, 504];

/** A failure before any reply began. `status` is null if the connection itself failed. */
export class RequestFailure extends ProblemError {
  readonly status: number | null;
  readonly retryAfter: string | null;

  constructor(problem: Problem, status: number | null, retryAfter: string | null = null) {
    super(problem);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

function askedWaitMs(header: string | null): number {
  if (header === null) return 0;
  return (/^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

/** How long to wait before trying again, or null to give up. */
export function retryWait(refusal: RequestFailure, earlier: readonly RequestFailure[]): number | null {
  const { status } = refusal;
  // A 500 is often the request's own fault, so it gets one more chance and no more.
  const mayPass =
    status === null ||
    PASSING_STATUSES.includes(status) ||
    (status === 500 && earlier.every((past) => past.status !== 500));
  if (!mayPass || earlier.length >= MOST_RETRIES) return null;
  const waitMs = Math.max(FIRST_WAIT_MS * 2 ** earlier.length, askedWaitMs(refusal.retryAfter));
  return waitMs > LONGEST_WAIT_MS ? null : waitMs;
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    }, ms);
    function abort(): void {
      clearTimeout(timer);
      reject(signal.reason);
    }
    signal.addEventListener("abort", abort, { once: true });
  });
}

export async function withRetries<T>(
  once: () => Promise<T>,
  watcher: Pick<ChatWatcher, "signal" | "onRetry">,
): Promise<T> {
  const earlier: RequestFailure[] = [];
  for (;;) {
    try {
      return await once();
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      const waitMs = retryWait(error, earlier);
      if (waitMs === null) throw error;
      earlier.push(error);
      watcher.onRetry({ waitMs, problem: error.problem });
      await sleep(waitMs, watcher.signal);
    }
  }
}
