// Real exchanges, kept so that they can stand in for the engine. Replay answers what was recorded and nothing else.
import * as z from "zod/mini";
import type { Message } from "../base/chat";
import { fail } from "../base/problem";
import { hash } from "../base/text";
import { emptyReply, type ChatReply, type ChatRequest, type Target } from "../engines/engine";
import { NO_INTROSPECTION } from "../engines/introspection";
import { openaiBody } from "../engines/openai-wire";
import { parseJsonFile } from "../lab/document";
import { Field } from "../lab/field";
import type { Settings } from "../lab/manifest";
import { readShaped } from "./stored-json";

export const FORMAT = "etabli-recording";
export const VERSION = 1;

/** The engine and model that the variant names, if any. Variants that differ only there have different replies. */
type Wanted = Pick<Settings, "engine" | "model">;

export interface Source {
  variant: string;
  engine: string;
  model: string;
  /** ISO 8601. */
  date: string;
}

export type Answer = { reply: ChatReply } | { overflow: string };

export interface Recording {
  id: string;
  sources: (Source & { wanted: string })[];
  answers: ReadonlyMap<string, (Source & Answer)[]>;
}

/** Engines make up call ids at random, so they are no part of what was asked. */
function withoutIds(message: Message): object {
  if (message.role === "tool") return { role: message.role, name: message.name, content: message.content };
  const calls =
    message.role === "assistant" ? message.calls.map((call) => ({ name: call.name, arguments: call.arguments })) : [];
  return { role: message.role, content: message.content, ...(calls.length > 0 && { calls }) };
}

export function neutralRequest(request: ChatRequest, { engine, model }: Wanted) {
  const { schema, grammar, temperature, seed, maxTokens, think, contextSize } = request;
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
  };
}

/** Key order counts, as it does for the model. */
export const keyOf = (request: unknown, repeat: number): string => `${hash(JSON.stringify(request))} ${repeat}`;
const wantedKey = (engine: unknown, model: unknown): string => JSON.stringify([engine ?? null, model ?? null]);

const count = z.catch(z.nullable(z.number()), null);
const SOURCE = { engine: z.optional(z.string()), model: z.optional(z.string()), date: z.optional(z.string()) };
const REPLY = z.object({
  id: z.catch(z.nullable(z.string()), null),
  content: z.string(),
  reasoning: z.string(),
  calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })),
  truncated: z.boolean(),
  usage: z.catch(z.object({ prompt: count, completion: count, cached: count }), emptyReply().usage),
  lost: z.optional(z.string()),
  rejected: z.optional(z.string()),
});
/** A compact recording says its source once, and has a `key` in place of each request. */
const RECORDING = z.object({
  ...SOURCE,
  exchanges: z.array(
    z.object({
      ...SOURCE,
      variant: z.string(),
      key: z.optional(z.string()),
      reply: z.optional(REPLY),
      overflow: z.optional(z.string()),
    }),
  ),
});

export function parseRecording(file: string, text: string): Recording {
  const root = new Field(parseJsonFile(file, text));
  if (root.at("format").value !== FORMAT) fail({ code: "not-a-recording", at: { file } });
  const { exchanges, ...shared } = readShaped(root, RECORDING, VERSION);
  const fields = root.at("exchanges").items();
  const sources: Recording["sources"] = [];
  const answers = new Map<string, (Source & Answer)[]>();
  for (const [index, { variant, reply, overflow, ...exchange }] of exchanges.entries()) {
    const field = fields[index]!;
    const part = (name: keyof typeof SOURCE) => exchange[name] ?? shared[name] ?? field.at(name).text();
    const source = { variant, engine: part("engine"), model: part("model"), date: part("date") };
    // As it is written, since the order of its keys is part of its hash.
    const request = exchange.key === undefined ? field.at("request").object() : {};
    const key = exchange.key ?? keyOf(request, field.at("repeat").number("positive"));
    const answer = overflow === undefined ? { reply: reply ?? field.at("reply").mustBe("map") } : { overflow };
    answers.set(key, [...(answers.get(key) ?? []), { ...source, ...answer }]);
    if (sources.at(-1)?.variant !== variant)
      sources.push({ ...source, wanted: wantedKey(request.engine, request.model) });
  }
  return { id: hash(text), sources, answers };
}

/** A target for one variant. Its label always says that it is a recording. */
export function replayTarget(
  { id, sources, answers }: Recording,
  settings: Wanted & Partial<Settings>,
  name?: string,
): Target {
  const alike = sources.filter(({ wanted }) => wanted === wantedKey(settings.engine, settings.model));
  const source = alike.find(({ variant }) => variant === name) ?? alike[0];
  const timesAsked = new Map<string, number>();
  return {
    model: source?.model ?? settings.model ?? "?",
    setup: id,
    engine: {
      ...NO_INTROSPECTION,
      api: "openai",
      label: source ? `recording of ${source.engine}, ${source.date.slice(0, 10)}` : "recording",
      slots: null,
      body: (request) => openaiBody(request),
      warnings: () => [],
      async chat(request, { signal }) {
        signal.throwIfAborted();
        const repeat = (request.seed ?? 0) - (settings.seed ?? 0) + 1;
        const key = keyOf(neutralRequest(request, settings), repeat);
        const found = (answers.get(key) ?? []).filter(({ model }) => model === source?.model);
        // The same request may have had different replies: from another variant, or for a twin case, which come in order.
        const ours = found.filter(({ variant }) => variant === name);
        const asked = timesAsked.get(key) ?? 0;
        timesAsked.set(key, asked + 1);
        const answer = ours[asked % ours.length] ?? found[0] ?? fail({ code: "no-recording" });
        return "reply" in answer ? answer.reply : fail({ code: "context-overflow", detail: answer.overflow });
      },
    },
  };
}
