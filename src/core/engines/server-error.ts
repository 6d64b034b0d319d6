import type { Api } from "../base/chat";
import { asList, asText, own, parseJson, plain, type Json } from "../base/json";
import type { Problem } from "../base/problem";
import { shorten } from "../base/text";

const OVERFLOW = /exceed_context_size|context_length_exceeded|exceeds the (available )?context|maximum context length/i;
const UNKNOWN_MODEL =
  /model_not_found|\bmodel\b[^\n]{0,200}(not found|does not exist)|(unknown|invalid|not a valid) model/i;
/** Gemini refuses a key with a 400. */
const WRONG_KEY = /API key not valid|valid API key|Missing Authorization header/i;
/** llama-server, today and before; Ollama's parsers; Groq. "Failed to parse tool call arguments" is about our request. */
const UNPARSED_OUTPUT =
  /model produced output that does not match|Failed to parse input at pos|Invalid diff|error parsing tool call|returned invalid tool call arguments|tool call parsing failed|XML syntax error|Failed to call a function/i;

/** Servers wrap their message in each other's envelopes. A validator's copy of our request is left out. */
function messageIn(body: Json | undefined): string {
  if (typeof body === "string") return body;
  if (Array.isArray(body)) return body.map(messageIn).filter(Boolean).join("; ");
  const relayed = asText(own(own(body, "metadata"), "raw"));
  if (relayed) return messageIn(parseJson(relayed) ?? relayed);
  const place = asList(own(body, "loc")).map(plain).join(".");
  if (place) return `${place}: ${asText(own(body, "msg"))}`;
  const inner = own(body, "error") ?? own(body, "detail") ?? own(body, "message");
  return inner === undefined ? "" : messageIn(inner);
}

/** The message in any engine's error body. */
export const errorDetail = (body: Json): string => shorten(messageIn(body) || JSON.stringify(body), 400);

/** Gemini asks for its wait in the body, in seconds. */
export const retryDelayIn = (body: string): string | null => /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? null;

/** What the engine said, if the failure is that it could not read what the model wrote. */
export const unparsedOutput = (problem: Problem): string | null =>
  (problem.code === "stream-error" || problem.code === "http-error") && UNPARSED_OUTPUT.test(problem.detail)
    ? problem.detail
    : null;

/** llama-server's slots share one context, so requests that each fit may fail together. */
export const isCrowded = (problem: Problem): boolean =>
  (problem.code === "stream-error" || problem.code === "http-error") &&
  /context size has been exceeded/i.test(problem.detail);

export function statusProblem(
  status: number,
  body: string,
  asked: { model: string; api: Api; sentKey: boolean },
): Problem {
  const detail = errorDetail(parseJson(body) ?? (body.trim() || null));
  if (status === 401 || (status === 400 && WRONG_KEY.test(detail))) return { code: "wrong-key", sent: asked.sentKey };
  if (status === 503 && /loading model/i.test(detail)) return { code: "loading" };
  // A 500 that speaks of the context comes from other requests sharing it, and is the engine's failure.
  if (status === 400 && OVERFLOW.test(body)) return { code: "context-overflow", detail };
  if ((status === 400 || status === 404) && UNKNOWN_MODEL.test(body)) {
    return { code: "unknown-model", model: asked.model, api: asked.api, known: [] };
  }
  return { code: "http-error", status, detail: body.trim() === "" ? "" : detail };
}
