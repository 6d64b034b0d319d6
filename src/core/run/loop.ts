import type { Message, ToolCall } from "../base/chat";
import { asObject, type JsonObject } from "../base/json";
import { LIMITS } from "../base/limits";
import { TOOL_TEXT } from "../base/model-text";
import { fail, ProblemError, toProblem, type Problem } from "../base/problem";
import { freeName, shorten } from "../base/text";
import { timeLimit } from "../base/time-limit";
import { failed, type ToolResult } from "../base/tool-result";
import type { ChatReply, ChatRequest, Target } from "../engines/engine";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { DECLINED, type Answer, type CallWatcher, type Frame, type Progress, type Question } from "../mcp/platform";
import { runServers, type Servers } from "../mcp/pool";
import type { Validator } from "../schema/validator";
import { dispatcher } from "../tools/dispatch";
import type { Sandbox } from "../tools/sandbox";
import { messagesOf } from "./conversation";
import {
  NOTHING_STREAMED,
  type Ending,
  type Happening,
  type Purpose,
  type Run,
  type RunWatcher,
  type Streamed,
} from "./events";
import { fault, repairRequest } from "./fault-text";
import { argumentsOf, callFindings, callSignature } from "./findings/calls";
import { ignoredConstraint, markUnenforced } from "./findings/constraint";
import { aboutCall, invalidates, type Finding } from "./findings/finding";
import { replyFindings } from "./findings/reply";
import { oversizedSkills, refuseHarm } from "./readiness";
import { chatRequest } from "./request";
import { skillCosts } from "./tokens";

/** What differs between the page and Node. */
export interface Services {
  validator: Validator;
  sandbox: Sandbox;
  servers?: Servers;
}

/** Awaited before each model call and each valid tool call: that is stepping and consent. */
export interface Hooks {
  beforeModel?: () => Promise<void>;
  /** `"run"` approves the call; a result stands in for the tool's. */
  beforeTool?: (tool: Tool, call: ToolCall) => Promise<"run" | ToolResult>;
  /** Without it, as in a bench, a server's question is declined. */
  onQuestion?: CallWatcher["onQuestion"];
}

export interface LoopOptions extends Services, Hooks, RunWatcher {
  variant: Variant;
  target: Target;
  messages: readonly Message[];
  /** Messages of the user, each sent once the model has answered the one before. */
  turns?: readonly { input: string }[];
  signal: AbortSignal;
  /** Stop after one reply, and run no tool. */
  firstReplyOnly?: boolean;
  /** Asked as a reply streams. If it says so, the rest is not waited for. */
  isLost?: (start: string) => boolean;
  /** For a fork: the scripts' state after each tool result in `messages`. */
  states?: JsonObject[];
  limitMinutes?: number;
}

const PROGRESS_MS = 200;
const MOST_FRAMES = 50;

type Replied = Extract<Happening, { type: "replied" }>;

/** The one tool loop. It never throws: every way to end is its last event. */
export async function runLoop(options: LoopOptions): Promise<Run> {
  const { variant, target, signal, validator, states, limitMinutes = LIMITS.runMinutes } = options;
  const { settings } = variant;
  const run: Run = { events: [], exchanges: [] };
  const messages: Message[] = [];
  const earlierCalls = new Set<string>();
  const warned = new Set<string>();
  const servers = runServers(options.servers);
  const dispatch = dispatcher(variant.notes, options.sandbox, servers, states?.at(-1));
  const asksAgain =
    variant.tools.length > 0 && (settings.constrain || variant.grammar !== null) && !options.firstReplyOnly;
  let began = performance.now();
  const now = () => Math.round(performance.now() - began);
  let leftMs = limitMinutes * 60_000;
  let turns = 0;
  let unfinished: Streamed | undefined;
  let cut: Ending | undefined;

  function emit(happening: Happening): void {
    const event = { ...happening, at: now(), time: Date.now() };
    run.events.push(event);
    messages.push(...messagesOf(event));
    options.onEvent?.(event);
  }

  /** Time spent waiting for the user, or for a turn on the engine, is not the run's. */
  async function waitFor<T>(hook: T | Promise<T>): Promise<T> {
    const from = performance.now();
    return Promise.resolve(hook).finally(() => (began += performance.now() - from));
  }

  function warn(problem: Problem): void {
    if (!warned.has(JSON.stringify(problem))) emit({ type: "warned", problem });
    warned.add(JSON.stringify(problem));
  }

  /** A result finds its call by id, and some servers give none, or the same one twice. */
  function identified(calls: readonly ToolCall[]): ToolCall[] {
    const taken = new Set(
      messages.flatMap((message) => (message.role === "assistant" ? message.calls.map(({ id }) => id) : [])),
    );
    return calls.map((call) => {
      const id = freeName(call.id || "call", (name) => taken.has(name), "_");
      taken.add(id);
      return { ...call, id };
    });
  }

  /** The timeout is of silence, which a stream that trickles for ever never reaches. */
  async function chat(request: ChatRequest, turn: number): Promise<ChatReply> {
    const limited = new AbortController();
    const stop = () => limited.abort(signal.reason);
    const tooLong = () => limited.abort(new ProblemError({ code: "run-too-long", minutes: limitMinutes }));
    const limit = timeLimit(Math.max(0, leftMs), tooLong);
    signal.addEventListener("abort", stop);
    try {
      signal.throwIfAborted();
      const reply = await target.engine.chat(request, {
        signal: limited.signal,
        onDelta(delta) {
          (unfinished ??= { ...NOTHING_STREAMED })[delta.part] += delta.text;
          options.onStream?.(unfinished);
          if (cut || !options.isLost?.(unfinished.content)) return;
          cut = { reason: "cut", start: unfinished.content };
          limited.abort();
        },
        onRetry(retry) {
          unfinished = undefined;
          emit({ type: "retrying", ...retry });
        },
        onExchange(exchange) {
          run.exchanges.push({ ...exchange, turn });
          options.onExchange?.({ ...exchange, turn });
        },
      });
      // Its end may have come with the words that lost it.
      [unfinished, cut] = [undefined, undefined];
      return reply;
    } finally {
      leftMs -= limit.stop();
      signal.removeEventListener("abort", stop);
    }
  }

  async function ask(step: number, purpose: Purpose): Promise<Replied> {
    await waitFor(options.beforeModel?.());
    signal.throwIfAborted();
    const request = chatRequest(variant, target.model, [...messages], purpose);
    if (turns === 0) await waitFor(target.engine.prepare(signal));
    await refuseHarm(variant, target, request, signal);
    target.engine.warnings(request).forEach(warn);
    if (turns === 0) (await oversizedSkills(variant, target, signal)).forEach(warn);
    const turn = turns++;
    const askedAt = now();
    emit({ type: "asked", step, purpose });
    const received = await chat(request, turn);
    // A recording answers at once, and the run's clock moves on by the time that the real call took.
    began -= received.recorded?.ms ?? 0;
    const ms = received.recorded?.ms ?? now() - askedAt;
    const reply = { ...received, calls: identified(received.calls) };
    // The call itself may have shown what the server refuses.
    const known = target.engine.warnings(request);
    known.forEach(warn);
    if (!settings.think && reply.reasoning.trim() !== "" && !known.some(({ code }) => code === "thinks-by-level"))
      warn({ code: "setting-ignored", setting: "think", engine: target.engine.label });
    const setAside = asksAgain && purpose === "step" && reply.calls.length === 0 && reply.rejected === undefined;
    // A reply that is set aside was never meant to satisfy the schema.
    const schema = setAside ? null : variant.schema;
    const system = messages[0]?.role === "system" ? messages[0].content : "";
    const toolNames = variant.tools.map(({ name }) => name);
    const found = await replyFindings(reply, {
      tools: request.tools,
      toolNames,
      system,
      schema,
      earlierCalls,
      validator,
    });
    const findings = markUnenforced(request, reply, found);
    for (const call of reply.calls) earlierCalls.add(callSignature(call));
    const replied: Replied = { type: "replied", step, reply, findings, setAside, ms };
    emit(replied);
    const ignored = await ignoredConstraint(request, reply, findings, target.engine.label, validator);
    if (ignored) warn(ignored);
    return replied;
  }

  async function onQuestion(question: Question, withdrawn: AbortSignal): Promise<Answer> {
    if (options.onQuestion) return waitFor(options.onQuestion(question, withdrawn));
    warn({ code: "question-declined", server: question.server, message: shorten(question.message, 200) });
    return DECLINED;
  }

  async function runTool(tool: Tool, args: JsonObject): Promise<ToolResult> {
    const frames: Frame[] = [];
    let reportedAt = -Infinity;
    function onProgress(progress: Progress): void {
      if (now() - reportedAt < PROGRESS_MS) return;
      reportedAt = now();
      emit({ type: "tool-progressed", ...progress });
    }
    // The first is the call, and the last its result.
    const onFrame = (frame: Frame) => frames.push(frame) > MOST_FRAMES && frames.splice(1, 1);
    return dispatch(tool, args, { signal, onProgress, onFrame, onQuestion }).finally(
      () => frames.length > 0 && emit({ type: "tool-frames", frames }),
    );
  }

  async function answerCall(call: ToolCall, faults: readonly Finding[]): Promise<void> {
    emit({ type: "tool-called", call });
    const tool = variant.tools.find(({ name }) => name === call.name);
    const args = argumentsOf(call);
    if (!tool || faults.length > 0 || args === undefined) {
      const reason = faults.map(fault).join("; ") || fault({ code: "truncated", inReasoning: false });
      return emit({ type: "tool-returned", call, result: failed(reason), by: "program", ms: 0 });
    }
    if (tool.confirm && !options.beforeTool) {
      return emit({ type: "tool-returned", call, result: failed(TOOL_TEXT.unapproved), by: "program", ms: 0 });
    }
    const decision = (await waitFor(options.beforeTool?.(tool, call))) ?? "run";
    signal.throwIfAborted();
    if (decision !== "run") return emit({ type: "tool-returned", call, result: decision, by: "user", ms: 0 });
    const calledAt = now();
    const result = await runTool(tool, asObject(args));
    emit({ type: "tool-returned", call, result, by: "tool", ms: now() - calledAt });
    // Whatever the model did without the result would be scored as its own failure.
    if (result.limit) fail({ code: "script-limit", tool: tool.name, limit: result.limit, at: result.thrownAt });
  }

  async function answerCalls({ reply, findings }: Replied): Promise<void> {
    for (const [index, call] of reply.calls.entries())
      await answerCall(call, aboutCall(findings, index).filter(invalidates));
  }

  async function answerUser(): Promise<Ending> {
    let step = 1;
    let last = await ask(step, "step");
    if (options.firstReplyOnly) return { reason: "first-reply" };
    while (last.reply.calls.length > 0) {
      // The model would never read the results, so the last step's calls are not run.
      if (step === settings.maxSteps) return { reason: "step-limit", finding: { code: "step-limit", limit: step } };
      await answerCalls(last);
      last = await ask(++step, "step");
    }
    if (last.setAside) last = await ask(step, "constrain");
    for (let repairs = 0; repairs < settings.repairs && last.findings.some(invalidates); repairs++) {
      // No tool was offered, so these all get an error; a call left without a result would poison the request.
      await answerCalls(last);
      emit({ type: "sent-back", text: repairRequest(last.findings.filter(invalidates), variant.schema !== null) });
      last = await ask(step, "repair");
    }
    return { reason: "answered" };
  }

  /** A list that ends in calls, as a fork's may, goes on with their results. */
  async function answerOpenCalls(last: Message | undefined): Promise<void> {
    for (const [index, call] of (last?.role === "assistant" ? last.calls : []).entries())
      await answerCall(call, await callFindings(call, index, variant.tools, validator));
  }

  async function converse(): Promise<Ending> {
    await answerOpenCalls(options.messages.at(-1));
    let ending = await answerUser();
    for (const { input: text } of options.turns ?? []) {
      if (ending.reason !== "answered") break;
      await answerOpenCalls(messages.at(-1));
      // The user may well ask for the same thing again.
      earlierCalls.clear();
      emit({ type: "user-said", text });
      ending = await answerUser();
    }
    return ending;
  }

  function endingOf(error: unknown): Ending {
    if (signal.aborted) return { reason: "stopped" };
    if (cut) return cut;
    const problem = toProblem(error);
    if (problem.code !== "context-overflow") return { reason: "error", problem };
    return { reason: "context-overflow", finding: { code: "context-overflow", detail: problem.detail } };
  }

  emit({ type: "started", messages: [...options.messages], ...(states && { states }) });
  const skills = skillCosts(variant.tools);
  if (skills) emit({ type: "skills-offered", ...skills });
  const ending = await converse().catch(endingOf);
  servers.release();
  emit({ type: "ended", ...ending, ...(unfinished && { unfinished }) });
  return run;
}
