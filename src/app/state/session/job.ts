// The session's one long job at a time: a bench or an experiment, with its progress.
import { createStore } from "zustand/vanilla";
import { fail, toProblem, type Problem } from "../../../core/base/problem";
import type { RunEnded } from "../../../core/bench/services";
import type { Host, JobEvent } from "../../../core/job/host";
import type { JobOptions } from "../../../core/job/prepare";
import type { LabFiles } from "../../../core/lab/lab-files";
import type { LabView } from "../../../core/lab/read-lab";
import type { OpenLab } from "../../platform/browser-labs";
import { notifyProblem } from "../notices";
import { batched } from "../pacing";
import { preferences } from "../preferences";
import type { Scope } from "../scope";
import type { SessionHost } from "./host";
import type { SessionLab } from "./lab";
import type { Log } from "./log";
import type { Notebook } from "./notebook";
import type { SessionResults } from "./results";
import type { SessionServers } from "./servers";

export type JobKind = "bench" | "experiment" | "grading" | "goal";

export interface JobProgress {
  kind: JobKind;
  done: number;
  total: number;
  /** `null` until a run has been timed. */
  leftMs: number | null;
  /** Another tab is running a job of this lab. */
  isWaiting?: boolean;
}

interface JobState {
  progress: JobProgress | null;
  /** Why the last one did not start, or ended early. */
  failure: { kind: JobKind; problem: Problem } | null;
}

/** What a job's work is given. */
export interface Started {
  open: OpenLab;
  lab: LabView;
  options: Pick<JobOptions, "repeats" | "concurrency">;
  host: Host;
  /** For work of several benches, which otherwise count as they come. */
  expectRuns: (total: number) => void;
}

interface Parts {
  lab: SessionLab;
  host: SessionHost;
  servers: SessionServers;
  results: SessionResults;
  notebook: Notebook;
  log: Log;
}

const REFRESH_MS = 150;

export function openJob(scope: Scope, { lab, host: { hostFor }, servers, results, notebook, log }: Parts) {
  const store = createStore<JobState>(() => ({ progress: null, failure: null }));
  let stopping = new AbortController();
  let running = Promise.resolve();

  /** `on` is the lab that its host serves, where that is not the open one. */
  async function perform(kind: JobKind, work: (started: Started) => Promise<void>, on?: LabFiles): Promise<void> {
    const own = (stopping = new AbortController());
    const signal = AbortSignal.any([scope.signal, own.signal]);
    const { repeats, concurrency } = preferences.getState();
    let [done, timed, total, began, isOver] = [0, 0, 0, 0, false];
    /** What went wrong, where no stored result will show it. */
    let unshown: Problem | undefined;

    function show(): void {
      const leftMs = timed > 0 ? ((performance.now() - began) / timed) * (total - done) : null;
      if (!isOver) store.setState({ progress: { kind, done, total, leftMs } });
    }
    const showSoon = batched(show, () => REFRESH_MS);

    function onEvent(event: JobEvent): void {
      if (event.type === "planned") [total, began] = [Math.max(total, done + event.runs), began || performance.now()];
      if (event.type === "skipped") total--;
      if (event.type === "warned" && event.problem.code === "concurrency-lowered") notifyProblem(event.problem);
      if (event.type === "finished" || event.type === "awaiting-judge") {
        done++;
        if (event.type === "awaiting-judge" || !event.isReused || event.result.judge) timed++;
      }
      if (event.type === "warned" && event.problem.code === "judge-failed") unshown ??= event.problem;
      if (event.type === "gave-up") unshown = event.problem;
      if ((event.type === "finished" || event.type === "judged") && !event.isReused) log.add(event);
      showSoon();
    }

    function keep(ended: RunEnded): void {
      const { error } = ended.result;
      if (!results.keep(ended) && ended.type === "finished" && error?.code !== "not-judged") unshown ??= error;
    }

    async function start(hasWaited: boolean): Promise<void> {
      show();
      await (hasWaited ? Promise.all([results.load(), notebook.load()]) : results.loaded);
      const host = { ...hostFor(own, on), store: { ...results.stored, keep }, onEvent };
      const expectRuns = (runs: number) => void (total = runs);
      await work({ open: lab.now(), lab: lab.view(), options: { repeats, concurrency }, host, expectRuns });
      if (unshown) fail(unshown);
    }

    store.setState({ failure: null });
    show();
    const letGo = servers.hold();
    try {
      const onWait = () => store.setState({ progress: { kind, done, total, leftMs: null, isWaiting: true } });
      await scope.storage.alone(signal, onWait, (hasWaited) => start(hasWaited).finally(results.flush));
    } catch (error) {
      if (error !== signal.reason && (began > 0 || !signal.aborted))
        store.setState({ failure: { kind, problem: toProblem(error) } });
    } finally {
      letGo();
      isOver = true;
      store.setState({ progress: null });
    }
  }

  return {
    ...store,
    /** Does nothing while another is running. */
    start: (...task: Parameters<typeof perform>): Promise<void> =>
      store.getState().progress ? running : (running = perform(...task)),
    stop(): void {
      if (store.getState().progress?.total === 0) servers.stopStarting();
      stopping.abort();
    },
    ended: () => running,
  };
}

export type SessionJob = ReturnType<typeof openJob>;
