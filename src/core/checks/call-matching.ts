// Whether the calls that a model made are those that a case expects.
import { own, type Json, type JsonObject } from "../base/json";
import { pairUp } from "../base/matching";
import { hasValues, type Rules } from "./compare";

export interface ExpectedCall {
  tool: string;
  args?: JsonObject;
  absent?: string[];
}

/** `args` is the text that the model wrote, where that is not JSON. */
export type MadeCall = { tool: string; args: Json };

/** Each expected call needs a call of its own. */
export function allMatched(expected: readonly ExpectedCall[], made: readonly MadeCall[], rules: Rules): boolean {
  const isLike = ({ tool, args = {}, absent = [] }: ExpectedCall, call: MadeCall) =>
    call.tool === tool && hasValues(call.args, args, rules) && absent.every((key) => own(call.args, key) === undefined);
  return pairUp(expected, made, isLike).size === expected.length;
}
