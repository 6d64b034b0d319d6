// Requests to `/chat/completions`.
import { writeMessage, type ToolOffer } from "../base/chat";
import type { JsonObject } from "../base/json";
import type { ChatRequest } from "./engine";
import type { EngineInfo, Traits } from "./engine-info";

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

export const compatibleBody = (request: ChatRequest, _traits: Traits, { needsStrict }: EngineInfo): JsonObject =>
  openaiBody(request, { handsBack: true, strict: needsStrict });

export const llamaSettings = (think: boolean, thinking?: Traits["thinking"]): JsonObject => ({
  top_k: 0,
  min_p: 0,
  repeat_penalty: 1,
  chat_template_kwargs: {
    enable_thinking: think,
    ...(thinking && { reasoning_effort: think ? thinking.on : thinking.off }),
  },
});

export function llamaBody(request: ChatRequest, { thinking }: Traits): JsonObject {
  const { think, grammar } = request;
  return { ...openaiBody(request), ...llamaSettings(think, thinking), ...(grammar !== null && { grammar }) };
}
