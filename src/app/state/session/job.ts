// The session's one long job at a time: a bench or an experiment, with its consent, progress and results.
import { createStore } from "zustand/vanilla";
import { fail, toProblem, type Problem } from "../../../core/base/problem";
import type { BenchEvent, BenchServices } from "../../../core/bench/bench";
import type { Approval, Entrant } from "../../../core/bench/cells";
import type { Concurrency } from "../../../core/bench/lanes";
import type { ModelChoice } from "../../../core/bench/model-axis";
import { needsJudge, type Case } from "../../../core/cases/task";
import { checkCases } from "../../../core/lab/check-lab";
import type { OpenLab } from "../../platform/browser-labs";
import { notifyProblem } from "../notices";
import { batched, unlessAborted } from "../pacing";
import { MOST_AT_ONCE, preferences } from "../preferences";
import type { SessionLab } from "./lab";
import type { Log } from "./log";
import type { Notebook } from "./notebook";
import type { SessionResults } from "./results";
import type { Scope } from "./scope";
import type { SessionServers } from "./servers";
import type { Targets } from "./targets";
import type { Trust } from "./trust";

export type JobKind = "bench" | "experiment" | "grading";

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
  /** Tools that need the user's approval before it can start. */
  consent: { tools: string[]; answer: (isApproved: boolean | null) => void } | null;
}

/** What a job's work is given, once the engines, the servers, the cases and the user are ready. */
export interface Prepared {
  open: OpenLab;
  entrants: Entrant[];
  cases: Case[];
  approved: Approval;
  repeats: number;
  concurrency: Concurrency;
  services: BenchServices;
  /** For work of several benches, which otherwise count as they come. */
  expectRuns: (total: number) => void;
}

interface Parts {
  lab: SessionLab;
  targets: Targets;
  servers: SessionServers;
  trust: Trust;
  results: SessionResults;
  notebook: Notebook;
  log: Log;
}

const REFRESH_MS = 150;

export function openJob(scope: Scope, { lab, targets, servers, trust, results, notebook, log }: Parts) {
  const store = createStore<JobState>(() => ({ progress: null, failure: null, consent: null }));
  let stopping = new AbortController();
  let running = Promise.resolve();

  /** `null` calls the job off. */
  async function askConsent(entrants: readonly Entrant[]): Promise<Approval | null> {
    const gated = entrants.flatMap(({ variant }) => variant.tools.filter((tool) => tool.confirm));
    const tools = [...new Set(gated.filter((tool) => trust.needsApproval(tool)).map(({ name }) => name))];
    if (tools.length === 0) return gated.length > 0;
    const isApproved = await new Promise<boolean | null>((answer) => store.setState({ consent: { tools, answer } }));
    store.setState({ consent: null });
    const always = gated.map(({ name }) => name).filter((name) => !tools.includes(name));
    return isApproved === false && always.length > 0 ? always : isApproved;
  }

  async function prepare(signal: AbortSignal, only?: readonly string[], models?: readonly ModelChoice[]) {
    const { open, view } = lab.getState();
    if (view.problem) fail(view.problem);
    const [{ found, servers: pools }] = await Promise.all([targets.entrants(open, only, models), results.loaded]);
    const entrants = [...found.values()].map(({ value, problem }) => (problem ? fail(problem) : value));
    await checkCases(
      view,
      entrants.map(({ variant }) => variant),
      scope.services.validator,
    );
    const judge = view.cases.cases.some(needsJudge) ? await targets.judge() : undefined;
    const approved = signal.aborted ? null : await askConsent(entrants);
    return approved === null ? null : { open, entrants, servers: pools, judge, approved, cases: view.cases.cases };
  }

  async function perform(
    kind: JobKind,
    work: (prepared: Prepared) => Promise<void>,
    only?: readonly string[],
    models?: readonly ModelChoice[],
  ): Promise<void> {
    const signal = AbortSignal.any([scope.signal, (stopping = new AbortController()).signal]);
    const { repeats, concurrency } = preferences.getState();
    let [done, timed, total, began, isOver] = [0, 0, 0, 0, false];
    let withheld: Problem | undefined;

    function show(): void {
      const leftMs = timed > 0 ? ((performance.now() - began) / timed) * (total - done) : null;
      if (!isOver) store.setState({ progress: { kind, done, total, leftMs } });
    }
    const showSoon = batched(show, () => REFRESH_MS);

    function onEvent(event: BenchEvent): void {
      if (event.type === "planned") [total, began] = [Math.max(total, done + event.runs), began || performance.now()];
      if (event.type === "spared") total--;
      if (event.type === "warned" && event.problem.code === "concurrency-lowered") notifyProblem(event.problem);
      if (event.type === "finished" || event.type === "awaiting-judge") {
        done++;
        if (event.type === "awaiting-judge" || !event.isReused || event.result.judge) timed++;
      }
      if (event.type === "warned" && event.problem.code === "judge-failed") withheld ??= event.problem;
      if ("cell" in event && !results.keep(event)) withheld ??= event.result.error;
      if ("cell" in event && !event.isReused) log.add(event);
      showSoon();
    }

    async function prepareAndWork(hasWaited: boolean): Promise<void> {
      show();
      if (hasWaited) await Promise.all([results.load(), notebook.load()]);
      const prepared = await unlessAborted(prepare(signal, only, models), signal);
      if (!prepared) return;
      const services = {
        ...scope.services,
        servers: prepared.servers,
        judge: prepared.judge,
        signal,
        store: results.kept,
        mostAtOnce: MOST_AT_ONCE,
        onEvent,
      };
      await work({ ...prepared, repeats, concurrency, services, expectRuns: (runs) => (total = runs) });
      if (withheld) fail(withheld);
    }

    store.setState({ failure: null });
    show();
    const letGo = servers.hold();
    try {
      const onWait = () => store.setState({ progress: { kind, done, total, leftMs: null, isWaiting: true } });
      await scope.storage.alone(signal, onWait, (hasWaited) => prepareAndWork(hasWaited).finally(results.flush));
    } catch (error) {
      if (error !== signal.reason) store.setState({ failure: { kind, problem: toProblem(error) } });
    } finally {
      letGo();
      isOver = true;
      store.setState({ progress: null, consent: null });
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

export type Job = ReturnType<typeof openJob>;
