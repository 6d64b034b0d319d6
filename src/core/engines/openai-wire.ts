import { createParser } from "eventsource-parser";
import type { Message, ToolCall, ToolOffer } from "../chat";
import { asList, asNumber, asObject, asText, own, parseJson, plain, type Json, type JsonObject } from "../json";
import { fail } from "../problem";
import { emptyReply, type ChatRequest, type Delta } from "./engine";
import { errorDetail } from "./server-error";
import { parseChunk, type StreamReader } from "./stream";

export const wireTool = ({ name, description, parameters }: ToolOffer): JsonObject => ({
  type: "function",
  function: { name, description, parameters },
});

export function wireMessage(message: Message): JsonObject {
  const { role, content } = message;
  if (role === "tool") return { role, tool_call_id: message.callId, content };
  if (role !== "assistant" || message.calls.length === 0) return { role, content };
  return {
    role,
    content,
    tool_calls: message.calls.map(({ id, ...call }) => ({ id, type: "function", function: call })),
  };
}

/** Only what every compatible server takes: some refuse a key that they don't know. */
export function openaiBody(request: ChatRequest): JsonObject {
  return {
    model: request.model,
    messages: request.messages.map(wireMessage),
    ...(request.tools.length > 0 && { tools: request.tools.map(wireTool) }),
    ...(request.schema && {
      response_format: { type: "json_schema", json_schema: { name: "reply", schema: request.schema } },
    }),
    temperature: request.temperature,
    top_p: 1,
    ...(request.seed !== null && { seed: request.seed }),
    max_tokens: request.maxTokens,
    stream: true,
    stream_options: { include_usage: true },
  };
}

export function openaiReader(onDelta: (delta: Delta) => void): StreamReader {
  const reply = emptyReply();
  const callsByIndex = new Map<Json | undefined, ToolCall>();
  let finished = false;
  let preamble: string | null = "";

  function addText(part: "content" | "reasoning", text: string): void {
    reply[part] += text;
    if (text) onDelta({ part, text });
  }

  function addCall({ index, id, function: part }: JsonObject): void {
    let call = callsByIndex.get(index);
    // Some servers number every call 0, or not at all; a new id then marks a new call.
    if (!call || (asText(id) && call.id && id !== call.id)) {
      callsByIndex.set(index, (call = { id: "", name: "", arguments: "" }));
      reply.calls.push(call);
    }
    const name = call.name ? "" : asText(own(part, "name"));
    const text = plain(own(part, "arguments") ?? "");
    call.id ||= asText(id);
    call.name += name;
    call.arguments += text;
    onDelta({ part: "call", text: `${name && `${reply.calls.length > 1 ? "\n" : ""}${name} `}${text}` });
  }

  function addUsage({ usage, timings }: JsonObject): void {
    const known = reply.usage;
    known.cached =
      asNumber(own(own(usage, "prompt_tokens_details"), "cached_tokens") ?? own(timings, "cache_n")) ?? known.cached;
    known.prompt = asNumber(own(usage, "prompt_tokens")) ?? known.prompt;
    known.completion = asNumber(own(usage, "completion_tokens") ?? own(timings, "predicted_n")) ?? known.completion;
    const recomputed = asNumber(own(timings, "prompt_n"));
    if (recomputed !== null) known.prompt ??= recomputed + (known.cached ?? 0);
  }

  function addChunk(chunk: JsonObject): void {
    const choice = asObject(asList(chunk.choices)[0]);
    const delta = asObject(choice.delta ?? choice.message);
    reply.id ??= asText(chunk.id) || null;
    addText("reasoning", asText(delta.reasoning_content ?? delta.reasoning));
    addText("content", asText(delta.content));
    for (const call of asList(delta.tool_calls)) addCall(asObject(call));
    addUsage(chunk);
    const reason = asText(choice.finish_reason);
    if (["error", "abort", "content_filter"].includes(reason))
      fail({ code: "stream-error", detail: `finish_reason: ${reason}` });
    finished ||= reason !== "";
    reply.truncated ||= reason === "length";
  }

  const parser = createParser({
    onEvent({ event, data }) {
      preamble = null;
      if (event === "error") fail({ code: "stream-error", detail: errorDetail(parseJson(data) ?? data) });
      if (data !== "[DONE]" && data.trim() !== "") addChunk(parseChunk(data));
    },
    onError({ field, value = "" }) {
      if (field === "error") fail({ code: "stream-error", detail: errorDetail(parseJson(value) ?? value) });
    },
  });

  return {
    feed(text) {
      if (preamble !== null) preamble += text;
      parser.feed(text);
    },
    end() {
      // The parser holds back a last event that has no blank line after it.
      parser.feed("\n\n");
      // No event at all: a server that ignores `stream` sends one JSON body.
      if (preamble && /^\s*[^\s:]/.test(preamble)) addChunk(parseChunk(preamble));
      return finished ? reply : fail({ code: "stream-cut" });
    },
  };
}
