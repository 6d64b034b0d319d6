import type { Api } from "../base/chat";
import { isObject, jsonText, own, parseJson, type JsonObject } from "../base/json";
import { inMegabytes, LIMITS } from "../base/limits";
import { fail, ProblemError } from "../base/problem";
import { shorten } from "../base/text";
import { timeLimit } from "../base/time-limit";
import { authorization, withoutKey, type Connection } from "./connection";
import { emptyReply, type ChatReply, type ChatWatcher, type Delta, type Exchange } from "./engine";
import { faultyFetch } from "./faults";
import type { HttpResponse } from "./fetch";
import { RequestFailure, withRetries } from "./retry";
import { errorDetail, retryDelayIn, statusProblem, unparsedOutput } from "./server-error";

/** Turns the text of one response into a reply. */
export interface StreamReader {
  feed(text: string): void;
  /** Throws unless the stream had its end marker. */
  end(): ChatReply;
}

export interface StreamRequest {
  api: Api;
  url: string;
  model: string;
  body: JsonObject;
  /** An engine that cannot parse a reply under a constraint has failed to enforce it. Otherwise the model has failed. */
  isConstrained: boolean;
  reader: (onDelta: (delta: Delta) => void) => StreamReader;
}

/** Each token comes in an envelope of some 250 bytes, so the wire may be far longer than the reply. */
const MOST_WIRE_CHARACTERS = 20 * LIMITS.replyBytes;
const tooLarge = () => fail({ code: "reply-too-large", megabytes: inMegabytes(LIMITS.replyBytes) });

/** One message of a stream, which may be the engine's error. */
export function parseChunk(text: string): JsonObject {
  const chunk = parseJson(text);
  if (!isObject(chunk)) return fail({ code: "stream-garbled", excerpt: shorten(text, 120) });
  return own(chunk, "error") ? fail({ code: "stream-error", detail: errorDetail(chunk) }) : chunk;
}

async function readBody(response: HttpResponse, onText: (text: string) => void): Promise<void> {
  const body = response.body?.getReader();
  const decoder = new TextDecoder();
  let length = 0;
  for (let part = await body?.read(); part && !part.done; part = await body?.read()) {
    if ((length += part.value.length) > MOST_WIRE_CHARACTERS) tooLarge();
    onText(decoder.decode(part.value, { stream: true }));
  }
}

async function attempt(
  connection: Connection,
  request: StreamRequest,
  exchange: Exchange,
  watcher: ChatWatcher,
): Promise<ChatReply> {
  const { fetch, timeoutSeconds } = connection;
  const headers = { "content-type": "application/json", ...authorization(connection) };
  const controller = new AbortController();
  const abort = () => controller.abort();
  let replyLength = 0;
  let isRead = false;
  const written = { content: "", reasoning: "", call: "" };
  const reader = request.reader((delta) => {
    if ((replyLength += delta.text.length) > LIMITS.replyBytes) tooLarge();
    written[delta.part] += delta.text;
    watcher.onDelta(delta);
  });

  watcher.signal.throwIfAborted();
  watcher.signal.addEventListener("abort", abort);
  const silence = timeLimit(timeoutSeconds * 1000, abort);
  try {
    const response = await fetch(request.url, {
      method: "POST",
      headers,
      body: exchange.request,
      signal: controller.signal,
    });
    exchange.status = response.status;
    silence.restart();
    await readBody(response, (text) => {
      silence.restart();
      if (exchange.response.length < LIMITS.replyBytes) exchange.response += text;
      if (response.ok) reader.feed(text);
    });
    isRead = true;
    if (response.ok) return reader.end();
    const body = withoutKey(exchange.response, connection);
    const problem = statusProblem(response.status, body, { ...request, sentKey: connection.key !== "" });
    throw new RequestFailure(problem, response.status, response.headers.get("retry-after") ?? retryDelayIn(body));
  } catch (error) {
    watcher.signal.throwIfAborted();
    if (error instanceof ProblemError) {
      if (error.problem.code === "stream-error") error.problem.detail = withoutKey(error.problem.detail, connection);
      const rejected = request.isConstrained ? null : unparsedOutput(error.problem);
      if (rejected === null) throw error;
      const { call, ...text } = written;
      return { ...emptyReply(), ...text, ...(call && { lost: call }), rejected };
    }
    if (controller.signal.aborted) fail({ code: "timeout", seconds: timeoutSeconds });
    if (exchange.status !== null) fail({ code: "stream-cut" });
    throw new RequestFailure(await connection.explainFailure(connection.address.root, error), null);
  } finally {
    silence.stop();
    watcher.signal.removeEventListener("abort", abort);
    // Closes the connection if we gave up on it, so that the engine stops generating.
    if (!isRead) abort();
    watcher.onExchange({ ...exchange, response: withoutKey(exchange.response, connection) });
  }
}

export function streamChat(connection: Connection, request: StreamRequest, watcher: ChatWatcher): Promise<ChatReply> {
  // Serialised once: the text that is shown is the text that was sent.
  const sent = { url: request.url, request: jsonText(request.body), hasKey: connection.key !== "" };
  let exchange: Exchange;
  const { fetch, fault } = connection;
  const wire = fault
    ? { ...connection, fetch: faultyFetch(fetch, fault, (injected) => (exchange.injected = injected)) }
    : connection;
  return withRetries(
    () => attempt(wire, request, (exchange = { ...sent, status: null, response: "" }), watcher),
    watcher,
  );
}
