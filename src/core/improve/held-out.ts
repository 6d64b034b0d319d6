// The third of the cases that is kept back, to test what was made of the others.
import { canonical } from "../base/json";
import { fail } from "../base/problem";
import { shuffled } from "../base/shuffle";
import { fold, oneLine } from "../base/text";
import { groupsOf } from "../cases/copies";
import { expectedOf } from "../cases/expected-labels";
import type { Case } from "../cases/task";

const FEWEST_INPUTS = 3;

/** Cases with the same input and variables stay together, or one would give the other away. */
export const inputOf = ({ input, vars }: Case): string => fold(oneLine(input) + (vars ? canonical(vars) : ""));

/** About a third of each answer is held out, and the first of each last, so that the rest lacks no label. */
export function splitCases(cases: readonly Case[], seed: number): { seen: Case[]; heldOut: Case[] } {
  const inputs = shuffled(groupsOf(cases, inputOf), `${seed}`, ([first]) => inputOf(first!));
  if (inputs.length < FEWEST_INPUTS) fail({ code: "too-few-to-tune", least: FEWEST_INPUTS });
  const places = new Map(
    groupsOf(inputs, ([first]) => expectedOf(first!)).flatMap((alike) =>
      alike.map((each, at) => [each, at / alike.length] as const),
    ),
  );
  const lastFirst = inputs.toSorted((a, b) => places.get(b)! - places.get(a)!);
  const held = new Set(lastFirst.slice(0, Math.round(inputs.length / 3)).flat());
  return { seen: cases.filter((each) => !held.has(each)), heldOut: cases.filter((each) => held.has(each)) };
}
