// What two variants did on the same cases, in the units that count as evidence.
import { memo } from "../base/memo";
import { groupsOf } from "../cases/copies";
import { leaksAmong } from "./leaks";
import { isScored, type Result } from "./score";

/** A pass on one of the variant's own examples proves nothing. */
export const isCounted = (result: Result): boolean => isScored(result) && !result.seen;

/** An engine's error is one wherever it happens. */
export const isMemorised = ({ seen, outcome }: Pick<Result, "seen" | "outcome">): boolean =>
  seen === true && outcome !== "error";

export const withoutMemorised = <Each extends Pick<Result, "seen" | "outcome">>(results: readonly Each[]): Each[] =>
  results.filter((result) => !isMemorised(result));

/** A case and its copies: the runs that count, by row. */
export const casesIn = memo((results: readonly Result[]): Result[][][] =>
  groupsOf(results.filter(isCounted), (result) => result.unmarkedHash ?? result.caseHash ?? result.case).map((runs) =>
    runs.length > 1 ? groupsOf(runs, (result) => result.case) : [runs],
  ),
);

export const askedBy = ([first]: readonly Result[]): string => first!.askedHash ?? first!.case;

export const shareOf = (runs: readonly Result[], valueOf: (result: Result) => number | boolean | undefined): number =>
  runs.reduce((total, result) => total + Number(valueOf(result) ?? 0), 0) / runs.length;

export const isPass = ({ outcome }: Result): boolean => outcome === "pass";
const isUnsure = ({ unsure, seen }: Result) => unsure && !seen;

export const DIRECTIONS = ["better", "worse"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** Of a case's pass rate, from the earlier variant to the later. */
export interface Change {
  id: string;
  asked: string;
  by: number;
  /** How far it speaks for each verdict if the winner's unsure runs fail and the loser's pass. A verdict must hold even so. */
  atWorst: Record<Direction, number>;
  /** The most that marks could make of it. */
  atBest: Record<Direction, number>;
}

/** Means of fractions that cancel may leave a hair. */
export function totalOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  const total = items.reduce((sum, item) => sum + amountOf(item), 0);
  return Math.abs(total) < 1e-9 ? 0 : total;
}

const NEITHER = { better: 0, worse: 0 };

/** In a large bench most cases are not, and the page compares its variants again and again. */
export const isTelling = ({ atWorst }: Change): boolean => atWorst.better !== 0 || atWorst.worse !== 0;

type Row = { before: Result[]; after: Result[] };

/** `rows` are copies of one case. A reply that both sides gave is settled for both by one mark, and can change nothing. */
function changeOf(rows: readonly Row[]): Change {
  const { after: own } = rows[0]!;
  if (rows.every(({ before, after }) => before.every(isPass) && after.every(isPass)))
    return { id: own[0]!.case, asked: askedBy(own), by: 0, atWorst: NEITHER, atBest: NEITHER };
  const meanOf = (amountOf: (row: Row) => number) => totalOf(rows, amountOf) / rows.length;
  const gainOf = ({ before, after }: Row) => shareOf(after, isPass) - shareOf(before, isPass);
  const unsureAlone = (own: Result[], other: Result[]) =>
    shareOf(own, ({ unsure, reply }) => unsure && !other.some((result) => result.reply === reply));
  const by = meanOf(gainOf);
  const { after: runs } = rows.find((row) => gainOf(row) * by > 0) ?? rows[0]!;
  return {
    id: runs[0]!.case,
    asked: askedBy(runs),
    by,
    atWorst: {
      better: by - meanOf(({ before }) => shareOf(before, isUnsure)),
      worse: -by - meanOf(({ after }) => shareOf(after, isUnsure)),
    },
    atBest: {
      better: by + meanOf(({ before, after }) => unsureAlone(after, before)),
      worse: -by + meanOf(({ before, after }) => unsureAlone(before, after)),
    },
  };
}

const rowsIn = memo((results: readonly Result[]) => {
  const rows = new Map<string, Result[]>();
  for (const copies of casesIn(results)) for (const runs of copies) rows.set(runs[0]!.case, runs);
  return rows;
});

/** A case that only one side scored leaves the pair, and so does one that either was shown as an example, that a leak decided, or that one side had fewer checks on. */
export function changesOf(earlier: readonly Result[], later: readonly Result[]): Change[] {
  const onFewerChecks = [earlier, later].flatMap((results) => results.filter(({ unscoredChecks }) => unscoredChecks));
  const leftOut = new Set([...leaksAmong([earlier, later]).keys(), ...onFewerChecks].map((result) => result.case));
  const earlierRows = rowsIn(earlier);
  const isPaired = ([first]: Result[]) => earlierRows.has(first!.case) && !leftOut.has(first!.case);
  return casesIn(later)
    .map((copies) => copies.filter(isPaired).map((after) => ({ before: earlierRows.get(after[0]!.case)!, after })))
    .filter((rows) => rows.length > 0)
    .map(changeOf);
}

const changesTo = memo((later: readonly Result[]) =>
  memo((earlier: readonly Result[]) => ({
    changes: changesOf(earlier, later),
    toMark: new Set([...earlier, ...later].filter(isUnsure).map(({ case: id, reply }) => `${id}\n${reply}`)).size,
  })),
);

/** With the number of marks that would settle every unsure run of both. One variant may be compared with several. */
export const pairedRuns = (earlier: readonly Result[], later: readonly Result[]) => changesTo(later)(earlier);
