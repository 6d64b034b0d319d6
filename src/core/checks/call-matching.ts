// Whether the calls that a model made are those that a case expects.
import { own, type Json, type JsonObject } from "../base/json";
import { pairUp } from "../base/matching";
import { shorten } from "../base/text";
import { hasValues, type Rules } from "./compare";

export interface ExpectedCall {
  tool: string;
  args?: JsonObject;
  absent?: string[];
  fails?: true;
}

/** `args` is the text that the model wrote, where that is not JSON. */
export type MadeCall = { tool: string; args: Json };

/** `result` is what the model was given, and null for a call that was never run. */
export type TriedCall = MadeCall & { isValid: boolean; ok: boolean; result: string | null };

/** Each expected call needs a call of its own. `reason` has the error of one that would have done, had it succeeded. */
export function matchCalls(expected: readonly ExpectedCall[], made: readonly TriedCall[], rules: Rules) {
  const isLike = ({ tool, args = {}, absent = [] }: ExpectedCall, call: TriedCall) =>
    call.tool === tool && hasValues(call.args, args, rules) && absent.every((key) => own(call.args, key) === undefined);
  const pairs = pairUp(expected, made, (wanted, call) => call.ok === !wanted.fails && isLike(wanted, call));
  const unmet = expected.filter((_, index) => !pairs.has(index));
  const failed = made.findLast((call) => !call.ok && unmet.some((wanted) => isLike(wanted, call)));
  return {
    pass: unmet.length === 0,
    ...(failed?.result && { reason: `${failed.tool} → ${shorten(failed.result, 200)}` }),
    actual: made.map(({ tool, args, ok }) => ({ tool, args, ...(!ok && { fails: true }) })),
  };
}
