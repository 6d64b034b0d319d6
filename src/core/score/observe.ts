// What the checks see of a run. They know a tool by the name that cases have for it.
import type { ToolCall } from "../base/chat";
import { isObject, parseJson } from "../base/json";
import { isError, TOOL_TEXT } from "../base/model-text";
import type { MadeCall, TriedCall } from "../checks/call-matching";
import type { Observed } from "../checks/definition";
import { caseName, type Tool } from "../lab/tools-file";
import { eventsOf, type EventOf, type Replied, type RunEvent } from "../run/events";
import { argumentsOf } from "../run/findings/calls";
import { aboutCall, invalidates } from "../run/findings/finding";

/** What scoring needs to know of a tool. */
export type ScoredTool = Pick<Tool, "name" | "original" | "parameters">;

type Returned = EventOf<"tool-returned">;

export function nameInCases(name: string, tools: readonly ScoredTool[]): string {
  const offered = tools.find((tool) => tool.name === name);
  return offered ? caseName(offered) : name;
}

export const reportedCall = (call: ToolCall, tools: readonly ScoredTool[]): MadeCall => ({
  tool: nameInCases(call.name, tools),
  args: argumentsOf(call) ?? call.arguments,
});

export const isManual = ({ result }: Returned): boolean => isError(result.text, TOOL_TEXT.manual);

/** Those to tools that were offered. `after` has the events that follow the reply, and so its results. */
function triedCalls(replied: Replied, after: readonly RunEvent[], tools: readonly ScoredTool[]): TriedCall[] {
  const results = eventsOf(after, "tool-returned");
  return replied.reply.calls.flatMap((call, index) => {
    const faults = aboutCall(replied.findings, index).filter(invalidates);
    if (faults.some(({ code }) => code === "unknown-tool")) return [];
    const returned = results.slice(0, replied.reply.calls.length).find((each) => each.call.id === call.id);
    const isValid = isObject(argumentsOf(call)) && faults.length === 0;
    const ok = returned !== undefined && (returned.result.ok || isManual(returned));
    return { ...reportedCall(call, tools), isValid, ok, result: returned?.result.text ?? null };
  });
}

/** A call that was malformed, written as text or swallowed by the engine was still attempted. */
const attemptedTools = ({ reply, findings }: Replied): string[] => [
  ...reply.calls.map((call) => call.name),
  ...findings.flatMap((finding) => ("tools" in finding ? finding.tools : "tool" in finding ? [finding.tool] : [])),
];

/** The name that a tool has lost is marked, so that a call to it is not taken for a call to the tool. */
function firstToolName({ name }: ToolCall, tools: readonly ScoredTool[]): string {
  const isLost = tools.some((tool) => tool.original === name) && tools.every((tool) => tool.name !== name);
  return isLost ? `${name}?` : nameInCases(name, tools);
}

/** `events` are those of one turn. */
export function observe(events: readonly RunEvent[], tools: readonly ScoredTool[] = []): Observed {
  const replies = eventsOf(events, "replied");
  const text = replies.at(-1)?.reply.content ?? "";
  const first = replies[0]?.reply.calls[0];
  const calls = replies.flatMap((replied) => triedCalls(replied, events.slice(events.indexOf(replied)), tools));
  return {
    text,
    json: parseJson(text),
    firstTool: first && firstToolName(first, tools),
    firstArgs: first && argumentsOf(first),
    validCalls: calls.filter(({ isValid }) => isValid),
    seen: eventsOf(events, "looked").find(({ when }) => when === "after")?.seen,
    invalidCalls: calls.filter(({ isValid }) => !isValid),
    attempted: replies.map((replied) => attemptedTools(replied).map((name) => nameInCases(name, tools))),
    parameters: new Map(tools.map((tool) => [caseName(tool), tool.parameters])),
  };
}

/** What a run must be stored with to be scored again, whatever becomes of its variant. */
export function toolsToScore(events: readonly RunEvent[], tools: readonly Tool[]): ScoredTool[] {
  const tried = eventsOf(events, "replied").flatMap(attemptedTools);
  return tools
    .filter((tool) => tried.includes(tool.name) || tried.includes(caseName(tool)))
    .map(({ name, original, parameters }) => ({ name, original, parameters }));
}
