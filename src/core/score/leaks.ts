// State that passes from one run to another makes a difference that is no variant's doing.
import { canonical, plain } from "../base/json";
import { memo } from "../base/memo";
import { hash } from "../base/text";
import type { ToolResult } from "../base/tool-result";
import { turnsOf, type Task } from "../cases/task";
import { partsOf } from "../checks/expect";
import { CHECK_TABLE } from "../checks/table";
import { eventsOf, type RunEvent } from "../run/events";
import { observe } from "./observe";
import type { Result } from "./score";

/** A call that reached a server. `setup`, `call` and `result` are hashes. */
export interface Exchanged {
  tool: string;
  setup: string;
  call: string;
  result: string;
  writes: boolean;
}

/** What differs from one call to the next even in the same world: times, durations and generated ids. */
const FLEETING = new RegExp(
  [
    String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`,
    String.raw`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?`,
    String.raw`\b\d+(?:\.\d+)?(?:e-\d+)? ?(?:[mµn]?s|seconds?)\b|\b\d{6,}(?:\.\d+)?\b`,
    String.raw`\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b|\b(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{6,}`,
    String.raw`(?<=(?:\b|_)(?:id|ID|ms|code|token|ref)["']?[:= ] ?|[a-z](?:Id|Ms)["']?[:= ] ?|#)["']?[\w.-]+`,
  ].join("|"),
  "g",
);

const withoutFleeting = (text: string): string => text.replace(FLEETING, "…");

const exchanged = ({ served, text, json = "" }: ToolResult): Exchanged[] =>
  served
    ? [
        {
          tool: served.tool,
          setup: hash(served.setup),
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

export function heldBefore(events: readonly RunEvent[], task: Task): { heldBefore?: boolean[] } {
  const seen = eventsOf(events, "looked").find(({ when }) => when === "before")?.seen;
  const lines = turnsOf(task).flatMap(({ expect: { afterwards = [] } }) =>
    seen ? CHECK_TABLE.afterwards.judge!(afterwards, { ...observe([]), seen }, task) : [],
  );
  return seen ? { heldBefore: lines.map(({ pass }) => pass) } : {};
}

const foundAfterwards = ({ checks }: Result) =>
  checks.flatMap(({ key, pass }) => (partsOf(key).kind === "afterwards" ? pass : [])).join();

/** The tool that shows that two runs of a case were not in the same world. */
function partedBy(one: Result, other: Result): string | undefined {
  const [mine, theirs] = [one.exchanged!, other.exchanged!];
  const isSameServer = mine[0]!.setup === theirs[0]!.setup;
  if (isSameServer && one.heldBefore && other.heldBefore && one.heldBefore.join() !== other.heldBefore.join())
    return mine.at(-1)!.tool;
  if (one.outcome === other.outcome) return undefined;
  const at = mine.findIndex(
    ({ call, result }, index) => call !== theirs[index]?.call || result !== theirs[index].result,
  );
  if (at >= 0) return mine[at]!.call === theirs[at]?.call ? mine[at]!.tool : undefined;
  // What a check looks at is never fleeting, even if it is a time.
  const isSameWork = mine.length === theirs.length && canonical(one.calls) === canonical(other.calls);
  const areValid = [one, other].every(({ outcome }) => outcome !== "invalid");
  return isSameWork && areValid && foundAfterwards(one) !== foundAfterwards(other) ? mine.at(-1)!.tool : undefined;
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
    const tool = byCase
      .get(result.case)!
      .map((other) => partedBy(result, other))
      .find(Boolean);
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
