// A tab can be frozen, a command stopped and a laptop shut. The clock runs on, and a limit must not count that time.

/** Browsers slow a hidden tab's timers to one a minute, so more readings would make a limit very late there. */
const READINGS = 10;

/** Gives the time spent of a limit. It must be read often: a longer gap than a tenth of the limit is taken for a pause. */
export function stopwatch(limitMs: number): () => number {
  let readAt = performance.now();
  let spentMs = 0;
  return () => {
    const now = performance.now();
    spentMs += Math.min(now - readAt, limitMs / READINGS);
    readAt = now;
    return spentMs;
  };
}

export interface TimeLimit {
  /** Sets no timer, so it is cheap enough to call for each token. */
  restart: () => void;
  /** Gives the time that was counted. */
  stop: () => number;
}

export function timeLimit(limitMs: number, onOver: () => void): TimeLimit {
  const spentMs = stopwatch(limitMs);
  let endMs = limitMs;
  let timer = setTimeout(check, limitMs / READINGS);
  function check(): void {
    const leftMs = endMs - spentMs();
    if (leftMs > 0) timer = setTimeout(check, Math.min(leftMs, limitMs / READINGS));
    else onOver();
  }
  return {
    restart: () => void (endMs = spentMs() + limitMs),
    stop() {
      clearTimeout(timer);
      return spentMs();
    },
  };
}
