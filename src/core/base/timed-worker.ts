import { ProblemError } from "./problem";
import { timeLimit, type TimeLimit } from "./time-limit";

/** A worker of either platform. Its first message says that it is ready; each later one answers a request. */
export type Spawn<Request, Answer> = (listeners: {
  onMessage: (message: Answer) => void;
  onError: (detail: string) => void;
}) => { post: (request: Request) => void; terminate: () => void };

export const TIMED_OUT = Symbol("timed out");

export type TimedWorker<Request, Answer> = (
  request: Request,
  signal?: AbortSignal,
) => Promise<Answer | typeof TIMED_OUT>;

/** Asks a worker one thing at a time, and replaces it when it overruns. Starting it does not count as its time. */
export function timedWorker<Request, Answer>(
  spawn: Spawn<Request, Answer>,
  limitMs: number,
): TimedWorker<Request, Answer> {
  let worker: ReturnType<typeof spawn> | undefined;
  let waiting: { resolve: (answer: Answer) => void; reject: (error: unknown) => void } | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function discard(): void {
    worker?.terminate();
    worker = undefined;
  }

  function nextMessage(timeoutMs: number, signal?: AbortSignal): Promise<Answer | typeof TIMED_OUT> {
    let limit: TimeLimit;
    const abort = () => waiting?.reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    return new Promise<Answer | typeof TIMED_OUT>((resolve, reject) => {
      waiting = { resolve, reject };
      limit = timeLimit(timeoutMs, () => resolve(TIMED_OUT));
    }).finally(() => {
      waiting = undefined;
      limit.stop();
      signal?.removeEventListener("abort", abort);
    });
  }

  async function ask(request: Request, signal?: AbortSignal): Promise<Answer | typeof TIMED_OUT> {
    signal?.throwIfAborted();
    try {
      if (!worker) {
        worker = spawn({
          onMessage: (message) => waiting?.resolve(message),
          onError: (detail) => {
            discard();
            waiting?.reject(new ProblemError({ code: "worker-failed", detail }));
          },
        });
        if ((await nextMessage(START_LIMIT_MS, signal)) === TIMED_OUT) {
          throw new ProblemError({ code: "worker-failed", detail: "timeout" });
        }
      }
      worker.post(request);
      const answer = await nextMessage(limitMs, signal);
      if (answer === TIMED_OUT) discard();
      return answer;
    } catch (error) {
      discard();
      throw error;
    }
  }

  return (request, signal) => {
    const answer = queue.then(() => ask(request, signal));
    queue = answer.catch(() => undefined);
    return answer;
  };
}

const START_LIMIT_MS = 60_000;
