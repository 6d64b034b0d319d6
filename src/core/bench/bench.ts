// Goes through a list of planned runs: gets each one, scores it, and keeps it. A job decides what the list is.
import { toProblem, type Problem } from "../base/problem";
import { needsJudge, type Case } from "../cases/task";
import type { CheckVerdict } from "../checks/definition";
import { eventsOf, type Run } from "../run/events";
import { markedReplies } from "../score/agreement";
import type { Scorers } from "../score/check-services";
import type { Result } from "../score/score";
import { autoConcurrency, openWorkers, type Concurrency } from "./concurrency";
import { FailureWatch, isUnanswered } from "./giving-up";
import { judgeAsker, judgeIdentity, takesTurns } from "./judging";
import { scorePlanned } from "./one-run";
import type { PlannedRun } from "./plan";
import { keepAndTell, type BenchServices, type RunEnded } from "./services";
import { runGetter } from "./shared-replies";

export interface BenchPlan {
  /** In the order to make them. */
  runs: readonly PlannedRun[];
  concurrency: Concurrency;
  stopsAt?: (error: Problem) => boolean;
  /** Given the results as they come, it gives a test for the runs that are no longer worth making. */
  skipTest?: (resultOf: (planned: PlannedRun) => Result | undefined) => (planned: PlannedRun) => boolean;
  /** Only pass or fail is needed, so a reply that has failed is not read to its end. */
  cutsFailures?: boolean;
  /** Cases whose marked replies the judge is also asked about, to measure it. */
  marked?: readonly Case[];
}

export interface BenchEnd {
  /** Of those runs that have one, in their order. */
  resultsOf: (runs: readonly PlannedRun[]) => Result[];
  /** On the marked replies, by question. */
  verdicts: ReadonlyMap<string, CheckVerdict>;
  /** Why the rest was given up. */
  problem: Problem | null;
}

type Unscored = { planned: PlannedRun; run: Run; isReused: boolean; waitedMs: number };

/** A result that another judge gave does not count. */
function storedResults(runs: readonly PlannedRun[], { store, judge }: BenchServices) {
  const series = judge && judgeIdentity(judge).series;
  return new Map<PlannedRun, Result | undefined>(
    runs.map((planned) => {
      const result = store?.resultOf?.(planned);
      return [planned, result?.judge && result.judge.series !== series ? undefined : result];
    }),
  );
}

/** Without `askJudge`, a run that needs the judge comes out as not judged. */
function scorer(services: BenchServices) {
  const judge = services.judge && judgeIdentity(services.judge);
  return async ({ planned, run, isReused, waitedMs }: Unscored, scorers: Scorers): Promise<Omit<RunEnded, "type">> => {
    const result = {
      ...(await scorePlanned(planned, run, scorers)),
      waitedMs,
      ...(judge && needsJudge(planned.case) && { judge }),
    };
    // Stopped while it was being scored. The run is kept, so that only its checks remain to do.
    if (result.isUnscored && scorers.signal.aborted) result.error = { code: "not-judged" };
    return { planned, run, result, isReused };
  };
}

async function workersFor({ concurrency }: BenchPlan, runs: readonly PlannedRun[], services: BenchServices) {
  const { signal, mostAtOnce = Infinity, onEvent } = services;
  const width = concurrency === "auto" ? Math.min(await autoConcurrency(runs, signal), mostAtOnce) : concurrency;
  return openWorkers(width, (to) => void onEvent?.({ type: "warned", problem: { code: "concurrency-lowered", to } }));
}

export async function bench(plan: BenchPlan, services: BenchServices): Promise<BenchEnd> {
  const { judge, signal, onEvent } = services;
  const results = storedResults(plan.runs, services);
  const left = plan.runs.filter((planned) => !results.get(planned));
  const workers = await workersFor(plan, left, services);
  const getRun = runGetter(plan, (planned) => results.get(planned) !== undefined, workers, services);
  const score = scorer(services);
  const askJudge = judge && judgeAsker({ ...judge, ...workers.limited(judge) }, services, workers.isConcurrent);
  const waitsForJudge = (planned: PlannedRun) => judge && needsJudge(planned.case) && takesTurns(judge, planned.target);
  const shouldSkip = plan.skipTest?.((planned) => results.get(planned));
  const failures = new FailureWatch(left.length, (error) => !signal.aborted && plan.stopsAt?.(error) === true);
  const until = { signal, isOver: () => failures.problem !== null };
  const waiting: Unscored[] = [];
  const verdicts = new Map<string, CheckVerdict>();

  async function finish(made: Unscored, scorers: Scorers): Promise<void> {
    const ended = await score(made, scorers);
    results.set(made.planned, ended.result);
    failures.finished(ended.result.error);
    await keepAndTell(services, { type: "finished", ...ended });
  }

  async function make(planned: PlannedRun, own: AbortSignal): Promise<void> {
    if (shouldSkip?.(planned)) {
      failures.skipped();
      return onEvent?.({ type: "skipped" });
    }
    const [found, waitedMs] = await workers.timed(() => getRun(planned, own));
    const made = { planned, ...found, waitedMs };
    const reason = eventsOf(made.run.events, "ended")[0]?.reason;
    if (reason === "stopped") return;
    if (reason === "error" || !waitsForJudge(planned)) return finish(made, { ...services, signal: own, askJudge });
    waiting.push(made);
    await keepAndTell(services, { type: "awaiting-judge", ...(await score(made, services)) });
  }

  async function judgeMarked(question: string): Promise<void> {
    try {
      verdicts.set(question, await askJudge!(question));
    } catch (error) {
      if (signal.aborted) return;
      if (isUnanswered(toProblem(error))) failures.problem = toProblem(error);
      else await onEvent?.({ type: "warned", problem: toProblem(error) });
    }
  }

  await onEvent?.({ type: "planned", runs: left.length + left.filter(waitsForJudge).length });
  await workers.workThrough(left, make, until);
  const judgeWaiting = (made: Unscored, own: AbortSignal) => finish(made, { ...services, signal: own, askJudge });
  for (const made of await workers.workThrough(waiting, judgeWaiting, until)) await finish(made, services);
  const marked = markedReplies((judge && plan.marked) ?? []).flatMap(({ questions }) => questions);
  await workers.workThrough(marked, judgeMarked, until);
  const resultsOf = (runs: readonly PlannedRun[]) => runs.flatMap((planned) => results.get(planned) ?? []);
  return { resultsOf, verdicts, problem: failures.problem };
}
