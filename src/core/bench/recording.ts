// Real exchanges, kept so that they can stand in for the engine. Replay answers what was recorded and nothing else.
import type { Message } from "../chat";
import { emptyReply, type ChatReply, type ChatRequest, type Target } from "../engines/engine";
import { NO_INTROSPECTION } from "../engines/introspection";
import { openaiBody } from "../engines/openai-wire";
import { asNumber, asText, own } from "../json";
import { parseJsonFile } from "../lab/document";
import { Field } from "../lab/field";
import type { Settings } from "../lab/manifest";
import { fail } from "../problem";
import { hash } from "../text";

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

function readAnswer(exchange: Field): Answer {
  if (exchange.at("overflow").isSet) return { overflow: exchange.at("overflow").text() };
  const reply = exchange.at("reply");
  const usage = (part: string) => asNumber(own(reply.at("usage").value, part));
  const calls = reply
    .at("calls")
    .items()
    .map((call) => ({
      id: call.at("id").text(),
      name: call.at("name").text(),
      arguments: call.at("arguments").text(),
    }));
  return {
    reply: {
      ...emptyReply(),
      id: asText(reply.at("id").value) || null,
      content: reply.at("content").text(),
      reasoning: reply.at("reasoning").text(),
      calls,
      truncated: reply.at("truncated").boolean(),
      usage: { prompt: usage("prompt"), completion: usage("completion"), cached: usage("cached") },
      ...(reply.at("lost").isSet && { lost: reply.at("lost").text() }),
      ...(reply.at("rejected").isSet && { rejected: reply.at("rejected").text() }),
    },
  };
}

export function parseRecording(file: string, text: string): Recording {
  const root = new Field(parseJsonFile(file, text));
  if (root.at("format").value !== FORMAT) fail({ code: "not-a-recording", at: { file } });
  const version = root.at("version").number("positive");
  if (version > VERSION) root.at("version").fail({ code: "newer-version", version });
  const sources: Recording["sources"] = [];
  const answers = new Map<string, (Source & Answer)[]>();
  for (const exchange of root.at("exchanges").items()) {
    const textAt = (key: string) => (exchange.at(key).isSet || !root.at(key).isSet ? exchange : root).at(key).text();
    const source = {
      variant: textAt("variant"),
      engine: textAt("engine"),
      model: textAt("model"),
      date: textAt("date"),
    };
    const isCompact = exchange.at("key").isSet;
    const request = isCompact ? {} : exchange.at("request").object();
    const key = isCompact ? textAt("key") : keyOf(request, exchange.at("repeat").number("positive"));
    answers.set(key, [...(answers.get(key) ?? []), { ...source, ...readAnswer(exchange) }]);
    if (sources.at(-1)?.variant !== source.variant)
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
