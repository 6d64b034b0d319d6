// State that passes from one run to another makes a difference that is no variant's doing.
import { canonical, plain } from "../base/json";
import { memo } from "../base/memo";
import { hash } from "../base/text";
import type { ToolResult } from "../base/tool-result";
import type { RunEvent } from "../run/events";
import type { Result } from "./score";

/** A call that reached a server. `call` and `result` are hashes. */
export interface Exchanged {
  tool: string;
  call: string;
  result: string;
  writes: boolean;
}

/** What differs from one call to the next even in the same world: dates, times, durations and generated ids. */
const FLEETING = new RegExp(
  [
    String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?`,
    String.raw`\b\d\d?[/.]\d\d?[/.]\d{4}\b|\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?`,
    String.raw`\b\d+(?:\.\d+)?(?:e-\d+)? ?(?:[mµn]?s|seconds?)\b|\b\d{10,}(?:\.\d+)?\b`,
    String.raw`\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b|\b(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{6,}`,
    String.raw`(?<=(?:\b|_)(?:id|ID|ms)["']?[:= ] ?|[a-z](?:Id|Ms)["']?[:= ] ?|#)["']?[\w.-]+`,
  ].join("|"),
  "g",
);

const withoutFleeting = (text: string): string => text.replace(FLEETING, "…");

const exchanged = ({ served, text, json = "" }: ToolResult): Exchanged[] =>
  served
    ? [
        {
          tool: served.tool,
          call: hash(canonical(served)),
          result: hash(withoutFleeting(text + plain(json))),
          writes: served.writes,
        },
      ]
    : [];

/** In their order, with those of `afterwards`. */
export const exchangedIn = (events: readonly RunEvent[]): Exchanged[] =>
  events.flatMap((event) => {
    if (event.type === "tool-returned") return exchanged(event.result);
    return event.type === "looked" && event.when === "after"
      ? event.seen.flatMap(({ result }) => exchanged(result))
      : [];
  });

/** The tool that answered two runs differently, although their calls had been the same until then. */
function partedBy({ exchanged: one = [] }: Result, { exchanged: other = [] }: Result): string | undefined {
  const at = one.findIndex(({ call, result }, index) => call !== other[index]?.call || result !== other[index].result);
  return at >= 0 && one[at]!.call === other[at]?.call ? one[at]!.tool : undefined;
}

const withServer = memo((results: readonly Result[]) => results.filter((each) => each.exchanged && !each.error));

/** For each run whose outcome rests on a leak, the error that takes its place. */
export function leaksAmong(sides: readonly (readonly Result[])[]): Map<Result, Result> {
  const all = sides.flatMap(withServer);
  const leaks = new Map<Result, Result>();
  if (!all.some((result) => result.exchanged!.some(({ writes }) => writes))) return leaks;
  const byCase = new Map<string, Result[]>();
  for (const result of all) byCase.set(result.case, [...(byCase.get(result.case) ?? []), result]);
  for (const result of all) {
    const others = byCase.get(result.case)!.filter(({ outcome }) => outcome !== result.outcome);
    const tool = others.map((other) => partedBy(result, other)).find(Boolean);
    if (tool)
      leaks.set(result, {
        ...result,
        outcome: "error",
        checks: [],
        error: { code: "state-leaked", tool },
        isUnscored: true,
      });
  }
  return leaks;
}

/** The same list where none of it has leaked. */
export const withoutLeaks = <List extends readonly Result[]>(
  results: List,
  leaks: ReadonlyMap<Result, Result>,
): List | Result[] =>
  leaks.size > 0 && results.some((each) => leaks.has(each)) ? results.map((each) => leaks.get(each) ?? each) : results;
