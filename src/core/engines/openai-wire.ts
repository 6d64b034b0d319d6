// Requests to `/chat/completions`.
import { reasoningOf, wireMessage, writeMessage, type Message, type ToolOffer } from "../base/chat";
import type { JsonObject } from "../base/json";
import type { ChatRequest } from "./engine";
import type { EngineInfo, Traits } from "./engine-info";
import { NO_PENALTIES, NO_SAMPLERS, TEMPERATURE_ONLY } from "./samplers";

export const wireTool = ({ name, description, parameters }: ToolOffer): JsonObject => ({
  type: "function",
  function: { name, description, parameters },
});

/** Only what most compatible servers take: some refuse a key that they don't know. */
export function openaiBody(request: ChatRequest, { handsBack = false, strict = false } = {}): JsonObject {
  const { schema } = request;
  return {
    model: request.model,
    messages: request.messages.map((message) => writeMessage(message, handsBack)),
    ...(request.tools.length > 0 && { tools: request.tools.map(wireTool) }),
    ...(schema && {
      response_format: { type: "json_schema", json_schema: { name: "reply", schema, ...(strict && { strict }) } },
    }),
    temperature: request.temperature,
    top_p: 1,
    ...(request.seed !== null && { seed: request.seed }),
    max_tokens: request.maxTokens,
    stream: true,
    stream_options: { include_usage: true },
  };
}

export const compatibleBody = (request: ChatRequest, _traits: Traits, info: EngineInfo): JsonObject => ({
  ...openaiBody(request, { handsBack: true, strict: info.needsStrict }),
  ...(info.isOllama && NO_PENALTIES),
});

export function llamaSettings(think: boolean, thinking?: Traits["thinking"]): JsonObject {
  const level = thinking?.[think ? "on" : "off"];
  return {
    ...NO_SAMPLERS,
    ...TEMPERATURE_ONLY,
    chat_template_kwargs: { enable_thinking: think, ...(level && { reasoning_effort: level }) },
  };
}

function llamaMessage(message: Message): JsonObject {
  const reasoning = reasoningOf(message);
  return { ...wireMessage(message), ...(reasoning && { reasoning_content: reasoning }) };
}

export function llamaBody(request: ChatRequest, { thinking }: Traits): JsonObject {
  const { think, grammar } = request;
  return {
    ...openaiBody(request),
    messages: request.messages.map(llamaMessage),
    ...llamaSettings(think, thinking),
    ...(grammar !== null && { grammar }),
  };
}
