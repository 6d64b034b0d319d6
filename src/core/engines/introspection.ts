// What an engine can say about a request, outside any run.
import type { Api } from "../base/chat";
import { asList, asNumber, asText, jsonText, own, parseJson, type Json, type JsonObject } from "../base/json";
import { fail, toProblem } from "../base/problem";
import { timeLimit } from "../base/time-limit";
import type { Converter } from "../schema/engine-safety";
import { authorization, withoutKey, type Connection } from "./connection";
import type { ChatRequest, Engine, Introspection } from "./engine";
import { llamaTraits, ollamaTraits, type EngineInfo, type Traits } from "./engine-info";
import type { HttpResponse } from "./fetch";
import { statusProblem } from "./server-error";

/** `route` may be a whole address. Undefined if this version of the engine has no such route. */
export async function queryEngine(
  connection: Connection,
  api: Api,
  route: string,
  body: JsonObject | null,
  stop: AbortSignal,
): Promise<Json | undefined> {
  const { fetch, address, timeoutSeconds, key } = connection;
  const headers = { ...authorization(connection), ...(body && { "content-type": "application/json" }) };
  const patience = new AbortController();
  const limit = timeLimit(timeoutSeconds * 1000, () => patience.abort());
  let response: HttpResponse;
  let text: string;
  try {
    response = await fetch(route.startsWith("/") ? address.root + route : route, {
      headers,
      signal: AbortSignal.any([stop, patience.signal]),
      ...(body && { method: "POST", body: jsonText(body) }),
    });
    text = await response.text();
  } catch (error) {
    stop.throwIfAborted();
    return fail(
      patience.signal.aborted
        ? { code: "timeout", seconds: timeoutSeconds }
        : await connection.explainFailure(address.root, error),
    );
  } finally {
    limit.stop();
  }
  if (response.ok) return parseJson(text);
  const problem = statusProblem(response.status, withoutKey(text, connection), {
    model: asText(body?.model),
    api,
    sentKey: key !== "",
  });
  return problem.code === "http-error" && [404, 405, 501].includes(problem.status) ? undefined : fail(problem);
}

const propsOf = (model: string): string => `/props?model=${encodeURIComponent(model)}`;

const textOrNull = (value: Json | undefined): string | null => (typeof value === "string" ? value : null);

export const NO_INTROSPECTION: Introspection & Pick<Engine, "prepare" | "converter"> = {
  prepare: async () => undefined,
  converter: async () => "tolerant",
  render: async () => null,
  countTokens: async () => null,
  contextSize: async () => null,
  choices: async () => null,
};

export interface Server {
  info: EngineInfo;
  /** As the server knows it. */
  model: string;
  ask: (route: string, body: JsonObject | null, signal: AbortSignal) => Promise<Json | undefined>;
  bodyOf: (request: ChatRequest) => JsonObject;
}

/** What a dialect can ask of its server. */
export type Queries = (server: Server) => Partial<Introspection> & {
  traits?: (signal: AbortSignal) => Promise<Traits>;
  converter?: (signal: AbortSignal) => Promise<Converter>;
};

/** The call itself will report the failure, with its retries. */
const leftToTheCall = () => undefined;

export const llamaQueries: Queries = ({ info, model, ask, bodyOf }) => ({
  traits: async (signal) =>
    info.singleModel ? {} : llamaTraits(await ask(propsOf(model), null, signal).catch(leftToTheCall)),
  // A server built from source has no version to go by. But the change that made it tolerant also made it accept a
  // pattern without anchors, which it can be asked without running the model.
  async converter(signal) {
    const format = { type: "json_schema", json_schema: { name: "reply", schema: { type: "string", pattern: "a" } } };
    const body = { model, messages: [{ role: "user", content: "Hello" }], response_format: format };
    try {
      return (await ask("/apply-template", body, signal)) === undefined ? "old-llama" : "tolerant";
    } catch (error) {
      if (toProblem(error).code === "http-error") return "old-llama";
      throw error;
    }
  },
  render: async (request, signal) => textOrNull(own(await ask("/apply-template", bodyOf(request), signal), "prompt")),
  async countTokens({ text, isWholePrompt }, signal) {
    const tokens = own(await ask("/tokenize", { model, content: text, add_special: isWholePrompt }, signal), "tokens");
    return Array.isArray(tokens) ? tokens.length : null;
  },
  async contextSize(_, signal) {
    if (info.singleModel) return info.contextSize;
    const props = await ask(propsOf(model), null, signal);
    return asNumber(own(own(props, "default_generation_settings"), "n_ctx"));
  },
});

export const ollamaQueries: Queries = ({ model, ask, bodyOf }) => ({
  traits: async (signal) => ollamaTraits(await ask("/api/show", { model }, signal).catch(leftToTheCall)),
  async render(request, signal) {
    const body = bodyOf({ ...request, schema: null, maxTokens: 1 });
    // An internal option. A version without it generates the one token, and shows nothing.
    const answer = await ask("/api/chat", { ...body, stream: false, _debug_render_only: true }, signal);
    return textOrNull(own(own(answer, "_debug_info"), "rendered_template"));
  },
  async contextSize(_, signal) {
    const models = asList(own(await ask("/api/ps", null, signal), "models"));
    const loaded = models.find((entry) => own(entry, "name") === model);
    return asNumber(own(loaded, "context_length"));
  },
});
