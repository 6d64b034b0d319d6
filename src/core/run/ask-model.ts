// One call of the model, with its events and the faults that are found in its reply.
import type { Message, ToolCall } from "../base/chat";
import { ProblemError } from "../base/problem";
import { freeName } from "../base/text";
import { timeLimit } from "../base/time-limit";
import type { ChatReply, ChatRequest } from "../engines/engine";
import { NOTHING_STREAMED, type Purpose, type Replied } from "./events";
import { callSignature } from "./findings/calls";
import { ignoredConstraint, markUnenforced } from "./findings/constraint";
import { replyFindings } from "./findings/reply";
import { oversizedSkills, refuseHarm } from "./readiness";
import { chatRequest } from "./request";
import type { RunState } from "./run-state";

export async function askModel(run: RunState, step: number, purpose: Purpose): Promise<Replied> {
  const { variant, target, signal, validator } = run.options;
  await run.waitFor(run.options.beforeModel?.());
  signal.throwIfAborted();
  const request = chatRequest(variant, target.model, [...run.messages], purpose);
  await prepareEngine(run, request);
  const askedAt = run.now();
  run.emit({ type: "asked", step, purpose });
  const received = await streamReply(run, request, run.modelCalls++);
  // A recording answers at once, and the run's clock moves on by the time that the real call took.
  run.advanceClock(received.recorded?.ms ?? 0);
  const ms = received.recorded?.ms ?? run.now() - askedAt;
  const reply = { ...received, calls: withUniqueIds(received.calls, run.messages) };
  warnOfIgnoredSettings(run, request, reply);
  const replied: Replied = { type: "replied", step, reply, ...(await checkReply(run, request, reply, purpose)), ms };
  run.emit(replied);
  const ignored = await ignoredConstraint(request, reply, replied.findings, target.engine.label, validator);
  if (ignored) run.warn(ignored);
  return replied;
}

async function prepareEngine(run: RunState, request: ChatRequest): Promise<void> {
  const { variant, target, signal } = run.options;
  if (run.modelCalls === 0) await run.waitFor(target.engine.prepare(signal));
  await refuseHarm(variant, target, request, signal);
  run.warn(...target.engine.warnings(request));
  if (run.modelCalls === 0) run.warn(...(await oversizedSkills(variant, target, signal)));
}

/** The run has a time limit, since the timeout is of silence, which a stream that trickles for ever never reaches. */
async function streamReply(run: RunState, request: ChatRequest, turn: number): Promise<ChatReply> {
  const { options, limitMinutes: minutes } = run;
  const { target, signal } = options;
  const limited = new AbortController();
  const stop = () => limited.abort(signal.reason);
  const tooLong = () => limited.abort(new ProblemError({ code: "run-too-long", minutes }));
  const limit = timeLimit(Math.max(0, minutes * 60_000 - run.modelMs), tooLong);
  signal.addEventListener("abort", stop);
  try {
    signal.throwIfAborted();
    const reply = await target.engine.chat(request, {
      signal: limited.signal,
      onDelta(delta) {
        (run.unfinished ??= { ...NOTHING_STREAMED })[delta.part] += delta.text;
        options.onStream?.(run.unfinished);
        if (run.cut || !options.isLost?.(run.unfinished.content)) return;
        run.cut = { reason: "cut", start: run.unfinished.content };
        limited.abort();
      },
      onRetry(retry) {
        run.unfinished = undefined;
        run.emit({ type: "retrying", ...retry });
      },
      onExchange(exchange) {
        run.record.exchanges.push({ ...exchange, turn });
        options.onExchange?.({ ...exchange, turn });
      },
    });
    // Its end may have come with the words that lost it.
    run.unfinished = run.cut = undefined;
    return reply;
  } finally {
    run.modelMs += limit.stop();
    signal.removeEventListener("abort", stop);
  }
}

/** A result finds its call by id, and some servers give none, or the same one twice. */
function withUniqueIds(calls: readonly ToolCall[], messages: readonly Message[]): ToolCall[] {
  const taken = new Set(
    messages.flatMap((message) => (message.role === "assistant" ? message.calls.map(({ id }) => id) : [])),
  );
  return calls.map((call) => {
    const id = freeName(call.id || "call", (name) => taken.has(name), "_");
    taken.add(id);
    return { ...call, id };
  });
}

/** The call itself may have shown what the server refuses. */
function warnOfIgnoredSettings(run: RunState, request: ChatRequest, { reasoning }: ChatReply): void {
  const { engine } = run.options.target;
  const known = engine.warnings(request);
  run.warn(...known);
  if (!request.think && reasoning.trim() !== "" && !known.some(({ code }) => code === "thinks-by-level"))
    run.warn({ code: "setting-ignored", setting: "think", engine: engine.label });
}

async function checkReply(run: RunState, request: ChatRequest, reply: ChatReply, purpose: Purpose) {
  const { options, messages, earlierCalls } = run;
  const { variant, validator, firstReplyOnly } = options;
  const asksAgain =
    variant.tools.length > 0 && (variant.settings.constrain || variant.grammar !== null) && !firstReplyOnly;
  const setAside = asksAgain && purpose === "step" && reply.calls.length === 0 && reply.rejected === undefined;
  const found = await replyFindings(reply, {
    tools: request.tools,
    toolNames: variant.tools.map(({ name }) => name),
    system: messages[0]?.role === "system" ? messages[0].content : "",
    // A reply that is set aside was never meant to satisfy the schema.
    schema: setAside ? null : variant.schema,
    earlierCalls,
    validator,
  });
  for (const call of reply.calls) earlierCalls.add(callSignature(call));
  return { findings: markUnenforced(request, reply, found), setAside };
}
