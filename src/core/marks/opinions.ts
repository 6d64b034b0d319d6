// What the user said of replies that decides no score: which of two is better, and what is wrong with one.
// Each holds for those exact replies to that input, whichever case asks it and whatever that case expects.
import { memo } from "../base/memo";
import { groupsOf } from "../cases/copies";
import { isSameSaid, type Said } from "../cases/marks";
import type { Case } from "../cases/task";
import { NO_FAULTS, type Faults, type MarkRow, type MarksFile, type PairChoice, type Preference } from "./marks-file";

/** By the hash of what was asked. */
export interface Opinions {
  preferences: ReadonlyMap<string, readonly Preference[]>;
  faults: ReadonlyMap<string, readonly (Faults & { question: Said })[]>;
}

export const NO_OPINIONS: Opinions = { preferences: new Map(), faults: new Map() };

const askedById = memo((cases: readonly Case[]) => new Map(cases.map(({ id, askedHash }) => [id, askedHash])));

export const opinionsOf = memo(({ marks, preferences }: MarksFile, cases: readonly Case[]): Opinions => {
  const askedOf = (row: Pick<MarkRow, "case" | "asked">) => row.asked ?? askedById(cases).get(row.case) ?? "";
  const byAsked = <Row extends Pick<MarkRow, "case" | "asked">>(rows: readonly Row[]) =>
    new Map(groupsOf(rows, askedOf).map((own) => [askedOf(own[0]!), own]));
  return { preferences: byAsked(preferences), faults: byAsked(marks.filter(({ faults }) => faults.length > 0)) };
});

export const namedFaults = ({ faults }: Opinions, asked: string, said: Said): Faults =>
  faults.get(asked)?.findLast(({ question }) => isSameSaid(question, said)) ?? NO_FAULTS;

const isInOrder = ({ replies }: Pick<Preference, "replies">, first: Said, second: Said): boolean =>
  isSameSaid(replies[0], first) && isSameSaid(replies[1], second);

export const isBetween = (preference: Pick<Preference, "replies">, first: Said, second: Said): boolean =>
  isInOrder(preference, first, second) || isInOrder(preference, second, first);

/** For the two in this order, whichever order they were shown in. */
export function choiceBetween(
  { preferences }: Opinions,
  asked: string,
  first: Said,
  second: Said,
): PairChoice | undefined {
  const found = preferences.get(asked)?.findLast((each) => isBetween(each, first, second));
  if (!found || isInOrder(found, first, second)) return found?.prefer;
  return found.prefer === "first" ? "second" : found.prefer === "second" ? "first" : found.prefer;
}

/** Those named so far, the commonest first. */
export const faultNames = memo(({ faults }: Opinions): string[] =>
  groupsOf(
    [...faults.values()].flat().flatMap((row) => row.faults),
    (fault) => fault,
  )
    .toSorted((a, b) => b.length - a.length)
    .map(([fault]) => fault!),
);
