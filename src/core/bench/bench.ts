// The one bench job. The page, the command and the experiments all run their cases through it.
import { fail, toProblem, type Problem } from "../base/problem";
import { shorten } from "../base/text";
import { needsJudge, type Case } from "../cases/task";
import type { CheckVerdict } from "../checks/definition";
import type { Target } from "../engines/engine";
import { eventsOf, type Run } from "../run/events";
import type { Services } from "../run/loop";
import { markedReplies } from "../score/agreement";
import type { Scorers } from "../score/check-services";
import { verdictIn } from "../score/judge";
import { lossTest } from "../score/lost";
import type { Result } from "../score/score";
import type { Cell } from "./cells";
import { judgeCell, judgeIdentity, takesTurns } from "./judging";
import { autoConcurrency, openLanes, type Concurrency } from "./lanes";
import { runCell, scoreCell } from "./run-cell";
import { borrowing, kinOf } from "./sharing";

export interface BenchPlan {
  /** In the order to run them. */
  cells: readonly Cell[];
  concurrency: Concurrency;
  /** Asks the model even for what is stored. */
  afresh?: boolean;
  stopsAt?: (error: Problem) => boolean;
  /** Given the results as they come, it gives a test for the cells that are no longer worth running. */
  spares?: (resultOf: (cell: Cell) => Result | undefined) => (cell: Cell) => boolean;
  /** Only pass or fail is needed, so a reply that has failed is not read to its end. */
  cutsFailures?: boolean;
  /** Cases whose marked replies the judge is also asked about, to measure it. */
  marked?: readonly Case[];
}

/** Runs kept from before. Neither gives one that the engine failed. */
export interface RunStore {
  /** Only if it was scored against the case as it is now. */
  resultOf(cell: Cell): Result | undefined;
  /** This one may have been cut. */
  runOf(cell: Cell): Promise<Run | undefined>;
}

export type BenchEvent =
  /** `runs` leaves out the cells whose result was stored. */
  | { type: "planned"; runs: number }
  /** Comes as soon as it is known, which is before the call for what the server says of itself. */
  | { type: "warned"; problem: Problem }
  /** A run is made, and will be `finished` once the judge has its turn. */
  | { type: "awaiting-judge" }
  /** One of the planned runs will not be made. */
  | { type: "spared" }
  | CellEvent;

/** `judged` is a call of the judge. */
export type CellEvent = { type: "finished" | "judged"; cell: Cell; result: Result; run: Run; isReused: boolean };

export interface BenchServices extends Services {
  signal: AbortSignal;
  store?: RunStore;
  /** A limit on `auto`. */
  mostAtOnce?: number;
  /** For the cases that have a rubric. */
  judge?: Target;
  onEvent?: (event: BenchEvent) => void | Promise<void>;
}

export interface BenchEnd {
  /** Of those cells that have one, in their order. */
  resultsOf: (cells: readonly Cell[]) => Result[];
  /** On the marked replies, by question. */
  verdicts: ReadonlyMap<string, CheckVerdict>;
  /** Why the rest was given up. */
  problem: Problem | null;
}

type Made = { cell: Cell; run: Run; isReused: boolean; waitedMs: number };

/** Runs in a row that got no answer, after which the rest would only fail slowly. */
const MOST_UNANSWERED = 3;

const isUnanswered = (problem: Problem): boolean =>
  [
    "unreachable",
    "connection-broken",
    "origin-refused",
    "permission-denied",
    "timeout",
    "model-changed",
    "loading",
  ].includes(problem.code) ||
  (problem.code === "http-error" && problem.status >= 502) ||
  (problem.code === "judge-failed" && isUnanswered(problem.cause));

/** Asks each question once, whichever variants gave that reply, and not at all if its verdict is stored. */
export function judgeAsker(target: Target, services: BenchServices): (question: string) => Promise<CheckVerdict> {
  const asked = new Map<string, Promise<CheckVerdict>>();
  async function ask(cell: Cell): Promise<CheckVerdict> {
    let result = services.store?.resultOf(cell);
    if (result?.outcome !== "pass") {
      const kept = result ? undefined : await services.store?.runOf(cell);
      const run = kept ?? (await runCell(cell, services));
      services.signal.throwIfAborted();
      result = await scoreCell(cell, run, services);
      await services.onEvent?.({ type: "judged", cell, result, run, isReused: kept !== undefined });
    }
    if (result.outcome === "pass") return verdictIn(result.reply);
    const cause = result.error ?? { code: "no-verdict", reply: shorten(result.reply, 200) };
    return fail({ code: "judge-failed", model: target.model, cause });
  }
  return (question) => {
    const cell = judgeCell(target, question);
    return asked.get(cell.key) ?? asked.set(cell.key, ask(cell)).get(cell.key)!;
  };
}

export async function bench(plan: BenchPlan, given: BenchServices): Promise<BenchEnd> {
  const { cells, stopsAt } = plan;
  const services = plan.afresh ? { ...given, store: undefined } : given;
  const { store, judge } = services;
  const identity = judge && judgeIdentity(judge);
  const stored = (cell: Cell) => {
    const result = store?.resultOf(cell);
    return result?.judge && result.judge.series !== identity?.series ? undefined : result;
  };
  const results = new Map<Cell, Result | undefined>(cells.map((cell) => [cell, stored(cell)]));
  const left = cells.filter((cell) => !results.get(cell));
  const waitsForJudge = (cell: Cell) => judge !== undefined && needsJudge(cell.case) && takesTurns(judge, cell.target);
  const waiting: Made[] = [];
  const isSpared = plan.spares?.((cell) => results.get(cell));
  const kin = kinOf(cells);
  /** The runs that a later cell may want, by key. */
  const begun = new Map<string, Promise<Run>>();
  const width =
    plan.concurrency === "auto"
      ? Math.min(await autoConcurrency(left, services.signal), services.mostAtOnce ?? Infinity)
      : plan.concurrency;
  const lanes = openLanes(
    width,
    (to) => void services.onEvent?.({ type: "warned", problem: { code: "concurrency-lowered", to } }),
  );
  const askJudge = judge && judgeAsker(lanes.guarded(judge), services);
  const workThrough = <Item>(items: readonly Item[], work: (item: Item, signal: AbortSignal) => Promise<unknown>) =>
    lanes.workThrough(items, work, { signal: services.signal, isOver: () => problem !== null });
  let [finished, unanswered] = [0, 0];
  let problem: Problem | null = null;

  async function finish({ cell, run, isReused, waitedMs }: Made, scorers: Scorers): Promise<void> {
    const result = {
      ...(await scoreCell(cell, run, scorers)),
      waitedMs,
      ...(identity && needsJudge(cell.case) && { judge: identity }),
    };
    // Stopped while it was being scored. The run is kept, so that only its checks remain to do.
    if (result.isUnscored && scorers.signal.aborted) result.error = { code: "not-judged" };
    const { error } = result;
    results.set(cell, result);
    finished++;
    unanswered = error && isUnanswered(error) ? unanswered + 1 : 0;
    if (error && !scorers.signal.aborted && stopsAt?.(error)) problem ??= error;
    if (unanswered >= MOST_UNANSWERED && finished < left.length)
      problem ??= { code: "engine-gone", left: left.length - finished };
    await services.onEvent?.({ type: "finished", cell, result, run, isReused });
  }

  async function runOf(cell: Cell, signal: AbortSignal): Promise<Pick<Made, "run" | "isReused">> {
    const isLost = plan.cutsFailures ? lossTest(cell.variant, cell.case) : undefined;
    const kept = await store?.runOf(cell);
    const ended = kept && eventsOf(kept.events, "ended")[0];
    if (kept && (ended?.reason !== "cut" || isLost?.(ended.start))) return { run: kept, isReused: true };
    // Identical variants share their whole runs, so that a key never stands for two.
    if (begun.has(cell.key)) return { run: await begun.get(cell.key)!, isReused: true };
    const lender = kin.get(cell)?.find((other) => begun.has(other.key) || results.get(other));
    async function runAfterLender(): Promise<Run> {
      const lent = lender && (await (begun.get(lender.key) ?? store?.runOf(lender)));
      const target = lent ? borrowing(lanes.guarded(cell.target), lender, lent) : lanes.guarded(cell.target);
      return runCell({ ...cell, target }, { ...services, signal, isLost });
    }
    const running = runAfterLender();
    if (kin.has(cell)) begun.set(cell.key, running);
    return { run: await running, isReused: false };
  }

  async function make(cell: Cell, signal: AbortSignal): Promise<void> {
    if (isSpared?.(cell)) {
      finished++;
      return services.onEvent?.({ type: "spared" });
    }
    const [found, waitedMs] = await lanes.timed(() => runOf(cell, signal));
    const made = { cell, ...found, waitedMs };
    const reason = eventsOf(made.run.events, "ended")[0]?.reason;
    if (reason === "stopped") return;
    if (reason === "error" || !waitsForJudge(cell)) return finish(made, { ...services, signal, askJudge });
    waiting.push(made);
    await services.onEvent?.({ type: "awaiting-judge" });
  }

  const marked = judge && plan.marked ? markedReplies(plan.marked).flatMap(({ questions }) => questions) : [];
  const verdicts = new Map<string, CheckVerdict>();
  await services.onEvent?.({ type: "planned", runs: left.length + left.filter(waitsForJudge).length });
  await workThrough(left, make);
  const unjudged = await workThrough(waiting, (made, signal) => finish(made, { ...services, signal, askJudge }));
  for (const made of unjudged) await finish(made, services);
  await workThrough(marked, (question) =>
    askJudge!(question).then(
      (verdict) => verdicts.set(question, verdict),
      (error: unknown) => {
        if (services.signal.aborted) return;
        if (isUnanswered(toProblem(error))) problem = toProblem(error);
        else return services.onEvent?.({ type: "warned", problem: toProblem(error) });
      },
    ),
  );
  return { resultsOf: (some) => some.flatMap((cell) => results.get(cell) ?? []), verdicts, problem };
}
