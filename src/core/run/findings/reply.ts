import { answerStart, THINKING_START } from "../../answers/reasoning";
import type { ToolOffer } from "../../base/chat";
import { parseJson, type JsonObject } from "../../base/json";
import type { ChatReply } from "../../engines/engine";
import type { Validator } from "../../schema/validator";
import { argumentsOf, callFindings, callSignature, toolOfSignature } from "./calls";
import type { Finding } from "./finding";
import { jsonFindings } from "./json-reply";
import { callsInText } from "./text-calls";

export interface ReplyContext {
  /** The tools offered in this request. */
  tools: readonly ToolOffer[];
  /** The variant's tools, which a model may write out even in a turn that offers none. */
  toolNames: string[];
  /** The system message. Tags that it asks for are not leaked. */
  system: string;
  /** What a final reply must satisfy. */
  schema: JsonObject | null;
  /** The signatures of the run's earlier calls. */
  earlierCalls: ReadonlySet<string>;
  validator: Validator;
}

async function withCalls(reply: ChatReply, { tools, earlierCalls, validator }: ReplyContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  const seen = new Set(earlierCalls);
  for (const [index, call] of reply.calls.entries()) {
    // The cut explains the broken arguments.
    if (reply.truncated && argumentsOf(call) === undefined) continue;
    findings.push(...(await callFindings(call, index, tools, validator)));
    if (seen.has(callSignature(call))) findings.push({ code: "repeated-call", call: index, tool: call.name });
    seen.add(callSignature(call));
  }
  return reply.truncated ? [{ code: "truncated", inReasoning: false }, ...findings] : findings;
}

/** Why the engine made no call of what the model wrote. */
function lostCallFinding(lost: string, known: string[]): Finding | null {
  const names = callsInText(lost, known);
  if (!names) return null;
  const stranger = names.find((name) => !known.includes(name));
  if (stranger !== undefined) return { code: "unknown-tool", tool: stranger, known };
  const json = /[{[].*[}\]]/s.exec(lost)?.[0];
  const isBroken = names[0] !== undefined && lost.includes("{") && parseJson(json ?? "") === undefined;
  return isBroken
    ? { code: "arguments-not-json", tool: names[0]!, text: lost }
    : { code: "call-as-text", tools: names };
}

/** Everything that is wrong with one reply, decided by code alone. */
export async function replyFindings(reply: ChatReply, context: ReplyContext): Promise<Finding[]> {
  if (reply.rejected !== undefined) return [{ code: "engine-rejected-call", detail: reply.rejected }];
  if (reply.calls.length > 0) return withCalls(reply, context);
  const { schema, validator, toolNames: known, system, earlierCalls } = context;
  const isJson = parseJson(reply.content) !== undefined;
  const tag = THINKING_START.exec(reply.content)?.[1];
  const start = isJson || (tag !== undefined && system.includes(tag)) ? 0 : answerStart(reply.content);
  const answer = reply.content.slice(start);
  const isEmpty = answer.trim() === "";
  const inReasoning = isEmpty && (reply.reasoning.trim() !== "" || start > 0);
  const leaked: Finding[] = start > 0 ? [{ code: "leaked-thinking" }] : [];

  if (reply.truncated) return [{ code: "truncated", inReasoning }, ...leaked];
  const lost = reply.lost === undefined ? null : lostCallFinding(reply.lost, known);
  if (lost) return [...leaked, lost];
  if (isEmpty) return start > 0 ? leaked : [{ code: "empty-reply", inReasoning }];

  const asJson = schema ? await jsonFindings(answer, start, schema, validator) : [];
  // A reply that the schema accepts is what was asked for, even if it looks like a call.
  const mayBeCall = known.length > 0 && !(schema && asJson.length === 0);
  const tools = mayBeCall ? callsInText(answer, known, [...earlierCalls].map(toolOfSignature)) : null;
  // Valid JSON can only mention call markup inside a string.
  const isCall = tools !== null && (!isJson || tools.length > 0);
  return [...leaked, ...(isCall ? [{ code: "call-as-text" as const, tools }] : asJson)];
}
