// Logs of calls to a model: ours, lines of requests with or without their responses, and lines of `messages`.
import { wireMessage } from "../base/chat";
import {
  asList,
  asNumber,
  closingOffset,
  isObject,
  jsonText,
  own,
  parseJson,
  type Json,
  type JsonObject,
} from "../base/json";
import { LIMITS } from "../base/limits";
import { attempt, fail } from "../base/problem";
import { parsePython } from "../base/python-literal";
import type { ChatReply } from "../engines/engine";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { parseJsonLines } from "../files/json-lines";
import { answerOf, asMessage, asReply, type Answer, type Call } from "./call";
import { SETTING_NAMES } from "./events";
import { readList, readSent, type Sent } from "./sent";

const isMessage = (value: Json | undefined): boolean => typeof own(value, "role") === "string";
const isList = (value: Json | undefined): boolean => isMessage(asList(value)[0]);

const asJson = (text: string): string | undefined =>
  parseJson(text) === undefined ? (parsePython(text) && jsonText(parsePython(text))) || undefined : text;

/** Without a curl command, a code fence or `messages =` around it, and as JSON if Python printed it. */
function unwrapped(pasted: string): string {
  if (/^\s*[[{]/.test(pasted))
    return (
      asJson(pasted) ?? (/^\s*\[?\{'/.test(pasted) ? pasted.replace(/.+/g, (line) => asJson(line) ?? line) : pasted)
    );
  const text = /^\s*curl\b/.test(pasted) ? pasted.replaceAll("'\\''", "'") : pasted;
  const bare = /^\s*(?:```\w*\s*)?(?:[\w.]+ *= *)?([[{].*?)(?:```)?\s*$/s.exec(text)?.[1];
  if (bare) return unwrapped(bare);
  const starts = [...text.matchAll(/\{\s*"/g)].slice(0, 5);
  return starts.map(({ index }) => text.slice(index, closingOffset(text, index))).find(parseJson) ?? text;
}

/** A list that is alone, or a message on each line, is one entry. */
function entriesOf(file: string, text: string, most?: number): Field[] {
  const whole = parseJson(text) === undefined ? undefined : new Field(parseJsonFile(file, text));
  // A list over several lines that does not parse has its fault where the parser finds it, and not on its first line.
  if (!whole && /^\s*\[\s*\n/.test(text)) parseJsonFile(file, text);
  if (whole) return Array.isArray(whole.value) && !isList(whole.value) ? whole.items() : [whole];
  const lines = parseJsonLines(file, text, most).map(({ data }) => new Field(data));
  return isMessage(lines[0]?.value) ? [lines[0]!.holding(lines.map(({ value }) => value ?? null))] : lines;
}

/** OpenAI's batch files have it under `body`. */
const requestIn = (entry: Field): Field =>
  [entry.at("request"), entry.at("body")].find(({ value }) => isObject(value)) ?? entry;

const messagesIn = (entry: Field): Json[] =>
  asList(Array.isArray(entry.value) ? entry.value : own(requestIn(entry).value, "messages"));

const LOOKED_AT = 200;

/**
 * `list` is one conversation, and `request` one request. `messages` are conversations that end in a reply, which may be
 * a log's or a right answer. Null for anything else, such as cases that have their input under `messages`.
 * With `areLines`, one object alone is a first line, and no request.
 */
export function kindOfLog(pasted: string, areLines = false): "list" | "request" | "log" | "messages" | null {
  const text = /["']role["']/.test(pasted) ? unwrapped(pasted) : "";
  if (!/^\s*[[{]/.test(text)) return null;
  const read = (most: number) => attempt(() => entriesOf("", text, most)).value;
  // What does not parse is left to `readLog`, which says where.
  const entries = (read(LOOKED_AT) ?? read(1) ?? []).filter(({ value }) => typeof value === "object" && value !== null);
  const [first] = entries;
  if (!first) return /^\s*\[\s*\{\s*["']role/.test(text) ? "list" : null;
  if (!entries.some((entry) => isList(messagesIn(entry)))) return null;
  const hasResponse = (entry: Field) => isObject(own(entry.value, "response")) || requestIn(entry) !== entry;
  if (entries.some((entry) => !Array.isArray(entry.value) && hasResponse(entry))) return "log";
  if (entries.length === 1 && Array.isArray(first.value)) return "list";
  if (entries.length === 1 && !areLines && isObject(parseJson(text))) return "request";
  if (entries.some((entry) => own(messagesIn(entry).at(-1), "role") === "assistant")) return "messages";
  const isRequest = ({ value }: Field) =>
    !isObject(value) || "model" in value || Object.keys(value).every((key) => ["messages", "tools"].includes(key));
  return entries.every(isRequest) ? "log" : null;
}

function answerIn(entry: Field, sent: Sent): Answer {
  const given = entry.at("response");
  const field = isObject(own(given.value, "body")) ? given.at("body") : given;
  const { value = null } = field;
  if (value === null) return { kind: entry.at("aborted").value === true ? "aborted" : "unknown" };
  if (typeof value === "string" && !value.startsWith("data:"))
    return { kind: "reply", reply: asReply({ role: "assistant", content: value, calls: [] }) };
  if (isMessage(value)) return { kind: "reply", reply: asReply(readList([field])[0]!) };
  const chunks = Array.isArray(value) ? value : [value];
  const isOllama = isMessage(own(chunks[0], "message"));
  // A log may leave out why the reply ended.
  const end = isOllama ? { done: true, done_reason: "stop" } : { choices: [{ finish_reason: "stop" }] };
  const hasEnd = isOllama && Boolean(own(chunks.at(-1), "done_reason"));
  if (typeof value !== "string" && !isOllama && !chunks.some((chunk) => own(chunk, "choices") ?? own(chunk, "error")))
    field.at("choices").mustBe("list");
  const status = asNumber(entry.at("status").value ?? own(given.value, "status_code")) ?? 200;
  const lines = [...chunks, ...(hasEnd ? [] : [end])].map((chunk) => (isOllama ? "" : "data: ") + jsonText(chunk));
  const response = typeof value === "string" ? value : status >= 300 ? jsonText(value) : lines.join("\n\n");
  return answerOf({ url: isOllama ? "/api/chat" : "", status, response, hasKey: false }, sent);
}

function callIn(entry: Field): Call {
  if (Array.isArray(entry.value)) {
    const sent = { body: {}, messages: readList(entry.items()), tools: [], schema: null };
    return { sent, answer: { kind: "unknown" }, time: null, ms: null };
  }
  const { time, ms, connection } = entry.object();
  const { response: _, ...body } = requestIn(entry).object();
  const sent = { ...readSent(requestIn(entry)), body };
  return {
    sent,
    answer: answerIn(entry, sent),
    time: (typeof time === "string" && Date.parse(time)) || null,
    ms: asNumber(ms),
    connection: asNumber(connection) ?? undefined,
  };
}

export function readLog(file: string, text: string): Call[] {
  const entries = entriesOf(file, unwrapped(text), LIMITS.cases + 1);
  if (entries.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases, at: { file } });
  return entries.map(callIn);
}

/** As an engine gives a reply that is not streamed. */
function completionOf(reply: ChatReply): JsonObject {
  const { model, reasoning, calls, truncated, usage, rejected } = reply;
  if (rejected !== undefined) return { error: { message: rejected } };
  const message = { ...wireMessage(asMessage(reply)), ...(reasoning && { reasoning_content: reasoning }) };
  return {
    ...(model && { model }),
    choices: [{ message, finish_reason: truncated ? "length" : calls.length > 0 ? "tool_calls" : "stop" }],
    usage: {
      prompt_tokens: usage.prompt,
      completion_tokens: usage.completion,
      prompt_tokens_details: { cached_tokens: usage.cached },
    },
  };
}

function responseOf({ answer }: Call): Json {
  if (answer.kind !== "failure") return answer.kind === "reply" ? completionOf(answer.reply) : null;
  const { problem } = answer;
  return { error: { code: problem.code, message: "detail" in problem ? problem.detail : problem.code } };
}

/** Another program's log may have a key among the rest of a request. */
const KEPT_KEYS = ["model", "tools", "functions", "response_format", "json_schema", "format", "grammar", "options"];

function requestOf({ body, messages }: Sent): JsonObject {
  const kept = Object.entries(body).filter(([key]) => KEPT_KEYS.includes(key) || SETTING_NAMES.has(key));
  return { ...Object.fromEntries(kept), messages: messages.map(wireMessage) };
}

/** With `isAsRelayed`, the request is whole, and so is a response that was not streamed. */
export function logLine(call: Call, isAsRelayed = false): string {
  const { sent, answer, time, ms, connection, exchange } = call;
  const relayed = isAsRelayed ? exchange : undefined;
  const status = exchange?.status ?? 200;
  const line = {
    request: relayed ? (parseJson(relayed.request) ?? relayed.request) : requestOf(sent),
    response: (answer.kind !== "aborted" && parseJson(relayed?.response ?? "")) || responseOf(call),
    ...(status !== 200 && { status }),
    ...(answer.kind === "aborted" && { aborted: true }),
    ...(time !== null && { time: new Date(time).toISOString() }),
    ...(ms !== null && { ms }),
    connection,
  };
  return `${jsonText(line)}\n`;
}
