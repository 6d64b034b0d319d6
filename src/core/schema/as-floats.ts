import { WRAPPED_INTEGER, wrapLongIntegers } from "../base/json";

/**
 * Does work that knows only floats, to which two long ids may be the same. Each long integer of the input gets a float
 * of its own, in the same order, and has its digits back in the output.
 */
export function asFloats<Input, Output>(input: Input, work: (input: Input) => Output): Output {
  const text = JSON.stringify(input);
  if (!text.includes("#digits")) return work(input);
  const integers = new Set(Array.from(text.matchAll(WRAPPED_INTEGER), (found) => BigInt(found[1]!)));
  const floats = new Map<string, string>();
  let last = -Number.MAX_VALUE;
  for (const integer of [...integers].toSorted((a, b) => Number(a - b))) {
    last = Math.max(Number(integer), last + Math.abs(last) * Number.EPSILON);
    floats.set(String(integer), String(last));
  }
  const rounded: Input = JSON.parse(text.replace(WRAPPED_INTEGER, (_, digits: string) => floats.get(digits)!));
  const output = JSON.stringify(work(rounded));
  const exact = new Map(Array.from(floats, ([digits, float]) => [float, digits]));
  return JSON.parse(wrapLongIntegers(output.replace(/-?\d[\d.]*(e\+\d+)?/g, (float) => exact.get(float) ?? float)));
}
