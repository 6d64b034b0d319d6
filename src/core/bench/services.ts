// What a bench is given to work with, and what it tells of its work.
import type { Problem } from "../base/problem";
import type { Run } from "../run/events";
import type { Services } from "../run/loop";
import type { Judge } from "../score/judge";
import type { Result } from "../score/score";
import type { PlannedRun } from "./plan";

/** `awaiting-judge` is `finished` later, once the judge has its turn. `judged` is a call of the judge. */
export interface RunEnded {
  type: "finished" | "awaiting-judge" | "judged";
  planned: PlannedRun;
  run: Run;
  result: Result;
  isReused: boolean;
}

export type BenchEvent =
  /** `runs` leaves out those whose result was stored. */
  | { type: "planned"; runs: number }
  /** Comes as soon as it is known, which is before the call for what the server says of itself. */
  | { type: "warned"; problem: Problem }
  /** One of the planned runs will not be made. */
  | { type: "skipped" }
  | RunEnded;

/** Runs kept from before. It never gives one that the engine failed. */
export interface RunStore {
  /** Only if it was scored against the case as it is now. */
  resultOf?: (planned: PlannedRun) => Result | undefined;
  /** This one may have been cut. */
  runOf?: (planned: PlannedRun) => Promise<Run | undefined>;
  /** Whether the variant failed this case before its last change. */
  failedBefore?: (planned: PlannedRun) => boolean;
  keep?: (ended: RunEnded) => void;
}

export interface BenchServices extends Services {
  signal: AbortSignal;
  store?: RunStore;
  /** A limit on `auto`. */
  mostAtOnce?: number;
  /** For the cases that have a rubric. */
  judge?: Judge;
  onEvent?: (event: BenchEvent) => void | Promise<void>;
}

export async function keepAndTell({ store, onEvent }: BenchServices, ended: RunEnded): Promise<void> {
  store?.keep?.(ended);
  await onEvent?.(ended);
}
