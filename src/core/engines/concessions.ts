// What a server may refuse in a request, and how the request is sent again. The model's messages never change.
import { asList, asObject, asText, isObject, own, type Json, type JsonObject } from "../base/json";
import type { Problem } from "../base/problem";
import { hash } from "../base/text";

interface Concession {
  name: string;
  isAskedBy: (complaint: string) => boolean;
  /** Leaves a body that needs nothing as it is. */
  apply: (body: JsonObject) => JsonObject;
  /** The setting that then has no effect. */
  loses?: string;
}

/** What one model on one server has refused so far, with the server's reason. */
export type Refused = Map<string, string>;

const REFUSES =
  /unsupported|not supported|not support|unknown|unrecogni[sz]ed|unexpected|not permitted|not allowed|extra_forbidden|deprecated|unavailable|cannot both|only .{0,30}(allowed|supported)/i;
/** Gemini takes this in place of its signature, on a call that it did not write. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };
/** Mistral's form, which is also short enough for OpenAI. */
const SAFE_ID = /^[A-Za-z0-9]{9}$/;

const refuses = (name: string) => (complaint: string) =>
  REFUSES.test(complaint) && new RegExp(String.raw`\b${name}\b`).test(complaint);
const without = (object: JsonObject, key: string): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([other]) => other !== key));
const eachMessage = (change: (message: JsonObject) => JsonObject) => (body: JsonObject) => ({
  ...body,
  messages: asList(body.messages).map(asObject).map(change),
});
const eachCall = (change: (call: JsonObject) => JsonObject) => (message: JsonObject) =>
  message.tool_calls ? { ...message, tool_calls: asList(message.tool_calls).map(asObject).map(change) } : message;

const parameter = (name: string, loses?: string, spelt = name): Concession => ({
  name,
  isAskedBy: refuses(spelt),
  apply: (body) => without(body, name),
  loses,
});
const messageKey = (name: string): Concession => ({
  name,
  isAskedBy: refuses(name),
  apply: eachMessage((message) => eachCall((call) => without(call, name))(without(message, name))),
});

const safeId = (id: Json | undefined): string => (SAFE_ID.test(asText(id)) ? asText(id) : hash(asText(id)).slice(0, 9));
const withSafeIds = (message: JsonObject): JsonObject =>
  message.role === "tool"
    ? { ...message, tool_call_id: safeId(message.tool_call_id) }
    : eachCall((call) => ({ ...call, id: safeId(call.id) }))(message);

const schemaFormat = (body: JsonObject): JsonObject => asObject(own(body.response_format, "json_schema"));

const STRICT: Concession = {
  name: "strict",
  isAskedBy: (complaint) => /invalid (json )?schema/i.test(complaint) || refuses("strict")(complaint),
  apply: (body) =>
    isObject(body.response_format)
      ? { ...body, response_format: { ...body.response_format, json_schema: without(schemaFormat(body), "strict") } }
      : body,
};

/** In the order in which they are tried and applied: the one that gives up less comes first. */
const CONCESSIONS: readonly Concession[] = [
  {
    name: "newer token limit",
    isAskedBy: refuses("max_completion_tokens"),
    apply: ({ max_tokens: limit, ...body }) => (limit === undefined ? body : { ...body, max_completion_tokens: limit }),
  },
  {
    name: "call ids",
    isAskedBy: (complaint) => /tool call id was|tool_calls\[\d+\]\.id/i.test(complaint),
    apply: eachMessage(withSafeIds),
  },
  {
    name: "signatures",
    isAskedBy: (complaint) => /missing.{0,10}thought_signature/i.test(complaint),
    apply: eachMessage(eachCall((call) => ({ ...call, extra_content: call.extra_content ?? UNSIGNED }))),
  },
  {
    name: "reasoning with calls",
    isAskedBy: (complaint) => /reasoning_content/.test(complaint) && /missing|must be passed back/i.test(complaint),
    apply: eachMessage((message) =>
      message.tool_calls ? { ...message, reasoning_content: message.reasoning_content ?? " " } : message,
    ),
  },
  {
    name: "no effort with tools",
    isAskedBy: (complaint) => /set reasoning_effort to 'none'/.test(complaint),
    apply: (body) => (body.tools ? { ...body, reasoning_effort: "none" } : body),
  },
  {
    name: "stream",
    isAskedBy: (complaint) => /verified to stream/.test(complaint),
    apply: (body) => without(without(body, "stream"), "stream_options"),
  },
  ...["reasoning_content", "reasoning_details", "extra_content"].map(messageKey),
  STRICT,
  parameter("stream_options"),
  parameter("logprobs"),
  parameter("top_p", "top_p"),
  parameter("seed", "seed"),
  parameter("temperature", "temperature"),
  parameter("max_tokens", "maxTokens"),
  { ...parameter("think", "think", "think(ing)?"), apply: (body) => (body.think ? { ...body, think: false } : body) },
  parameter("response_format", "constrain", "(response_format|json_schema)"),
  // Complaints about a parameter often speak of "reasoning models".
  messageKey("reasoning"),
  {
    name: "typical_p",
    isAskedBy: (complaint) => /typical_p is no longer supported/.test(complaint),
    apply: (body) => (isObject(body.options) ? { ...body, options: without(body.options, "typical_p") } : body),
    loses: "typical_p",
  },
];

/** Strict mode is refused for one schema, and says nothing of the next. */
const keyOf = (concession: Concession, body: JsonObject): string =>
  concession === STRICT ? `strict ${hash(JSON.stringify(schemaFormat(body).schema ?? null))}` : concession.name;
const changes = ({ apply }: Concession, body: JsonObject): boolean =>
  JSON.stringify(apply(body)) !== JSON.stringify(body);
const madeFor = (body: JsonObject, refused: Refused): readonly Concession[] =>
  refused.size === 0 ? [] : CONCESSIONS.filter((concession) => refused.has(keyOf(concession, body)));

export const conceded = (body: JsonObject, refused: Refused): JsonObject =>
  madeFor(body, refused).reduce((changed, { apply }) => apply(changed), body);

/** Notes what the server complains of in the body that was sent. False if nothing can be done about it. */
export function concede(sent: JsonObject, complaint: string, refused: Refused): boolean {
  const concession = CONCESSIONS.find((each) => each.isAskedBy(complaint) && changes(each, sent));
  if (!concession) return false;
  refused.set(keyOf(concession, sent), complaint);
  // Two concessions may undo each other, and the same body must not be sent for ever.
  return JSON.stringify(conceded(sent, refused)) !== JSON.stringify(sent);
}

/** The settings that this body asks for and the server will not get. */
export function lostSettings(body: JsonObject, refused: Refused, engine: string): Problem[] {
  let left = body;
  return madeFor(body, refused).flatMap((concession): Problem[] => {
    if (!changes(concession, left)) return [];
    left = concession.apply(left);
    if (concession === STRICT)
      return [{ code: "schema-not-strict", engine, detail: refused.get(keyOf(STRICT, body))! }];
    return concession.loses ? [{ code: "setting-ignored", setting: concession.loses, engine }] : [];
  });
}
