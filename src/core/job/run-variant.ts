import type { Problem } from "../base/problem";
import { bench, type BenchPlan } from "../bench/bench";
import type { VariantOnModel } from "../bench/plan";
import type { Case } from "../cases/task";
import type { Result } from "../score/score";
import { runsOf, type Job } from "./prepare";

/** For an experiment or a grading, whose variants are not the lab's own. */
export async function runVariant(
  job: Job,
  variant: VariantOnModel,
  cases: readonly Case[],
  more: Pick<BenchPlan, "cutsFailures" | "stopsAt"> = {},
): Promise<{ results: Result[]; problem: Problem | null }> {
  const runs = runsOf(job, variant, cases);
  const { resultsOf, problem } = await bench({ runs, concurrency: job.concurrency, ...more }, job.services);
  return { results: resultsOf(runs), problem };
}
