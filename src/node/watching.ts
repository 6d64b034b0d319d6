import type { Problem } from "../core/base/problem";
import type { BenchEvent, BenchServices } from "../core/bench/bench";
import type { Services } from "../core/run/loop";
import { english } from "./english";
import { showProgress, stopOnInterrupt, tell } from "./terminal";

const said = new Set<string>();

/** Every run of a bench may have the same warning. */
export function warnOnce(warning: Problem): void {
  const message = english.problem(warning);
  if (!said.has(message)) tell(`warning: ${message}`);
  said.add(message);
}

/** What a bench needs to show its progress and warnings here, and to stop on a signal. `most` stands for all its parts. */
export function inTerminal(
  services: Services,
  most?: string,
): Omit<BenchServices, "onEvent"> & { onEvent: (event: BenchEvent) => void } {
  let [done, total] = [0, most];
  return {
    ...services,
    signal: stopOnInterrupt(),
    onEvent(event) {
      if (event.type === "planned") total ??= String(event.runs);
      if (event.type === "warned") warnOnce(event.problem);
      if (event.type === "finished") showProgress(`${++done} of ${total} runs`);
    },
  };
}
