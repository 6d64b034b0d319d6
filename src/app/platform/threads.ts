const MOST_THREADS = 8;

/** For the engine in the page. Two hardware threads are usually one core, but a small machine needs all that it has. */
export function threadCount(): number {
  // Threads share memory, which only an isolated page may do.
  const hardware = crossOriginIsolated ? navigator.hardwareConcurrency : 1;
  return Math.min(MOST_THREADS, Math.max(Math.min(2, hardware), Math.floor(hardware / 2)));
}
