// Replies from `/chat/completions`.
import { createParser } from "eventsource-parser";
import { asList, asNumber, asObject, asText, own, parseJson, type Json, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { emptyReply, type Delta } from "./engine";
import { isCutAtLength } from "./finish-reason";
import { errorDetail } from "./server-error";
import { parseChunk, type StreamReader } from "./stream";
import { callAssembler } from "./streamed-calls";

/** Content is text, or a list of parts that each hold some. */
const textOf = (content: Json | undefined): string =>
  Array.isArray(content) ? content.map((part) => asText(own(part, "text") ?? part)).join("") : asText(content);

/** OpenRouter streams a block of reasoning in pieces, and wants it back whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const key = ["text", "summary"].find((name) => piece.type === `reasoning.${name}`);
  if (!last || !key || last.type !== piece.type || last.index !== piece.index) return void details.push({ ...piece });
  const text = asText(last[key]) + asText(piece[key]);
  Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), { [key]: text });
}

export function openaiReader(onDelta: (delta: Delta) => void): StreamReader {
  const reply = emptyReply();
  const addCall = callAssembler(reply.calls);
  const details: JsonObject[] = [];
  let reasoningKey: string | undefined;
  let finished = false;
  let preamble: string | null = "";

  function addText(part: "content" | "reasoning", text: string): void {
    reply[part] += text;
    if (text) onDelta({ part, text });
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
    if (chunk.model) reply.model = asText(chunk.model);
    reply.id ??= asText(chunk.id) || null;
    reasoningKey ??= ["reasoning_content", "reasoning"].find((key) => asText(delta[key]) !== "");
    if (reasoningKey) addText("reasoning", asText(delta[reasoningKey]));
    for (const part of asList(delta.content)) addText("reasoning", textOf(own(part, "thinking")));
    for (const piece of asList(delta.reasoning_details)) addDetail(details, asObject(piece));
    addText("content", textOf(delta.content) + asText(delta.refusal));
    if (asText(delta.refusal) !== "") reply.isRefusal = true;
    for (const piece of asList(delta.tool_calls)) onDelta({ part: "call", text: addCall(asObject(piece)) });
    addUsage(chunk);
    const reason = asText(choice.finish_reason);
    if (reason === "") return;
    finished = true;
    if (isCutAtLength("finish_reason", reason)) reply.truncated = true;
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
      if (!finished) fail({ code: "stream-cut" });
      const handBack = {
        ...(reasoningKey && { [reasoningKey]: reply.reasoning }),
        ...(details.length > 0 && { reasoning_details: details }),
      };
      return reply.calls.length > 0 && Object.keys(handBack).length > 0 ? { ...reply, handBack } : reply;
    },
  };
}
