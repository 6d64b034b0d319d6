// What the checks see of a run.
import type { ToolCall } from "../base/chat";
import { isObject, parseJson } from "../base/json";
import type { MadeCall } from "../checks/call-matching";
import type { Observed } from "../checks/definition";
import type { Replied } from "../run/events";
import { argumentsOf } from "../run/findings/calls";
import { aboutCall, invalidates } from "../run/findings/finding";

export const reportedCall = (call: ToolCall): MadeCall => ({
  tool: call.name,
  args: argumentsOf(call) ?? call.arguments,
});

const validCalls = ({ reply, findings }: Replied): ToolCall[] =>
  reply.calls.filter((call, index) => isObject(argumentsOf(call)) && !aboutCall(findings, index).some(invalidates));

/** A call that was malformed, written as text or swallowed by the engine was still attempted. */
const attemptedTools = ({ reply, findings }: Replied): string[] => [
  ...reply.calls.map((call) => call.name),
  ...findings.flatMap((finding) => ("tools" in finding ? finding.tools : "tool" in finding ? [finding.tool] : [])),
];

export function observe(replies: readonly Replied[]): Observed {
  const text = replies.at(-1)?.reply.content ?? "";
  const first = replies[0]?.reply.calls[0];
  return {
    text,
    json: parseJson(text),
    firstTool: first?.name,
    firstArgs: first && argumentsOf(first),
    validCalls: replies.flatMap(validCalls).map(reportedCall),
    attempted: replies.map(attemptedTools),
  };
}
