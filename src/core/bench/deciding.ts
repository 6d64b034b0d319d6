// The order of a bench that is watched, and the runs that it can do without.
import type { Case } from "../cases/task";
import type { Result } from "../score/score";
import { drawOrder, watchPairs } from "../score/stopping";
import type { BenchPlan } from "./bench";
import type { Cell } from "./cells";

/** No verdict is sure before nine cases, and each change of variant costs the engine its cached prompt. */
const FIRST_BLOCK = 10;

/** The block of each place. They grow by half, so a long bench changes variant rarely and overshoots little. */
function blockAt(place: number): number {
  let [block, end] = [0, FIRST_BLOCK];
  for (; end <= place; block++) end += Math.max(FIRST_BLOCK, Math.floor(end / 2));
  return block;
}

/** Whether this variant failed the case before its last change. */
export type FailedBefore = (cell: Cell) => boolean;

export const failedFirst = (cells: readonly Cell[], failedBefore: FailedBefore): Cell[] => [
  ...cells.filter(failedBefore),
  ...cells.filter((cell) => !failedBefore(cell)),
];

/**
 * `plans` has the cells of each variant, in the order to run them, and `baseline` is one of them. The verdict reads the
 * cases in their random order whenever they were run, so a block's worth of earlier failures may go first.
 */
export function untilDecided(
  plans: readonly (readonly Cell[])[],
  baseline: readonly Cell[],
  cases: readonly Case[],
  failedBefore: FailedBefore = () => false,
): Required<Pick<BenchPlan, "cells" | "spares">> {
  const places = new Map(drawOrder(cases).map((each, place) => [each, place]));
  const byPlace = new Map(plans.map((cells) => [cells, cases.map((): Cell[] => [])]));
  for (const [cells, placed] of byPlace) for (const cell of cells) placed[places.get(cell.case)!]!.push(cell);

  const blocks: Cell[][] = [[]];
  for (const placed of byPlace.values()) {
    let leading = 0;
    for (const [place, repeats] of placed.entries()) {
      const leads = leading < FIRST_BLOCK && failedBefore(repeats[0]!);
      if (leads) leading++;
      (blocks[leads ? 0 : blockAt(place) + 1] ??= []).push(...repeats);
    }
  }

  function spares(resultOf: (cell: Cell) => Result | undefined): (cell: Cell) => boolean {
    function runsAt(cells: readonly Cell[], place: number): Result[] | undefined {
      const runs = byPlace.get(cells)![place]?.map(resultOf);
      return runs?.every((run) => run !== undefined) ? runs : undefined;
    }
    const rivals = plans.filter((cells) => cells !== baseline);
    const watchers = new Map(
      rivals.map((cells) => {
        function pairAt(place: number) {
          const [before, after] = [runsAt(baseline, place), runsAt(cells, place)];
          return before && after && ([before, after] as const);
        }
        return [cells[0]?.variant, watchPairs(pairAt, rivals.length)];
      }),
    );
    return ({ variant }) =>
      watchers.has(variant)
        ? watchers.get(variant)!() !== null
        : watchers.size > 0 && [...watchers.values()].every((verdict) => verdict() !== null);
  }
  return { cells: blocks.flat(), spares };
}
