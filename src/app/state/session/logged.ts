// Keeps the replies of the lab's log among its results, where they can be read, marked and scored again.
import { createStore } from "zustand/vanilla";
import { toProblem, type Problem } from "../../../core/base/problem";
import { planRuns } from "../../../core/bench/plan";
import type { Task } from "../../../core/cases/task";
import { readFile, sourceOf } from "../../../core/files/files";
import { loggedIn, type Logged } from "../../../core/job/logged";
import type { Run } from "../../../core/run/events";
import { batched, nextTask } from "../pacing";
import type { Scope } from "../scope";
import { currentWords } from "../words";
import type { SessionLab } from "./lab";
import type { SessionResults } from "./results";

const AFTER_TYPING_MS = 400;

export function openLogged({ services, signal }: Scope, lab: SessionLab, results: SessionResults) {
  const store = createStore<{ logged: Logged | null; problem: Problem | null }>(() => ({
    logged: null,
    problem: null,
  }));
  let read: { text: string; runOf: (task: Task) => Run | undefined } | undefined;

  async function follow(): Promise<void> {
    const { manifest, cases } = lab.view();
    if (!manifest?.log || signal.aborted) return store.setState({ logged: null, problem: null });
    const text = readFile(sourceOf(lab.now().files), manifest.log);
    if (read?.text !== text) {
      const { loggedRuns } = await import("../../../core/watch/logged-runs");
      read = { text, runOf: await loggedRuns(manifest.log, text, services.validator, nextTask) };
    }
    const [logged, { runOf }] = [loggedIn(manifest, text, currentWords().watch.logged), read];
    const perform = async (each: Task) => runOf(each)!;
    const runs = planRuns({ ...logged, perform }, cases.cases.filter(runOf), 1, false);
    // Those that are stored are scored again with all the others.
    const fresh = runs.filter((planned) => !results.has(planned));
    const { bench } = await import("../../../core/bench/bench");
    await bench({ runs: fresh, concurrency: 1 }, { ...services, signal, store: { keep: results.keep } });
    await results.flush();
    store.setState({ logged, problem: null });
  }

  let following: Promise<unknown> = results.loaded;
  const catchUp = () =>
    (following = following
      .then(follow)
      .catch((error: unknown) => store.setState({ logged: null, problem: toProblem(error) })));
  const catchUpSoon = batched(
    () => void catchUp(),
    () => AFTER_TYPING_MS,
  );
  lab.subscribe(({ view }) => (view.manifest?.log ?? store.getState().logged) && catchUpSoon());
  return { ...store, loaded: catchUp() };
}
