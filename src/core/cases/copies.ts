// Cases that ask the same thing. They get the same reply, so together they are one piece of evidence.
import { plain, type Json } from "../base/json";
import { memo } from "../base/memo";
import type { Problem } from "../base/problem";
import { fold } from "../base/text";
import { outlineOf } from "../checks/expect";
import { turnsOf, type Case } from "./task";

/** In the order of their first items. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** A copy also expects the same, whatever its id and its marks. */
const copiesAmong = (cases: readonly Case[]): Case[][] => groupsOf(cases, ({ unmarkedHash }) => unmarkedHash);

export const withoutCopies = memo((cases: readonly Case[]): Case[] => copiesAmong(cases).map(([first]) => first!));

/** What a reply can give only one of, each under a name. Two texts that it must contain are no conflict. */
const answersOf = (each: Case): [name: string, answer: string][] =>
  turnsOf(each).flatMap(({ expect }, turn) => {
    const { oneOf: _, ...exact } = expect;
    const { fields = {}, args = {}, whole, tool } = outlineOf(exact);
    const parts = { fields, args, reply: { whole, tool, number: expect.number?.value, stated: expect.states } };
    return Object.entries(parts).flatMap(([part, values]) =>
      Object.entries<Json | undefined>(values).flatMap(([name, value]) =>
        value === undefined ? [] : [[`${turn} ${part} ${name}`, fold(plain(value))] satisfies [string, string]],
      ),
    );
  });

function conflictAmong(cases: readonly Case[]): Problem | undefined {
  const given = new Map<string, { answer: string; by: Case }>();
  for (const each of cases)
    for (const [name, answer] of answersOf(each)) {
      const first = given.get(name) ?? { answer, by: each };
      if (first.answer !== answer) return { code: "two-answers", lines: linesOf(first.by, each), at: each.at };
      given.set(name, first);
    }
  return undefined;
}

const linesOf = (...cases: Case[]): number[] => cases.map(({ at, row }) => at.line ?? row + 1);

/** One warning for all, which points at the first. */
function repeated(code: "copied-cases" | "same-input", groups: readonly Case[][]): Problem[] {
  const [first, second] = groups[0] ?? [];
  const count = groups.flat().length - groups.length;
  return first && second ? [{ code, count, lines: linesOf(first, second), at: second.at }] : [];
}

export function copyWarnings(cases: readonly Case[], mostConflicts: number): Problem[] {
  const isSeveral = (group: readonly Case[]) => group.length > 1;
  const alike = groupsOf(cases, ({ askedHash }) => askedHash).filter(isSeveral);
  const differing = alike.map(withoutCopies).filter(isSeveral);
  const conflicts = differing.map(conflictAmong);
  const agreeing = differing.filter((_, at) => !conflicts[at]);
  return [
    ...conflicts.filter((each) => each !== undefined).slice(0, mostConflicts),
    ...repeated("copied-cases", alike.flatMap(copiesAmong).filter(isSeveral)),
    ...repeated("same-input", agreeing),
  ];
}
