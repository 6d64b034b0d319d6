// The order of a bench that is watched, and the runs that it can do without.
import { expectsNoAnswer, type Case } from "../cases/task";
import type { Result } from "../score/score";
import { drawsOf, watchPairs } from "../score/stopping";
import type { BenchPlan } from "./bench";
import type { PlannedRun } from "./plan";

/** No verdict is sure before nine cases, and each change of variant costs the engine its cached prompt. */
const FIRST_BLOCK = 10;

/** Where no case expects an answer, the user is waiting for the first replies to read. */
const FIRST_BLOCK_TO_READ = 2;

/** The block of each place. They grow by half, so a long bench changes variant rarely and overshoots little. */
function blockAt(place: number, first: number): number {
  let [block, end] = [0, first];
  for (; end <= place; block++) end += Math.max(first, Math.floor(end / 2));
  return block;
}

type FailedBefore = (planned: PlannedRun) => boolean;

export const failedFirst = (runs: readonly PlannedRun[], failedBefore: FailedBefore): PlannedRun[] => [
  ...runs.filter(failedBefore),
  ...runs.filter((planned) => !failedBefore(planned)),
];

/**
 * `plans` has the runs of each variant, in the order to run them, and `baseline` is one of them. The verdict reads the
 * cases in their random order whenever they were run, so a block's worth of earlier failures may go first.
 */
export function untilDecided(
  plans: readonly (readonly PlannedRun[])[],
  baseline: readonly PlannedRun[],
  cases: readonly Case[],
  failedBefore: FailedBefore,
): Required<Pick<BenchPlan, "runs" | "skipTest">> {
  const draws = drawsOf(cases);
  const places = new Map(draws.flatMap((draw, place) => draw.map((each) => [each, place] as const)));
  const byPlace = new Map(plans.map((runs) => [runs, draws.map((): PlannedRun[] => [])]));
  for (const [runs, placed] of byPlace) for (const planned of runs) placed[places.get(planned.case)!]!.push(planned);

  const first = cases.every(expectsNoAnswer) ? FIRST_BLOCK_TO_READ : FIRST_BLOCK;
  const blocks: PlannedRun[][] = [[]];
  for (const placed of byPlace.values()) {
    let leading = 0;
    for (const [place, repeats] of placed.entries()) {
      const leads = leading < FIRST_BLOCK && repeats.length > 0 && failedBefore(repeats[0]!);
      if (leads) leading++;
      (blocks[leads ? 0 : blockAt(place, first) + 1] ??= []).push(...repeats);
    }
  }

  function skipTest(resultOf: (planned: PlannedRun) => Result | undefined): (planned: PlannedRun) => boolean {
    function runsAt(runs: readonly PlannedRun[], place: number): Result[] | undefined {
      const results = byPlace.get(runs)![place]?.map(resultOf);
      return results?.every((result) => result !== undefined) ? results : undefined;
    }
    const rivals = plans.filter((runs) => runs !== baseline);
    const watchers = new Map(
      rivals.map((runs) => {
        function pairAt(place: number) {
          const [before, after] = [runsAt(baseline, place), runsAt(runs, place)];
          return before && after && ([before, after] as const);
        }
        return [runs[0]?.variant, watchPairs(pairAt, rivals.length)];
      }),
    );
    return ({ variant }) =>
      watchers.has(variant)
        ? watchers.get(variant)!() !== null
        : watchers.size > 0 && [...watchers.values()].every((verdict) => verdict() !== null);
  }
  return { runs: blocks.flat(), skipTest };
}
