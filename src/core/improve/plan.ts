// How a search for examples divides the cases and the budget. It is settled before any call.
import { canonical, type Json } from "../base/json";
import { fail } from "../base/problem";
import { shuffled } from "../base/shuffle";
import { needsJudge, onlyFirstCall, turnsOf, type Case } from "../cases/task";
import { seenCases } from "../drafts/review";
import type { Variant } from "../lab/variant";
import { filledIn } from "../run/conversation";
import { mean } from "../score/statistics";
import { inputOf, splitCases } from "./tuning";

export const DEFAULT_BUDGET = 200;
const LARGEST_POOL = 16;
const MOST_EXAMPLES = 8;
const MOST_CANDIDATES = 32;
/** No part of the cases is larger than this share of the runs, which leaves enough for two candidates. */
const SHARE = 1 / 6;
const LIKELY_CALLS_WITH_TOOLS = 3;

export interface Candidate {
  /** Case ids, in the order shown. */
  examples: string[];
  /** Of its runs so far. */
  passes: boolean[];
  isDropped: boolean;
}

export interface Search {
  /** The cases that could be made into examples, as messages in the form of an examples file. */
  written: { case: string; messages: Json[] }[];
  candidates: Candidate[];
  /** Those of the candidate that was kept, if one was. */
  examples: string[];
  /** Made so far. A stored run costs none. */
  calls: number;
}

/** In each round, so many candidates are left, and are run until each has done so many cases. */
type Round = { candidates: number; cases: number };

export interface SearchPlan {
  /** May become examples, and so are never scored. */
  pool: Case[];
  /** Rank the candidates. */
  seen: Case[];
  heldOut: Case[];
  rounds: Round[];
  runs: number;
}

const answerOf = ({ expect: { tool, calls, fields, equals } }: Case): string =>
  canonical({ tool, calls: calls?.map((call) => call.tool), fields, equals });

/** One of each answer, then a second of each, and so on, so that a few examples cover many answers. */
export function inTurnByAnswer(cases: readonly Case[]): Case[] {
  const counts = new Map<string, number>();
  return cases
    .map((each) => ({
      each,
      nth: counts.set(answerOf(each), (counts.get(answerOf(each)) ?? 0) + 1).get(answerOf(each))!,
    }))
    .toSorted((a, b) => a.nth - b.nth)
    .map(({ each }) => each);
}

export const examplesShown = (pool: number): number => Math.min(MOST_EXAMPLES, Math.max(2, Math.ceil(pool / 2)));

function roundsOf(candidates: number, cases: number): Round[] {
  const count = Math.ceil(Math.log2(candidates));
  return Array.from({ length: count }, (_, round) => ({
    candidates: Math.ceil(candidates / 2 ** round),
    cases: Math.ceil((cases * (round + 1)) / count),
  }));
}

const runsIn = (rounds: readonly Round[]): number =>
  rounds.reduce((sum, { candidates, cases }, at) => sum + candidates * (cases - (rounds[at - 1]?.cases ?? 0)), 0);

/** A few cases cannot rank many candidates. */
const FEWEST_IN_A_ROUND = 4;

function within(
  runs: number,
  usable: readonly Case[],
  seen: readonly Case[],
  third: readonly Case[],
): SearchPlan | null {
  const share = Math.floor(runs * SHARE);
  const pool = usable.slice(0, Math.min(LARGEST_POOL, Math.floor(seen.length / 2), share));
  const shown = new Set(pool.map(inputOf));
  const ranking = seen.filter((each) => !shown.has(inputOf(each))).slice(0, share);
  const heldOut = third.slice(0, share);
  const fixed = pool.length + ranking.length + 2 * heldOut.length;
  for (let candidates = MOST_CANDIDATES; candidates >= 2 && pool.length >= 2 && ranking.length > 0; candidates--) {
    const rounds = roundsOf(candidates, ranking.length);
    if (fixed + runsIn(rounds) <= runs && (candidates === 2 || rounds[0]!.cases >= FEWEST_IN_A_ROUND))
      return { pool, seen: ranking, heldOut, rounds, runs: fixed + runsIn(rounds) };
  }
  return null;
}

const FEWEST_RUNS = 12;
const FEWEST_INPUTS = 6;

export function planSearch(
  variant: Variant,
  cases: readonly Case[],
  { seed, budget, repeats }: { seed: number; budget: number; repeats: number },
): SearchPlan {
  const already = seenCases(variant, cases);
  const fresh = cases.filter(({ id }) => !already.has(id));
  if (new Set(fresh.map(inputOf)).size < FEWEST_INPUTS) fail({ code: "too-few-to-tune", least: FEWEST_INPUTS });
  const split = splitCases(fresh, seed);
  const [seen = [], third = []] = [split.seen, split.heldOut].map((some) =>
    shuffled(some, `${seed} order`, ({ id }) => id),
  );

  // An example shows only the user's message, so the answer must not hang on anything else that differs between cases.
  const isHistoryShared = new Set(fresh.map(({ history }) => canonical(history))).size === 1;
  const standsAlone = ({ history, vars }: Case) =>
    (isHistoryShared || history.length === 0) && filledIn(variant, vars).prompt === variant.prompt;
  const usable = inTurnByAnswer([...new Map(seen.filter(standsAlone).map((each) => [inputOf(each), each])).values()]);

  const callsPerTurn = (variant.tools.length > 0 ? LIKELY_CALLS_WITH_TOOLS : 1) + variant.settings.repairs;
  const likelyCalls = (each: Case) =>
    onlyFirstCall(each) ? 1 : turnsOf(each).length * callsPerTurn + Number(needsJudge(each));
  const callsPerCase = repeats * mean(fresh.map(likelyCalls));
  const least = Math.ceil(FEWEST_RUNS * callsPerCase);
  if (budget < least) fail({ code: "budget-too-small", least });
  return within(Math.floor(budget / callsPerCase), usable, seen, third) ?? fail({ code: "no-examples" });
}
