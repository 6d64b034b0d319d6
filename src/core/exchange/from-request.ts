// A lab made of the body of a chat request, as another program or a log has it.
import { stringify } from "yaml";
import { wireMessage } from "../base/chat";
import {
  asObject,
  asText,
  closingOffset,
  isObject,
  jsonText,
  own,
  parseJson,
  type Json,
  type JsonObject,
} from "../base/json";
import { attempt } from "../base/problem";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { checkSizes } from "../files/files";
import { readMessages } from "../files/message-list";
import type { LabFiles } from "../lab/lab-files";
import { LAB_VERSION, parseManifest } from "../lab/manifest";

const MANIFEST = "request.lab.yaml";
/** These say how the reply travels, and change nothing in it. */
const TRANSPORT_KEYS = ["stream", "stream_options", "keep_alive"];
const SETTING_NAMES = new Map([
  ["temperature", "temperature"],
  ["seed", "seed"],
  ["max_tokens", "maxTokens"],
  ["max_completion_tokens", "maxTokens"],
  ["num_predict", "maxTokens"],
  ["num_ctx", "contextSize"],
  ["think", "think"],
]);

const pretty = (value: Json): string => `${jsonText(value, 2)}\n`;

/** The body alone, or a curl command around it. */
function bodyOf(pasted: string, name: string): Field {
  const text = /^\s*curl\b/.test(pasted) ? pasted.replaceAll("'\\''", "'") : pasted;
  const starts = text.trimStart().startsWith("{") ? [] : [...text.matchAll(/\{\s*"/g)].slice(0, 5);
  const inner = starts.map(({ index }) => text.slice(index, closingOffset(text, index))).find(parseJson);
  return new Field(parseJsonFile(name, inner ?? text));
}

function schemaOf({ response_format: format, json_schema: llama, format: ollama }: JsonObject): Json | undefined {
  const given = own(own(format, "json_schema"), "schema") ?? own(format, "schema") ?? llama ?? ollama;
  if (isObject(given)) return given;
  return ollama === "json" || own(format, "type") === "json_object" ? { type: "object" } : undefined;
}

/** A problem has `variantName` for its file. `leftOut` names what the request had and the lab has not. */
export function labFromRequest(
  pasted: string,
  title: string,
  variantName = "request",
): { lab: LabFiles; leftOut: string[] } {
  const body = bodyOf(pasted, variantName);
  const { options, ...request } = body.object();
  const entries = body
    .at("messages")
    .items()
    .map((entry) =>
      entry.at("role").value === "developer" ? entry.holding({ ...entry.object(), role: "system" }) : entry,
    );
  const lastAsked = entries.findLastIndex((entry) => entry.at("role").value === "user");
  const end = lastAsked === -1 ? entries.length : lastAsked + 1;
  const messages = readMessages(entries.slice(0, end));
  const system = messages[0]?.role === "system" ? messages.shift() : undefined;
  const asked = lastAsked === -1 ? undefined : messages.pop();

  const files = new Map([["prompts/request.txt", system?.content ?? ""]]);
  const variant: JsonObject = { name: variantName, prompt: "prompts/request.txt" };
  const used = new Set([...TRANSPORT_KEYS, "messages"]);
  function addFile(key: string, path: string, text: string, ...from: string[]): void {
    files.set(path, text);
    variant[key] = path;
    for (const name of from) used.add(name);
  }
  const schema = schemaOf(request);
  if (schema) addFile("schema", "schemas/request.json", pretty(schema), "response_format", "json_schema", "format");
  if (schema) variant.constrain = true;
  else if (asText(request.grammar)) addFile("grammar", "schemas/request.gbnf", asText(request.grammar), "grammar");
  if (Array.isArray(request.tools)) addFile("tools", "tools/request.json", pretty(request.tools), "tools");
  if (!asked && messages.length > 0) addFile("examples", "prompts/examples.json", pretty(messages.map(wireMessage)));

  const manifestWith = (settings: JsonObject) =>
    stringify({ version: LAB_VERSION, title, cases: "cases.jsonl", variants: [{ ...variant, ...settings }] });
  const given = Object.entries({ ...request, ...asObject(options) });
  for (const [name, value] of given) {
    const key = SETTING_NAMES.get(name);
    // A value such as -1 for "no limit" has no place in a manifest.
    if (!key || attempt(() => parseManifest(MANIFEST, manifestWith({ [key]: value }))).problem) continue;
    variant[key] = value;
    used.add(name);
  }
  const history = messages.length > 0 ? { history: messages.map(wireMessage) } : {};
  files.set("cases.jsonl", asked ? `${JSON.stringify({ input: asked.content, ...history })}\n` : "");
  files.set(MANIFEST, manifestWith({}));
  checkSizes(files);
  const leftOut = [
    ...given.flatMap(([name]) => (used.has(name) ? [] : [name])),
    ...entries.slice(end).map((_, index) => `messages[${end + index}]`),
  ];
  return { lab: { manifest: MANIFEST, files }, leftOut };
}
