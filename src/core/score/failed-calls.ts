// Calls that failed or were refused, which say nothing of the model.
import { isError, reasonIn, TOOL_TEXT } from "../base/model-text";
import { shorten } from "../base/text";
import { eventsOf, type RunEvent } from "../run/events";
import { isManual, nameInCases, type ScoredTool } from "./observe";

export interface FailedCall {
  tool: string;
  reason: string;
}

export interface CallFacts {
  /** Those that reached their tool, with those of `afterwards`. Missing where there are none. */
  failedCalls?: FailedCall[];
  /** A tool gave a result that is no failure. */
  hasWorkingCall?: true;
}

/** `reason` is the commonest. */
export type FailedCalls = FailedCall & { count: number };

export function callFacts(events: readonly RunEvent[], tools: readonly ScoredTool[]): CallFacts {
  const reached = eventsOf(events, "tool-returned").filter((event) => event.by === "tool" && !isManual(event));
  const looks = eventsOf(events, "looked").flatMap(({ when, seen }) => (when === "after" ? seen : []));
  const all = [...reached.map(({ call, result }) => ({ tool: nameInCases(call.name, tools), result })), ...looks];
  const failedCalls = all
    .filter(({ result }) => !result.ok)
    .map(({ tool, result }) => ({
      tool,
      reason: shorten(reasonIn(result.text).replace(/\s+/g, " ").trim(), 200),
    }));
  return {
    ...(failedCalls.length > 0 && { failedCalls }),
    ...(reached.some(({ result }) => result.ok) && { hasWorkingCall: true }),
  };
}

/** By tool, the one that failed most first. */
export function countFailedCalls(runs: readonly CallFacts[]): FailedCalls[] {
  const byTool = new Map<string, Map<string, number>>();
  for (const { tool, reason } of runs.flatMap(({ failedCalls = [] }) => failedCalls)) {
    const reasons = byTool.get(tool) ?? new Map<string, number>();
    byTool.set(tool, reasons.set(reason, (reasons.get(reason) ?? 0) + 1));
  }
  return [...byTool]
    .map(([tool, reasons]) => ({
      tool,
      count: [...reasons.values()].reduce((sum, count) => sum + count),
      reason: [...reasons].toSorted((a, b) => b[1] - a[1])[0]![0],
    }))
    .toSorted((a, b) => b.count - a.count);
}

const isRefusal = (text: string): boolean => isError(text, TOOL_TEXT.refused) || isError(text, TOOL_TEXT.unapproved);

/** The first tool that was not allowed to run. */
export const refusedTool = (events: readonly RunEvent[]): string | undefined =>
  eventsOf(events, "tool-returned").find(({ by, result }) => by !== "tool" && isRefusal(result.text))?.call.name;
