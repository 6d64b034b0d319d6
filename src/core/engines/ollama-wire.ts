import type { Message } from "../base/chat";
import { asList, asNumber, asObject, asText, own, parseJson, plain, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { emptyReply, type ChatRequest, type Delta } from "./engine";
import type { EngineInfo, Traits } from "./engine-info";
import { isCutAtLength } from "./finish-reason";
import { wireTool } from "./openai-wire";
import { NO_SAMPLERS } from "./samplers";
import { parseChunk, type StreamReader } from "./stream";

function wireMessage(message: Message): JsonObject {
  const { role, content } = message;
  if (role === "tool") return { role, tool_call_id: message.callId, tool_name: message.name, content };
  if (role !== "assistant" || message.calls.length === 0) return { role, content };
  const calls = message.calls.map(({ id, name, arguments: text }) => ({
    id,
    function: { name, arguments: asObject(parseJson(text)) },
  }));
  return { role, content, tool_calls: calls, ...(message.reasoning && { thinking: message.reasoning }) };
}

export function ollamaBody(request: ChatRequest, traits: Traits, { converter }: EngineInfo): JsonObject {
  // Ollama drops a call that it cannot parse, and the token list that comes with `logprobs` still spells it out.
  // But the llama-server inside newer versions refuses them with tools in a stream.
  const recoversCalls = request.tools.length > 0 && converter === "old-ollama";
  return {
    model: request.model,
    messages: request.messages.map(wireMessage),
    ...(request.tools.length > 0 && { tools: request.tools.map(wireTool) }),
    ...(recoversCalls && { logprobs: true }),
    ...(request.schema && { format: request.schema }),
    think: traits.thinking?.[request.think ? "on" : "off"] ?? request.think,
    // By default, what does not fit the context is cut without a word.
    truncate: false,
    shift: false,
    stream: true,
    options: {
      temperature: request.temperature,
      top_p: 1,
      ...NO_SAMPLERS,
      // Some versions refuse any request that has it, so it goes only where it is needed.
      ...(traits.hasTypicalP && { typical_p: 1 }),
      ...(request.seed !== null && { seed: request.seed }),
      num_predict: request.maxTokens,
      ...(request.contextSize !== null && { num_ctx: request.contextSize }),
    },
  };
}

const squeezed = (text: string): string => text.replace(/\s+/g, "");

/** What the tokens say beyond the reasoning and the content, if that looks like a call. */
function lostText(spelt: string, reasoning: string, content: string): string {
  const afterReasoning = reasoning ? spelt.replace(reasoning.trim(), "").replace(/<\/?think>/g, "") : spelt;
  if (squeezed(afterReasoning).length <= squeezed(content).length) return "";
  const lost = afterReasoning.replace(content.trim(), "").trim();
  const brackets = (text: string) => text.match(/[{<[]/g)?.length ?? 0;
  return brackets(afterReasoning) > brackets(content) ? lost : "";
}

export function ollamaReader(onDelta: (delta: Delta) => void): StreamReader {
  const reply = emptyReply();
  let unfinishedLine = "";
  let spelt = "";
  let done = false;

  function addLine(line: string): void {
    if (line.trim() === "") return;
    const chunk = parseChunk(line);
    const message = asObject(chunk.message);
    for (const [part, text] of [
      ["reasoning", asText(message.thinking)],
      ["content", asText(message.content)],
    ] as const) {
      reply[part] += text;
      if (text) onDelta({ part, text });
    }
    for (const entry of asList(message.tool_calls)) {
      const { name, arguments: args } = asObject(own(entry, "function"));
      const call = { id: asText(own(entry, "id")), name: asText(name), arguments: plain(args ?? {}) };
      onDelta({ part: "call", text: `${reply.calls.length > 0 ? "\n" : ""}${call.name} ${call.arguments}` });
      reply.calls.push(call);
    }
    for (const entry of asList(chunk.logprobs)) spelt += asText(own(entry, "token"));
    // It gives no reason when it lost the connection to its model.
    if (chunk.done !== true || !chunk.done_reason) return;
    done = true;
    reply.truncated = isCutAtLength("done_reason", asText(chunk.done_reason));
    reply.usage = {
      prompt: asNumber(chunk.prompt_eval_count),
      completion: asNumber(chunk.eval_count),
      cached: asNumber(chunk.prompt_eval_cached_count),
    };
  }

  return {
    feed(text) {
      const lines = text.split("\n");
      lines[0] = unfinishedLine + lines[0];
      unfinishedLine = lines.pop() ?? "";
      lines.forEach(addLine);
    },
    end() {
      addLine(unfinishedLine);
      if (!done) fail({ code: "stream-cut" });
      const lost = reply.calls.length === 0 ? lostText(spelt, reply.reasoning, reply.content) : "";
      return lost ? { ...reply, lost } : reply;
    },
  };
}
