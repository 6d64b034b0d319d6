// The verdict that the user's choices between two variants' replies come to.
import { memo } from "../base/memo";
import { isSameSaid } from "../cases/marks";
import type { Case } from "../cases/task";
import type { PairChoice } from "../marks/marks-file";
import { choiceBetween } from "../marks/opinions";
import { DIRECTIONS, type Direction } from "./changes";
import type { Result } from "./score";
import { drawsOf, isStillSure, winsStillNeeded, type Side, type Terms } from "./stopping";

/** A reply that only its judge has failed to score is whole all the same. */
export const isReadable = ({ error, isCut }: Result): boolean =>
  !isCut && (!error || error.code === "not-judged" || error.code === "judge-failed");

const NONE: readonly Result[] = [];

/** A repeat would ask the user about the same case again. */
export const firstRuns = memo(
  (results: readonly Result[], unscored: readonly Result[]) =>
    new Map([...results, ...unscored].filter(({ repeat }) => repeat === 1).map((result) => [result.case, result])),
);

export interface ReplyPair {
  case: Case;
  /** The baseline's and the other's. Missing while either has not run. */
  replies?: [Result, Result];
}

/** In the order in which the verdict takes them. A case that either side was shown, or has an error on, is left out. */
export function replyPairs(baseline: Side, other: Side, cases: readonly Case[]): ReplyPair[] {
  const [before, after] = [baseline, other].map(({ results, unscored = NONE }) => firstRuns(results, unscored));
  return drawsOf(cases).flatMap((draw): ReplyPair[] => {
    const each = draw[0]!;
    const [first, second] = [before!.get(each.id), after!.get(each.id)];
    if (baseline.examples?.has(each.id) || other.examples?.has(each.id)) return [];
    if (!first || !second) return [{ case: each }];
    return isReadable(first) && isReadable(second) ? [{ case: each, replies: [first, second] }] : [];
  });
}

/** What became of a case, from the side of the variant that is not the baseline. */
const READINGS = { first: "worse", second: "better", "both-good": "bothGood", "both-bad": "bothBad" } as const;
type Reading = (typeof READINGS)[PairChoice] | "identical" | "unread" | "notRun";

const AMOUNTS = { better: 1, worse: -1, bothGood: 0, bothBad: 0, identical: 0, unread: undefined, notRun: undefined };

export interface Preferred {
  counts: Record<Reading, number>;
  choices: { case: string; choice: Reading }[];
  verdict: Direction | "unclear";
  /** There is none yet, and the cases that are left could give one. */
  isOpen: boolean;
  /** How many more choices for the variant that leads would give one. */
  toSettle: number;
}

/** Undefined until the user has chosen between these two. The verdict is read after every choice, so it has the rule for stopping. */
export function preferredOf(baseline: Side, other: Side, { cases, variants, opinions }: Terms): Preferred | undefined {
  if (opinions.preferences.size === 0) return undefined;
  const counts = { better: 0, worse: 0, bothGood: 0, bothBad: 0, identical: 0, unread: 0, notRun: 0 };
  const choices: Preferred["choices"] = [];
  const amounts = replyPairs(baseline, other, cases).map(({ case: each, replies }) => {
    const choice = replies && choiceBetween(opinions, each.askedHash, ...replies);
    const reading = !replies ? "notRun" : isSameSaid(...replies) ? "identical" : choice ? READINGS[choice] : "unread";
    if (choice) choices.push({ case: each.id, choice: reading });
    counts[reading]++;
    return AMOUNTS[reading];
  });
  if (choices.length === 0) return undefined;
  const sureIf = (unknown?: number) =>
    DIRECTIONS.find((direction) =>
      isStillSure(
        variants,
        amounts.map((amount) => (amount === undefined ? unknown : amount * AMOUNTS[direction])),
      ),
    );
  const verdict = sureIf() ?? "unclear";
  const toSettle = winsStillNeeded(
    Math.max(counts.better, counts.worse),
    Math.min(counts.better, counts.worse),
    variants,
  );
  return { counts, choices, verdict, isOpen: verdict === "unclear" && sureIf(1) !== undefined, toSettle };
}
