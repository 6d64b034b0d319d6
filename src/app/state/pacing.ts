/** Gives a function that has `act` run once, `ms` after its first call since the last time. */
export function batched(act: () => void, ms: () => number): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      act();
    }, ms());
  };
}

/** Lets the page answer the user between two steps that each go through every run. A timer would crawl in a hidden tab. */
export const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(null);
  });

/** Null as soon as `signal` aborts, however long the work still takes. */
export const unlessAborted = <T>(work: Promise<T>, signal: AbortSignal): Promise<T | null> =>
  new Promise((resolve, reject) => {
    if (signal.aborted) resolve(null);
    signal.addEventListener("abort", () => resolve(null));
    work.then(resolve, reject);
  });
