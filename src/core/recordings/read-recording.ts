import * as z from "zod/mini";
import { asList, own } from "../base/json";
import { fail } from "../base/problem";
import { hash } from "../base/text";
import { emptyReply } from "../engines/engine";
import { modelName, withModelName } from "../engines/engine-info";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { readShaped } from "../files/stored-json";
import {
  FORMAT,
  keyOf,
  RECORDING_VERSION,
  wantedKey,
  type RecordedAnswer,
  type Recording,
  type Source,
} from "./recording";

const count = z.catch(z.nullable(z.number()), null);
const SOURCE = { engine: z.optional(z.string()), model: z.optional(z.string()), date: z.optional(z.string()) };
const REPLY = z.object({
  id: z.catch(z.nullable(z.string()), null),
  content: z.string(),
  reasoning: z.string(),
  calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })),
  truncated: z.boolean(),
  usage: z.catch(z.object({ prompt: count, completion: count, cached: count }), emptyReply().usage),
  lost: z.optional(z.string()),
  rejected: z.optional(z.string()),
  isRefusal: z.optional(z.literal(true)),
});
/** A compact recording says its source once, and has a `key` in place of each request. */
const RECORDING = z.object({
  ...SOURCE,
  exchanges: z.array(
    z.object({
      ...SOURCE,
      variant: z.string(),
      key: z.optional(z.string()),
      reply: z.optional(REPLY),
      ms: z.optional(z.number().check(z.gte(0))),
      overflow: z.optional(z.string()),
    }),
  ),
});

export function parseRecording(file: string, text: string): Recording {
  const root = new Field(parseJsonFile(file, text));
  if (root.at("format").value !== FORMAT) fail({ code: "not-a-recording", at: { file } });
  const { exchanges, ...shared } = readShaped(root, RECORDING, RECORDING_VERSION);
  const fields = root.at("exchanges").items();
  const sources: Recording["sources"] = [];
  const answers = new Map<string, (Source & RecordedAnswer)[]>();
  const continued = new Set<string>();
  for (const [index, { reply, ms, overflow, ...exchange }] of exchanges.entries()) {
    const variant = withModelName(exchange.variant);
    const field = fields[index]!;
    const part = (name: keyof typeof SOURCE) => exchange[name] ?? shared[name] ?? field.at(name).text();
    const source = { variant, engine: part("engine"), model: modelName(part("model")), date: part("date") };
    // As it is written, since the order of its keys is part of its hash.
    const request = exchange.key === undefined || field.at("request").isSet ? field.at("request").object() : {};
    const repeat = () => field.at("repeat").number("positive");
    const key = exchange.key ?? keyOf(request, repeat());
    const messages = asList(request.messages);
    const lastReply = messages.findLastIndex((message) => own(message, "role") === "assistant");
    if (lastReply !== -1) continued.add(keyOf({ ...request, messages: messages.slice(0, lastReply) }, repeat()));
    // A key alone does not say what led to it.
    if (messages.length === 0) continued.add(key);
    const answer = overflow === undefined ? { reply: reply ?? field.at("reply").mustBe("map"), ms } : { overflow };
    answers.set(key, [...(answers.get(key) ?? []), { ...source, ...answer }]);
    if (sources.at(-1)?.variant !== variant)
      sources.push({ ...source, wanted: wantedKey(request.engine, request.model) });
  }
  return { id: hash(text), sources, answers, continued };
}
