// The one bench job. The page, the command and the experiments all run their cases through it.
import { TOOL_TEXT } from "../base/model-text";
import type { Problem } from "../base/problem";
import { onlyFirstCall } from "../lab/checks";
import { openingMessages } from "../run/conversation";
import { eventsOf, type Run, type RunEvent } from "../run/events";
import { runLoop, type Hooks, type Services } from "../run/loop";
import { scoreRun, type Result } from "../score/score";
import { failed } from "../tools/dispatch";
import { allows, variantForCell, type Cell } from "./cells";

export interface BenchPlan {
  /** In the order to run them. */
  cells: readonly Cell[];
  concurrency: number;
  /** Asks the model even for what is stored. */
  afresh?: boolean;
  stopsAt?: (error: Problem) => boolean;
}

/** Runs kept from before. Neither gives one that ended in an error. */
export interface RunStore {
  /** Only if it was scored against the case as it is now. */
  resultOf(cell: Cell): Result | undefined;
  runOf(cell: Cell): Promise<Run | undefined>;
}

export type BenchEvent =
  /** `runs` leaves out the cells whose result was stored. */
  | { type: "planned"; runs: number }
  /** Comes as soon as it is known, which is before the call for what the server says of itself. */
  | { type: "warned"; problem: Problem }
  | { type: "finished"; cell: Cell; result: Result; run: Run; isReused: boolean };

export interface BenchServices extends Services {
  signal: AbortSignal;
  store?: RunStore;
  onEvent?: (event: BenchEvent) => void | Promise<void>;
}

export interface BenchEnd {
  /** Of those cells that have one, in their order. */
  resultsOf: (cells: readonly Cell[]) => Result[];
  /** Why the rest was given up. */
  problem: Problem | null;
}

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
  (problem.code === "http-error" && problem.status >= 502);

function runCell(cell: Cell, { validator, sandbox, servers, signal, onEvent: tell }: BenchServices): Promise<Run> {
  const { target, approved } = cell;
  const { input, history, expect } = cell.case;
  const firstReplyOnly = onlyFirstCall(expect);
  const variant = variantForCell(cell);
  const messages = openingMessages(variant, input, history);
  const beforeTool: Hooks["beforeTool"] = async ({ name, confirm }) =>
    !confirm || allows(approved, name) ? "run" : failed(TOOL_TEXT.unapproved);
  const consent = approved === false ? {} : { beforeTool };
  const onEvent = (event: RunEvent) =>
    void (event.type === "warned" && tell?.({ type: "warned", problem: event.problem }));
  return runLoop({
    variant,
    target,
    messages,
    firstReplyOnly,
    validator,
    sandbox,
    servers,
    signal,
    onEvent,
    ...consent,
  });
}

function repeatedKeys(cells: readonly Cell[]): Set<string> {
  const seen = new Set<string>();
  return new Set(cells.flatMap(({ key }) => (seen.size === seen.add(key).size ? [key] : [])));
}

export async function bench(
  { cells, concurrency, afresh, stopsAt }: BenchPlan,
  services: BenchServices,
): Promise<BenchEnd> {
  const store = afresh ? undefined : services.store;
  const results = new Map<Cell, Result | undefined>(cells.map((cell) => [cell, store?.resultOf(cell)]));
  const left = cells.filter((cell) => !results.get(cell));
  // Identical variants share their runs, so that a key never stands for two.
  const twins = repeatedKeys(left);
  const shared = new Map<string, Promise<Run>>();
  let [next, unanswered] = [0, 0];
  let problem: Problem | null = null;

  async function runOf(cell: Cell, signal: AbortSignal): Promise<{ run: Run; isReused: boolean }> {
    const kept = (await store?.runOf(cell)) ?? shared.get(cell.key);
    const made = kept ?? runCell(cell, { ...services, signal });
    if (twins.has(cell.key)) shared.set(cell.key, Promise.resolve(made));
    return { run: await made, isReused: kept !== undefined };
  }

  async function work(): Promise<void> {
    // One of its own, or many workers' listeners on one signal would look like a leak.
    const signal = AbortSignal.any([services.signal]);
    while (next < left.length && !signal.aborted && !problem) {
      const cell = left[next++]!;
      const { run, isReused } = await runOf(cell, signal);
      if (eventsOf(run.events, "ended")[0]?.reason === "stopped") return;
      const { id, hash: caseHash, input, expect } = cell.case;
      const result = {
        case: id,
        caseHash,
        repeat: cell.repeat,
        input,
        ...(await scoreRun(run.events, expect, services.validator)),
      };
      const { error } = result;
      results.set(cell, result);
      unanswered = error && isUnanswered(error) ? unanswered + 1 : 0;
      if (error && stopsAt?.(error)) problem ??= error;
      if (unanswered >= MOST_UNANSWERED && next < left.length)
        problem ??= { code: "engine-gone", left: left.length - next };
      await services.onEvent?.({ type: "finished", cell, result, run, isReused });
    }
  }

  await services.onEvent?.({ type: "planned", runs: left.length });
  await Promise.all(Array.from({ length: Math.min(concurrency, left.length) }, work));
  return { resultsOf: (some) => some.flatMap((cell) => results.get(cell) ?? []), problem };
}
