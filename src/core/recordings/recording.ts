// Real exchanges, kept so that they can stand in for the engine. Replay answers what was recorded and nothing else.
import type { Message } from "../base/chat";
import { asList, asObject } from "../base/json";
import { fail } from "../base/problem";
import { hash } from "../base/text";
import type { ChatReply, ChatRequest, Target } from "../engines/engine";
import { NO_INTROSPECTION } from "../engines/introspection";
import { openaiBody } from "../engines/openai-wire";
import type { Settings, Wanted } from "../lab/manifest";
import { JUDGE } from "../score/judge";

export const FORMAT = "etabli-recording";
export const RECORDING_VERSION = 1;
const RECORDING_LABEL = "recording";

/** By its label as an engine. */
export const isRecording = (engine: string): boolean => engine.startsWith(RECORDING_LABEL);

export interface Source {
  variant: string;
  engine: string;
  model: string;
  /** ISO 8601. */
  date: string;
}

export type RecordedAnswer = { reply: ChatReply; ms?: number } | { overflow: string };

export interface Recording {
  id: string;
  sources: (Source & { wanted: string })[];
  answers: ReadonlyMap<string, (Source & RecordedAnswer)[]>;
  /** The keys of the requests after whose reply the conversation goes on, or may. */
  continued: ReadonlySet<string>;
}

/** Engines make up call ids at random, so they are no part of what was asked. */
function withoutIds(message: Message): object {
  if (message.role === "tool") return { role: message.role, name: message.name, content: message.content };
  const calls =
    message.role === "assistant" ? message.calls.map((call) => ({ name: call.name, arguments: call.arguments })) : [];
  return { role: message.role, content: message.content, ...(calls.length > 0 && { calls }) };
}

export function neutralRequest(request: ChatRequest, { engine, model }: Wanted) {
  const { schema, grammar, temperature, seed, maxTokens, think, contextSize, decide } = request;
  const tools = request.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  return {
    engine,
    model,
    messages: request.messages.map(withoutIds),
    tools,
    schema,
    grammar,
    temperature,
    seed: seed ?? 0,
    maxTokens,
    think,
    contextSize,
    ...(decide && { decide }),
  };
}

/** The order of an enforced schema's `required` changes nothing: engines write the fields in that of its properties. */
export function withRequiredInOrder(request: ChatRequest): ChatRequest {
  const { schema } = request;
  if (!schema?.required) return request;
  const names: unknown[] = Object.keys(asObject(schema.properties));
  const required = asList(schema.required).toSorted((a, b) => names.indexOf(a) - names.indexOf(b));
  return { ...request, schema: { ...schema, required } };
}

/** Key order counts, as it does for the model. */
export const keyOf = (request: unknown, repeat: number): string => `${hash(JSON.stringify(request))} ${repeat}`;
export const wantedKey = (engine: unknown, model: unknown): string => JSON.stringify([engine ?? null, model ?? null]);

/** A target for one variant. Its label always says that it is a recording. */
export function replayTarget(
  { id, sources, answers, continued }: Recording,
  wish: Wanted & Partial<Settings>,
  name?: string,
): Target {
  // The judge that was recorded answers, wherever it ran.
  const settings = name === JUDGE.name ? JUDGE.settings : wish;
  const alike = sources.filter(
    ({ wanted, variant }) =>
      wanted === wantedKey(settings.engine, settings.model) && (variant === JUDGE.name) === (name === JUDGE.name),
  );
  const source = alike.find(({ variant }) => variant === name) ?? alike[0];
  const timesAsked = new Map<string, number>();
  const exactKey = (request: ChatRequest) =>
    keyOf(neutralRequest(request, settings), (request.seed ?? 0) - (settings.seed ?? 0) + 1);
  const keyFor = (request: ChatRequest) =>
    exactKey(answers.has(exactKey(request)) ? request : withRequiredInOrder(request));
  return {
    model: source?.model ?? settings.model ?? "?",
    address: "",
    setup: id,
    mayCost: false,
    endsAfter: (request) => !continued.has(keyFor(request)),
    engine: {
      ...NO_INTROSPECTION,
      api: "openai",
      label: source ? `${RECORDING_LABEL} of ${source.engine}, ${source.date.slice(0, 10)}` : RECORDING_LABEL,
      slots: null,
      body: (request) => openaiBody(request),
      warnings: () => [],
      async chat(request, { signal }) {
        signal.throwIfAborted();
        const key = keyFor(request);
        const found = (answers.get(key) ?? []).filter(({ model }) => model === source?.model);
        // The same request may have had different replies: from another variant, or for a twin case, which come in order.
        const ours = found.filter(({ variant }) => variant === name);
        const asked = timesAsked.get(key) ?? 0;
        timesAsked.set(key, asked + 1);
        const answer = ours[asked % ours.length] ?? found[0] ?? fail({ code: "no-recording" });
        return "reply" in answer
          ? { ...answer.reply, recorded: { ms: answer.ms ?? null } }
          : fail({ code: "context-overflow", detail: answer.overflow });
      },
    },
  };
}
