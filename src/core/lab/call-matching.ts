// Whether the calls that a model made are those that a case expects.
import { own, sameJson, type Json, type JsonObject } from "../base/json";

export interface ExpectedCall {
  tool: string;
  args?: JsonObject;
  absent?: string[];
}

/** `args` is the text that the model wrote, where that is not JSON. */
export type MadeCall = { tool: string; args: Json };

export const hasValues = (args: Json | undefined, wanted: JsonObject): boolean =>
  Object.entries(wanted).every(([key, value]) => sameJson(own(args, key), value));

const isLike = (call: MadeCall, { tool, args = {}, absent = [] }: ExpectedCall): boolean =>
  call.tool === tool && hasValues(call.args, args) && absent.every((key) => own(call.args, key) === undefined);

/** Each expected call needs a call of its own. A loose one gives way if a stricter one needs its call. */
export function allMatched(expected: readonly ExpectedCall[], made: readonly MadeCall[]): boolean {
  const claims = new Map<MadeCall, ExpectedCall>();
  function claim(wanted: ExpectedCall, tried: Set<MadeCall>): boolean {
    return made.some((call) => {
      if (tried.has(call) || !isLike(call, wanted)) return false;
      tried.add(call);
      const rival = claims.get(call);
      if (rival && !claim(rival, tried)) return false;
      claims.set(call, wanted);
      return true;
    });
  }
  return expected.every((wanted) => claim(wanted, new Set()));
}
