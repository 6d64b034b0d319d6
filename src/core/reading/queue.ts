// What the user is asked about replies, and in what order. A case's questions are worked out when it is reached.
import { jsonText } from "../base/json";
import { memo } from "../base/memo";
import { shuffled } from "../base/shuffle";
import { hash } from "../base/text";
import type { Axes } from "../bench/model-axis";
import type { StoredResult } from "../bench/results";
import { groupsOf, withoutCopies } from "../cases/copies";
import { criteriaOf, isSameSaid, markOn, saidIn, type Question } from "../cases/marks";
import { needsJudge, type Case } from "../cases/task";
import type { PairChoice } from "../marks/marks-file";
import { choiceBetween, type Opinions } from "../marks/opinions";
import { among } from "../report/filters";
import { sideOf, type Standing } from "../report/standings";
import { firstRuns, isReadable, replyPairs } from "../score/preferences";
import type { Result } from "../score/score";
import { drawsOf } from "../score/stopping";

/** Which of two replies is better; whether one is right; the same, where code cannot tell; whether it meets the judge's criterion. */
export const TOPICS = ["pairs", "each", "unsure", "judge"] as const;
export type Topic = (typeof TOPICS)[number];

export interface GivenReply {
  standing: Standing;
  stored: StoredResult;
}

/** Enough to find an item again, after an edit or a new result. */
export interface Bookmark {
  id: string;
  key: string;
}

export interface Item extends Bookmark {
  case: Case;
  /** Two to choose between, or one to mark. */
  replies: GivenReply[];
  /** What a mark would answer. */
  question?: Question;
}

export interface Queue {
  /** In the order that the rule for stopping needs. */
  cases: readonly Case[];
  itemsOf: (each: Case) => Item[];
}

/** Without the replies of an earlier version, which the grid shows until they are replaced. */
export function repliesTo({ id }: Case, standings: readonly Standing[]): GivenReply[] {
  return standings.flatMap((standing) => {
    const own = firstRuns(standing.results, standing.unscored).has(id) ? standing.byCase.get(id) : undefined;
    return (own ?? []).filter(({ result }) => isReadable(result)).map((stored) => ({ standing, stored }));
  });
}

/** By what they say, so that a place tells nothing of a variant, and is the same after a reload. */
const blindly = (each: Case, replies: readonly GivenReply[]): GivenReply[] =>
  shuffled(replies, each.askedHash, ({ stored }) => hash(jsonText(saidIn(stored.result))));

export interface Pair {
  key: string;
  base: Standing;
  rival: Standing;
}

/** Those that get a verdict, the likeliest to be wanted last. Among several models, only the model or the variant differs. */
export function pairsAmong(standings: readonly Standing[], baseline: Standing): Pair[] {
  const at = (variant?: string, model?: string) =>
    standings.find(({ view: { axes } }) => axes?.variant === variant && axes?.model === model);
  const against = (baseOf: (axes: Axes | undefined) => Standing | undefined) =>
    standings.flatMap((rival) => {
      const base = baseOf(rival.view.axes);
      return base && base !== rival ? { key: jsonText([base.view.spec.name, rival.view.spec.name]), base, rival } : [];
    });
  const first = baseline.view.axes;
  if (!first) return against(() => baseline);
  return [...against((axes) => at(axes?.variant, first.model)), ...against((axes) => at(first.variant, axes?.model))];
}

export function pairQueue(baseline: Standing, other: Standing, all: readonly Case[]): Queue {
  function itemsOf(each: Case): Item[] {
    const replies = repliesTo(each, [baseline, other]).filter(({ stored }) => stored.result.repeat === 1);
    const [first, second] = replies.map(({ stored }) => stored.result);
    if (!first || !second || isSameSaid(first, second)) return [];
    return [{ id: each.id, key: "", case: each, replies: blindly(each, replies) }];
  }
  return { cases: replyPairs(sideOf(baseline, all), sideOf(other, all), all).map((pair) => pair.case), itemsOf };
}

/** No mark makes a malformed reply right. */
export const isMarkable = (result: Result): boolean =>
  isReadable(result) && !result.findings.some(({ decisive }) => decisive);

export const markKey = ({ criterion, ...said }: Question): string => hash(jsonText([saidIn(said), criterion ?? null]));

/** It stays among the unsure ones once it is marked, so that there is a way back to it. */
const isInDoubt = ({ checks }: Result): boolean =>
  checks.some(({ pass }) => !pass) && checks.every(({ pass, unsure }) => pass || unsure);

const doubtedIn = memo((results: readonly Result[]) => results.filter(isInDoubt).map((result) => result.case));

const drawn = memo((cases: readonly Case[]): Case[] => drawsOf(withoutCopies(cases)).flat());

/** A reply that several variants gave is asked about once. */
export function markQueue(topic: Exclude<Topic, "pairs">, standings: readonly Standing[], all: readonly Case[]): Queue {
  function itemsOf(each: Case): Item[] {
    const items = blindly(each, repliesTo(each, standings)).flatMap((reply) => {
      const { result } = reply.stored;
      if (!isMarkable(result) || (topic === "unsure" && !isInDoubt(result))) return [];
      const questions = topic === "judge" ? criteriaOf(each, result) : [saidIn(result)];
      return questions.map((question) => ({
        id: each.id,
        key: markKey(question),
        case: each,
        replies: [reply],
        question,
      }));
    });
    return groupsOf(items, ({ key }) => key).map(([first]) => first!);
  }
  if (topic !== "unsure") return { cases: topic === "judge" ? drawn(all).filter(needsJudge) : drawn(all), itemsOf };
  const doubted = standings.flatMap(({ results, unscored }) => [doubtedIn(results), doubtedIn(unscored)]);
  return { cases: among(drawn(all), ...doubted), itemsOf };
}

export type Answer = PairChoice | "right" | "wrong";

export function answerTo({ case: each, replies, question }: Item, opinions: Opinions): Answer | undefined {
  const [first, second] = replies.map(({ stored }) => stored.result);
  if (!question) return choiceBetween(opinions, each.askedHash, first!, second!);
  // A mark on the whole reply speaks for its criterion too.
  const mark = markOn(each.marks, question) ?? markOn(each.marks, saidIn(first!));
  return mark && (mark.right ? "right" : "wrong");
}

export const isAt = (one: Bookmark, other: Bookmark): boolean => one.id === other.id && one.key === other.key;

export function itemAt({ cases, itemsOf }: Queue, bookmark: Bookmark | undefined): Item | undefined {
  const each = bookmark && cases.find(({ id }) => id === bookmark.id);
  return each && itemsOf(each).find((item) => isAt(item, bookmark));
}

/** The nearest item that is wanted, after `from` or with `isBack` before it. Without `from`, it starts at that end. */
export function findItem(
  { cases, itemsOf }: Queue,
  isWanted: (item: Item) => boolean,
  { from, isBack = false }: { from?: Bookmark; isBack?: boolean } = {},
): Item | undefined {
  const start = from ? cases.findIndex(({ id }) => id === from.id) : isBack ? cases.length - 1 : 0;
  for (let place = start; cases[place]; place += isBack ? -1 : 1) {
    const items = isBack ? itemsOf(cases[place]!).toReversed() : itemsOf(cases[place]!);
    const found = items.slice(from ? items.findIndex((item) => isAt(item, from)) + 1 : 0).find(isWanted);
    if (found) return found;
  }
  return undefined;
}
