// Whether the calls that a model made are those that a case expects.
import { type Json, type JsonObject } from "../base/json";
import { pairUp } from "../base/matching";
import { shorten } from "../base/text";
import { hasValues, type Rules } from "./compare";
import { valueAtPath } from "./json-paths";
import { expectedWithDefaults, madeWithDefaults } from "./parameters";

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
export function matchCalls(
  calls: readonly ExpectedCall[],
  tried: readonly TriedCall[],
  rules: Rules,
  parameters?: ReadonlyMap<string, JsonObject>,
) {
  const expected = calls.map((call) => ({
    ...call,
    ...(call.args && { args: expectedWithDefaults(call.args, parameters?.get(call.tool)) }),
  }));
  const made = tried.map((call) => {
    const paths = calls.flatMap(({ tool, args = {} }) => (tool === call.tool ? Object.keys(args) : []));
    return { ...call, written: call.args, args: madeWithDefaults(call.args, paths, parameters?.get(call.tool)) };
  });
  const isLike = ({ tool, args = {}, absent = [] }: ExpectedCall, call: (typeof made)[number]) =>
    call.tool === tool &&
    hasValues(call.args, args, rules) &&
    absent.every((path) => valueAtPath(call.written, path) === undefined);
  const pairs = pairUp(expected, made, (wanted, call) => call.ok === !wanted.fails && isLike(wanted, call));
  const unmet = expected.filter((_, index) => !pairs.has(index));
  const failed = made.findLast((call) => !call.ok && unmet.some((wanted) => !wanted.fails && isLike(wanted, call)));
  return {
    pass: unmet.length === 0,
    expected,
    actual: made.map(({ tool, args, ok }) => ({ tool, args, ...(!ok && { fails: true }) })),
    ...(failed?.result && { reason: `${failed.tool} → ${shorten(failed.result, 200)}` }),
  };
}
