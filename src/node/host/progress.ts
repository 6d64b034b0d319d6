import { isRemark, type Problem } from "../../core/base/problem";
import type { JobEvent } from "../../core/job/host";
import { english } from "./english";
import { listener, showProgress, tell } from "./terminal";

const saidByCommand = new Set<string>();

/** Every run of a bench may have the same warning. */
export function tellOnce(text: string): void {
  const said = listener.getStore()?.said ?? saidByCommand;
  if (!said.has(text)) tell(text);
  said.add(text);
}

export const warnOnce = (warning: Problem): void =>
  tellOnce(`${isRemark(warning) ? "note" : "warning"}: ${english.problem(warning)}`);

/** Shows a job's progress and warnings in the terminal. */
export function openProgress(cache: string | undefined) {
  let [done, total, reused] = [0, 0, 0];
  let expected: string | undefined;
  return {
    /** For work of several benches, which otherwise count as they come. */
    expect: (runs: string): void => void (expected = runs),
    onEvent(event: JobEvent): void {
      if (event.type === "planned") total = event.runs;
      if (event.type === "skipped") total--;
      if (event.type === "warned") warnOnce(event.problem);
      if ((event.type === "finished" || event.type === "judged") && event.isReused) reused++;
      if (event.type === "finished" || event.type === "awaiting-judge")
        showProgress(`${++done} of ${expected ?? total} runs`);
    },
    end(): void {
      showProgress("");
      if (cache !== undefined && reused > 0) tell(`${reused} run(s) were reused from ${cache}.`);
    },
  };
}

export type TerminalProgress = ReturnType<typeof openProgress>;
