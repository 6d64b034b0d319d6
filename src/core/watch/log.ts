// Logs of calls to a model: ours, lines of requests with or without their responses, and lines of `messages`.
import { wireMessage } from "../base/chat";
import { asList, asNumber, isObject, jsonText, own, parseJson, type Json, type JsonObject } from "../base/json";
import { LIMITS } from "../base/limits";
import { attempt, fail, type Attempt } from "../base/problem";
import { isAnswerName } from "../cases/column-names";
import type { ChatReply } from "../engines/engine";
import { modelName } from "../engines/engine-info";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { parseJsonLines } from "../files/json-lines";
import { answerOf, asMessage, asReply, type Answer, type Call } from "./call";
import { mapPaced, type Pause } from "./paced";
import { asJson, bodyWithin } from "./pasted";
import { NOTHING_SENT, readList, readSent, type Sent } from "./sent";
import { PART_KEYS, SETTING_NAMES } from "./setup";

/** A case may have a column named `role`. */
const isMessage = (value: Json | undefined): boolean =>
  isObject(value) &&
  typeof value.role === "string" &&
  ["content", "tool_calls"].some((key) => key in value) &&
  !isCase(value);

const isCase = (row: JsonObject): boolean =>
  Object.keys(row).some((key) => key === "input" || key === "expect" || (key !== "response" && isAnswerName(key)));
const isList = (value: Json | undefined): boolean => isMessage(asList(value)[0]);

/** A line that is broken, as the last one is after a crash, costs only its own call. */
function linesOf(file: string, text: string, most: number): Attempt<Field>[] {
  const { value: whole } = attempt(() => parseJsonLines(file, text, most));
  if (whole) return whole.map(({ data }) => ({ value: new Field(data) }));
  const lines = text.split(/\r\n?|\n/, most);
  const read = lines.flatMap((line, index) =>
    line.trim() === "" ? [] : attempt(() => new Field(parseJsonFile(file, asJson(line), index + 1))),
  );
  // Otherwise it is one value over several lines, whose fault the parser finds.
  return read[0]?.value ? read : [attempt(() => new Field(parseJsonFile(file, text)))];
}

/** A list that is alone, or a message on each line, is one entry. */
function entriesOf(file: string, text: string, most: number): Attempt<Field>[] {
  const whole = parseJson(text) === undefined ? undefined : new Field(parseJsonFile(file, text));
  if (whole)
    return (Array.isArray(whole.value) && !isList(whole.value) ? whole.items() : [whole]).map((value) => ({ value }));
  const lines = linesOf(file, text, most);
  const first = lines[0]?.value;
  if (!first || !isMessage(first.value)) return lines;
  return [
    attempt(() => first.holding(lines.map(({ value, problem }) => (problem ? fail(problem) : (value.value ?? null))))),
  ];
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
  const text = /["']role["']/.test(pasted) ? asJson(pasted) : "";
  if (!/^\s*[[{]/.test(text)) return null;
  const entries = entriesOf("", text, LOOKED_AT).flatMap(({ value }) => value ?? []);
  const [first] = entries;
  // `readLog` says where it does not parse.
  if (!first) return /^\s*\[\s*\{\s*["']role/.test(text) ? "list" : null;
  if (!entries.some((entry) => isList(messagesIn(entry)))) return null;
  const isWrapped = (entry: Field) => isObject(own(entry.value, "response")) || requestIn(entry) !== entry;
  if (entries.some(isWrapped)) return "log";
  if (entries.length === 1 && Array.isArray(first.value)) return "list";
  if (entries.length === 1 && !areLines && isObject(parseJson(text))) return "request";
  const endsIn = (role: string) => entries.some((entry) => own(messagesIn(entry).at(-1), "role") === role);
  if (endsIn("assistant")) return "messages";
  if (entries.some(({ value }) => isObject(value) && isCase(value))) return null;
  return endsIn("tool") || entries.every(({ value }) => !isObject(value) || "model" in value) ? "log" : null;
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
    const sent = { body: { messages: entry.value }, messages: readList(entry.items()), tools: [], schema: null };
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

function callOrReason({ value, problem }: Attempt<Field>): Call {
  const { value: call, problem: unread } = problem ? { value, problem } : attempt(() => callIn(value));
  return call ?? { sent: NOTHING_SENT, answer: { kind: "unknown" }, time: null, ms: null, unread };
}

/** A call that cannot be read keeps its place, with the reason. It throws only if none can. */
export async function readLog(file: string, text: string, pause?: Pause): Promise<Call[]> {
  const entries = entriesOf(file, bodyWithin(asJson(text)), LIMITS.cases + 1);
  if (entries.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases, at: { file } });
  const calls = await mapPaced(entries, callOrReason, pause);
  return calls.every(({ unread }) => unread) ? fail(calls[0]?.unread ?? { code: "no-cases", at: { file } }) : calls;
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

/** Another program's log may have a key among the rest of a request, and a model's name may be its path. */
function requestOf({ body, messages }: Sent): JsonObject {
  const kept = Object.entries(body).filter(
    ([key]) => PART_KEYS.includes(key) || SETTING_NAMES.has(key) || key === "tool_choice",
  );
  const model = typeof body.model === "string" && { model: modelName(body.model) };
  return { ...model, ...Object.fromEntries(kept), messages: messages.map(wireMessage) };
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
