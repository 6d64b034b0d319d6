// The benches of one Improve. They ask nothing twice, and never make more calls than it may.
import { fail } from "../base/problem";
import type { BenchEvent } from "../bench/services";
import { onlyFirstCall, turnsOf, type Case } from "../cases/task";
import { runsOf, type Job } from "../job/prepare";
import { runVariant } from "../job/run-variant";
import { variantHash, type Variant } from "../lab/variant";
import { eventsOf, type Run } from "../run/events";
import type { Result } from "../score/score";

function callsFor(each: Case, perTurn: number): number {
  if (onlyFirstCall(each)) return 1;
  return turnsOf(each).reduce((sum, { expect }) => sum + perTurn + Number(expect.rubric !== undefined), 0);
}

/** After its tools, a constrained variant is asked once more. */
export const mostCalls = ({ tools, settings }: Variant, each: Case): number =>
  callsFor(each, (tools.length > 0 ? settings.maxSteps + 1 : 1) + settings.repairs);

/** With tools, that is a call and an answer. */
export const usualCalls = ({ tools, settings }: Variant, each: Case): number =>
  callsFor(each, (tools.length > 0 ? 2 + Number(settings.constrain) : 1) + Math.min(1, settings.repairs));

export interface Allowance {
  /** The calls that must be left afterwards. */
  keeps?: number;
  repeats?: number;
}

export function openBudget(given: Job, budget: number) {
  const { target } = given.variants[0]!;
  const known = new Map<string, Result[]>();
  const runs = new Map<string, Run>();
  let [made, charged] = [0, 0];
  function onEvent(event: BenchEvent) {
    if ("run" in event && event.type !== "awaiting-judge" && !event.isReused)
      made += eventsOf(event.run.events, "asked").length;
    if (event.type === "finished") runs.set(event.planned.key, event.run);
    return given.services.onEvent?.(event);
  }
  const job = { ...given, services: { ...given.services, onEvent } };

  /** Scores with a gap could not be compared, so the first error ends it all. */
  async function run(variant: Variant, cases: readonly Case[], repeats: number): Promise<Result[]> {
    const before = made;
    const { results, problem } = await runVariant({ ...job, repeats }, { variant, target }, cases, {
      stopsAt: () => true,
    });
    job.services.signal.throwIfAborted();
    if (problem) fail(problem);
    // Stored runs are charged too, so that the same options lead to the same result a second time.
    const taken = results.reduce((sum, { steps, repairs, judge }) => sum + steps + repairs + (judge ? 1 : 0), 0);
    charged += Math.max(taken, made - before);
    return results;
  }

  return {
    job,
    made: () => made,
    left: () => budget - charged,
    /** For a call that is no run of a case. */
    charge(): void {
      made++;
      charged++;
    },
    /** It begins a case only if the calls that it could make at worst are there, so it may give only the first cases. */
    async bench(
      variant: Variant,
      cases: readonly Case[],
      { keeps = 0, repeats = job.repeats }: Allowance = {},
    ): Promise<Result[]> {
      const hash = variantHash(variant);
      const keyOf = (id: string) => `${hash} ${repeats} ${id}`;
      for (let left = cases.filter(({ id }) => !known.has(keyOf(id))); left.length > 0;) {
        let worst = 0;
        const batch = left.filter((each) => (worst += repeats * mostCalls(variant, each)) <= budget - charged - keeps);
        if (batch.length === 0) break;
        for (const result of await run(variant, batch, repeats))
          known.set(keyOf(result.case), [...(known.get(keyOf(result.case)) ?? []), result]);
        left = left.slice(batch.length);
      }
      return cases.flatMap(({ id }) => known.get(keyOf(id)) ?? []);
    },
    /** The first run of a case that `bench` has given. */
    async runOf(variant: Variant, each: Case): Promise<Run | undefined> {
      const planned = runsOf(job, { variant, target }, [each])[0]!;
      return runs.get(planned.key) ?? job.services.store?.runOf?.(planned);
    },
    /** Whether the variant has passed this case already. */
    hasPassed: (variant: Variant, { id }: Case): boolean =>
      known.get(`${variantHash(variant)} ${job.repeats} ${id}`)?.[0]?.outcome === "pass",
  };
}

export type Budget = ReturnType<typeof openBudget>;
