import { asText, own, parseJson, type Json } from "../json";
import type { Problem } from "../problem";
import { shorten } from "../text";
import type { Api } from "./engine";

const OVERFLOW = /exceed_context_size|context_length_exceeded|exceeds the (available )?context|maximum context length/i;
const UNKNOWN_MODEL = /model_not_found|\bmodel\b[^\n]{0,200}(not found|does not exist)|(unknown|invalid) model/i;

/** The message in any engine's error body. */
export function errorDetail(body: Json): string {
  const error = own(body, "error") ?? own(body, "detail") ?? body;
  return shorten(asText(error) || asText(own(error, "message")) || JSON.stringify(error), 400);
}

export function statusProblem(
  status: number,
  body: string,
  asked: { model: string; api: Api; sentKey: boolean },
): Problem {
  const detail = errorDetail(parseJson(body) ?? (body.trim() || null));
  if (status === 401) return { code: "wrong-key", sent: asked.sentKey };
  if (status === 503 && /loading model/i.test(detail)) return { code: "loading" };
  // A 500 that speaks of the context comes from other requests sharing it, and is the engine's failure.
  if (status === 400 && OVERFLOW.test(body)) return { code: "context-overflow", detail };
  if ((status === 400 || status === 404) && UNKNOWN_MODEL.test(body)) {
    return { code: "unknown-model", model: asked.model, api: asked.api, known: [] };
  }
  return { code: "http-error", status, detail: body.trim() === "" ? "" : detail };
}
