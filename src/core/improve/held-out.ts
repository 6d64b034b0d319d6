// The third of the cases that is kept back, to test what was made of the others.
import { fail } from "../base/problem";
import { shuffled } from "../base/shuffle";
import { groupsOf } from "../cases/copies";
import { expectedOf, hasLabels } from "../cases/expected-labels";
import type { Case } from "../cases/task";
import { fill } from "../cases/variables";
import type { Variant } from "../lab/variant";
import { typedMessage } from "../run/conversation";

const FEWEST_INPUTS = 3;

/** Cases that send the same words stay together, or one would give the other away. A variable counts where it is used. */
export const inputFor =
  (variant: Variant) =>
  (each: Case): string => {
    const prompt = each.vars ? fill(variant.prompt, each.vars) : variant.prompt;
    return typedMessage(variant, each) + (prompt === variant.prompt ? "" : prompt);
  };

/** About a third of each answer is held out, and the first of each last, so that the rest lacks no label. */
export function splitCases(variant: Variant, cases: readonly Case[], seed: number): { seen: Case[]; heldOut: Case[] } {
  const inputOf = inputFor(variant);
  const inputs = shuffled(groupsOf(cases, inputOf), `${seed}`, ([first]) => inputOf(first!));
  if (inputs.length < FEWEST_INPUTS) fail({ code: "too-few-to-tune", least: FEWEST_INPUTS });
  const places = new Map(
    groupsOf(inputs, ([first]) => expectedOf(first!)).flatMap((alike) =>
      alike.map((each, at) => [each, at / alike.length] as const),
    ),
  );
  const lastFirst = inputs.toSorted((a, b) => places.get(b)! - places.get(a)!);
  const spare = hasLabels(cases) ? lastFirst.filter((each) => places.get(each)! > 0) : [];
  const held = new Set((spare.length > 0 ? spare : lastFirst).slice(0, Math.round(inputs.length / 3)).flat());
  return { seen: cases.filter((each) => !held.has(each)), heldOut: cases.filter((each) => held.has(each)) };
}
