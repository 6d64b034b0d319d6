// A real HTTP server that speaks as llama-server, Ollama or a plain OpenAI-compatible API, and says what a test scripts.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const says = (content, more) => ({
  content: typeof content === "string" ? content : JSON.stringify(content),
  ...more,
});
export const calls = (name, args, more) => ({ calls: [[name, args]], ...more });

/** Gives these replies in order, then the last one for ever. */
export function inTurn(...replies) {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)];
}

export const lastMessage = (body) => body.messages.at(-1).content;
export const systemOf = (body) => body.messages.find(({ role }) => role === "system")?.content ?? "";

const pieces = (text = "") => text.match(/.{1,8}/gsu) ?? [];
const promptTokens = (body) => Math.ceil(JSON.stringify([body.messages, body.tools ?? []]).length / 4);

function openaiStream(reply, body) {
  const chunk = (delta, reason = null) => ({ id: "chat-1", choices: [{ index: 0, delta, finish_reason: reason }] });
  const parts = [
    ...pieces(reply.reasoning).map((text) => chunk({ reasoning_content: text })),
    ...pieces(reply.content).map((content) => chunk({ content })),
    ...(reply.calls ?? []).flatMap(([name, args], index) => [
      chunk({ tool_calls: [{ index, id: `id-${body.messages.length}-${index}`, function: { name, arguments: "" } }] }),
      ...pieces(typeof args === "string" ? args : JSON.stringify(args)).map((text) =>
        chunk({ tool_calls: [{ index, function: { arguments: text } }] }),
      ),
    ]),
  ];
  const usage = {
    prompt_tokens: promptTokens(body),
    completion_tokens: parts.length,
    prompt_tokens_details: { cached_tokens: reply.cached ?? 0 },
  };
  const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
  const end = [chunk({}, reply.finish ?? (reply.calls ? "tool_calls" : "stop")), { choices: [], usage }];
  return { type: "text/event-stream", parts: parts.map(event), end: `${end.map(event).join("")}data: [DONE]\n\n` };
}

function openaiWhole(reply, body) {
  const made = reply.calls?.map(([name, args], index) => ({
    id: `id-${body.messages.length}-${index}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const message = { role: "assistant", content: reply.content ?? null, tool_calls: made };
  Object.assign(message, { reasoning_content: reply.reasoning, refusal: reply.refusal });
  const choices = [{ index: 0, message, finish_reason: reply.finish ?? (made ? "tool_calls" : "stop") }];
  const usage = { prompt_tokens: promptTokens(body), completion_tokens: 1 };
  return { type: "application/json", parts: [], end: JSON.stringify({ choices, usage }) };
}

function ollamaStream(reply, body) {
  const line = (message, more) =>
    `${JSON.stringify({ message: { role: "assistant", content: "", ...message }, done: false, ...more })}\n`;
  const parts = [
    ...pieces(reply.reasoning).map((thinking) => line({ thinking })),
    ...pieces(reply.content).map((content) => line({ content })),
    ...(reply.calls ?? []).map(([name, args]) => line({ tool_calls: [{ function: { name, arguments: args } }] })),
  ];
  const end = line(
    {},
    {
      done: true,
      done_reason: reply.finish ?? "stop",
      prompt_eval_count: promptTokens(body),
      eval_count: parts.length,
    },
  );
  return { type: "application/x-ndjson", parts, end };
}

function ollamaWhole({ content = "", reasoning: thinking, calls: made, finish = "stop" }) {
  const message = {
    role: "assistant",
    content,
    thinking,
    tool_calls: made?.map(([name, args]) => ({ function: { name, arguments: args } })),
  };
  return { type: "application/json", parts: [], end: JSON.stringify({ message, done: true, done_reason: finish }) };
}

const ROUTES = {
  llama: (models) => ({
    "/props": {
      build_info: "b0-mock",
      default_generation_settings: { n_ctx: 4096 },
      chat_template_caps: { supports_tools: true },
    },
    "/v1/models": { data: models.map((id) => ({ id, owned_by: "llamacpp" })) },
  }),
  ollama: (models) => ({
    "/api/version": { version: "0.0-mock" },
    "/api/tags": { models: models.map((name) => ({ name })) },
    "/v1/models": { data: models.map((id) => ({ id, owned_by: "library" })) },
  }),
  openai: (models) => ({ "/v1/models": { data: models.map((id) => ({ id })) } }),
};

/**
 * `reply(body)` gives `{content, reasoning, calls, finish}`, or a fault: `{status, headers, body}`, `{raw}`, `{reset}`,
 * `{cut}` (no end marker), or `{until}`, a promise to await before the end. `before(request)` may delay or drop any
 * request. Any option can be changed on the result.
 */
export async function startEngine(options = {}) {
  const engine = {
    api: "llama",
    models: ["scripted"],
    reply: () => says("Hello."),
    cors: true,
    routes: {},
    requests: [],
    aborted: 0,
    ...options,
  };

  async function chat(request, response) {
    const text = await readText(request);
    const body = JSON.parse(text);
    engine.requests.push({ path: request.url, headers: request.headers, text, body });
    const reply = await engine.reply(body);
    if (reply.reset) return request.socket.destroy();
    if (reply.status) return response.writeHead(reply.status, reply.headers).end(reply.body ?? "");
    response.on("close", () => response.writableEnded || engine.aborted++);
    const ofOllama = body.stream === false ? ollamaWhole : ollamaStream;
    const write = request.url === "/api/chat" ? ofOllama : body.stream ? openaiStream : openaiWhole;
    const { type, parts, end } = write(reply, body);
    response.writeHead(200, { "content-type": type });
    if (reply.raw !== undefined) return response.end(reply.raw);
    for (const part of parts) {
      response.write(part);
      if (reply.gapMs) await sleep(reply.gapMs);
    }
    await reply.until;
    return response.end(reply.cut ? "" : end);
  }

  async function answer(request, response) {
    const json = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (engine.cors)
      response.setHeaders(
        new Map([
          ["access-control-allow-origin", "*"],
          ["access-control-allow-headers", "authorization, content-type"],
        ]),
      );
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    await engine.before?.(request);
    if (request.socket.destroyed) return undefined;
    if (engine.loading) return json(503, { error: { message: "Loading model" } });
    const isOpen = engine.api === "llama" && request.url === "/v1/models";
    if (engine.key && !isOpen && request.headers.authorization !== `Bearer ${engine.key}`)
      return json(401, { error: { message: "Invalid API Key" } });
    const route = { ...ROUTES[engine.api](engine.models), ...engine.routes }[request.url];
    if (typeof route === "function") return json(200, route(JSON.parse(await readText(request))));
    if (route?.status) return json(route.status, route.body);
    if (route) return json(200, route);
    const isChat = request.url === "/v1/chat/completions" || (engine.api === "ollama" && request.url === "/api/chat");
    return isChat ? chat(request, response) : json(404, { error: "not found" });
  }

  const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  engine.url = `http://127.0.0.1:${server.address().port}`;
  engine.close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return engine;
}

/** An address at which one of our own servers was listening a moment ago. */
export async function deadAddress() {
  const engine = await startEngine();
  await engine.close();
  return engine.url;
}
