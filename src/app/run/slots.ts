import type { Engine } from "../../core/engines/engine";

/** A browser has six connections to a host, and an engine's slots share one context. */
const MOST_AT_ONCE = 3;

const queues = new Map<string, { busy: number; waiting: (() => void)[] }>();

/**
 * One run's turn on an engine. Waiting here and not in the engine's queue keeps the wait out of the run's time and its
 * timeout. A run keeps its turn between model calls, so that the prompt cache still holds its prompt.
 */
export function turnOn(
  { label, slots }: Engine,
  signal: AbortSignal,
): { take: () => Promise<void>; release: () => void } {
  const queue = queues.get(label) ?? { busy: 0, waiting: [] };
  queues.set(label, queue);
  let isHeld = false;
  return {
    async take() {
      while (!isHeld && queue.busy >= Math.min(slots ?? MOST_AT_ONCE, MOST_AT_ONCE)) {
        signal.throwIfAborted();
        await new Promise<void>((wake) => {
          queue.waiting.push(wake);
          signal.addEventListener("abort", () => wake(), { once: true });
        });
      }
      if (!isHeld) queue.busy++;
      isHeld = true;
    },
    release() {
      if (!isHeld) return;
      isHeld = false;
      queue.busy--;
      for (const wake of queue.waiting.splice(0)) wake();
    },
  };
}
