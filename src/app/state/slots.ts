import PQueue from "p-queue";
import type { Engine } from "../../core/engines/engine";

/** A browser has six connections to a host, and an engine's slots share one context. */
const MOST_AT_ONCE = 3;

const queues = new Map<string, PQueue>();

/**
 * One run's turn on an engine. Waiting here and not in the engine's queue keeps the wait out of the run's time and its
 * timeout. A run keeps its turn between model calls, so that the prompt cache still holds its prompt.
 */
export function turnOn({ label, slots }: Engine, signal: AbortSignal) {
  const queue = queues.get(label) ?? new PQueue();
  queues.set(label, queue);
  queue.concurrency = Math.min(slots || MOST_AT_ONCE, MOST_AT_ONCE);
  let end: (() => void) | undefined;
  return {
    take: () =>
      new Promise<void>((begin, reject) => {
        const hold = () =>
          new Promise<void>((resolve) => {
            end = resolve;
            begin();
          });
        if (end) begin();
        else queue.add(hold, { signal }).catch(reject);
      }),
    release(): void {
      end?.();
      end = undefined;
    },
  };
}
