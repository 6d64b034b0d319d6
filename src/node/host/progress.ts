import type { Problem } from "../../core/base/problem";
import type { BenchEvent, BenchServices } from "../../core/bench/bench";
import type { Services } from "../../core/run/loop";
import { english } from "./english";
import { openCache } from "./run-cache";
import { showProgress, stopOnInterrupt, tell } from "./terminal";

const said = new Set<string>();

/** Every run of a bench may have the same warning. */
export function warnOnce(warning: Problem): void {
  const message = english.problem(warning);
  if (!said.has(message)) tell(`warning: ${message}`);
  said.add(message);
}

export interface Watching extends Omit<BenchServices, "onEvent"> {
  onEvent: (event: BenchEvent) => void;
  /** Clears the progress. */
  end: () => void;
}

/** What a bench needs to show its progress and warnings here, and to stop on a signal. `most` stands for all its parts. */
export function inTerminal(services: Services, flags: { cache?: string }, most?: string): Watching {
  const cache = flags.cache === undefined ? undefined : openCache(flags.cache);
  let [done, total] = [0, 0];
  return {
    ...services,
    signal: stopOnInterrupt(),
    store: cache?.store,
    onEvent(event) {
      cache?.onEvent(event);
      if (event.type === "planned") total = event.runs;
      if (event.type === "spared") total--;
      if (event.type === "warned") warnOnce(event.problem);
      if (event.type === "finished" || event.type === "awaiting-judge")
        showProgress(`${++done} of ${most ?? total} runs`);
    },
    end() {
      showProgress("");
      if (cache?.reused()) tell(`${cache.reused()} run(s) were reused from ${flags.cache}.`);
    },
  };
}
