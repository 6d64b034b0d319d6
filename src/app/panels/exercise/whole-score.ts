import type { Standing } from "../../../core/bench/standings";

/** Whether the score is of this very version of the variant, on every case. */
export const isWholeScore = ({ isStale, casesNotRun, cells, results, summary }: Standing, repeats: number): boolean =>
  !isStale &&
  casesNotRun === 0 &&
  summary.score !== null &&
  results.length - summary.counts.error === cells.size * repeats;
