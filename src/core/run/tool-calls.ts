// The model asks, the program acts: each call is refused, answered by the user, or run.
import type { Message, ToolCall } from "../base/chat";
import { asObject, type JsonObject } from "../base/json";
import { TOOL_TEXT } from "../base/model-text";
import { fail } from "../base/problem";
import { shorten } from "../base/text";
import { failed, type ToolResult } from "../base/tool-result";
import type { Tool } from "../lab/tools-file";
import { DECLINED, type CallProgress, type Frame, type Question, type QuestionAnswer } from "../mcp/platform";
import type { Replied } from "./events";
import { faultsText } from "./fault-text";
import { argumentsOf, callFindings } from "./findings/calls";
import { aboutCall, invalidates, type Finding } from "./findings/finding";
import type { RunState } from "./run-state";

const PROGRESS_MS = 200;
const MOST_FRAMES = 50;

export async function runCalls(run: RunState, { reply, findings }: Replied): Promise<void> {
  for (const [index, call] of reply.calls.entries())
    await runCall(run, call, aboutCall(findings, index).filter(invalidates));
}

/** A list that ends in calls, as a fork's may, goes on with their results. */
export async function runOpenCalls(run: RunState, last: Message | undefined): Promise<void> {
  const { variant, validator } = run.options;
  for (const [index, call] of (last?.role === "assistant" ? last.calls : []).entries())
    await runCall(run, call, await callFindings(call, index, variant.tools, validator));
}

async function runCall(run: RunState, call: ToolCall, faults: readonly Finding[]): Promise<void> {
  const { variant, signal, beforeTool } = run.options;
  const refuse = (reason: string) =>
    run.emit({ type: "tool-returned", call, result: failed(reason, variant.language), by: "program", ms: 0 });
  run.emit({ type: "tool-called", call });
  const tool = variant.tools.find(({ name }) => name === call.name);
  const args = argumentsOf(call);
  if (!tool || faults.length > 0 || args === undefined)
    return refuse(
      faultsText(faults.length > 0 ? faults : [{ code: "truncated", inReasoning: false }], variant.language),
    );
  if (tool.confirm && !beforeTool) return refuse(TOOL_TEXT.unapproved);
  const decision = (await run.waitFor(beforeTool?.(tool, call))) ?? "run";
  signal.throwIfAborted();
  if (decision !== "run") return run.emit({ type: "tool-returned", call, result: decision, by: "user", ms: 0 });
  const calledAt = run.now();
  const result = await runTool(run, tool, asObject(args));
  run.emit({ type: "tool-returned", call, result, by: "tool", ms: run.now() - calledAt });
  if (tool.runner.kind === "mcp") run.followServers();
  if (result.warning) run.warn(result.warning);
  // Whatever the model did without the result would be scored as its own failure.
  if (result.limit) fail({ code: "script-limit", tool: tool.name, limit: result.limit, at: result.thrownAt });
}

async function runTool(run: RunState, tool: Tool, args: JsonObject): Promise<ToolResult> {
  const { options } = run;
  const frames: Frame[] = [];
  let reportedAt = -Infinity;
  function onProgress(progress: CallProgress): void {
    if (run.now() - reportedAt < PROGRESS_MS) return;
    reportedAt = run.now();
    run.emit({ type: "tool-progressed", ...progress });
  }
  async function onQuestion(question: Question, withdrawn: AbortSignal): Promise<QuestionAnswer> {
    if (options.onQuestion) return run.waitFor(options.onQuestion(question, withdrawn));
    run.warn({ code: "question-declined", server: question.server, message: shorten(question.message, 200) });
    return DECLINED;
  }
  // The first is the call, and the last its result.
  const onFrame = (frame: Frame) => frames.push(frame) > MOST_FRAMES && frames.splice(1, 1);
  try {
    const { signal, variant } = options;
    return await run.dispatch(tool, args, { signal, language: variant.language, onProgress, onFrame, onQuestion });
  } finally {
    if (frames.length > 0) run.emit({ type: "tool-frames", frames });
  }
}
