// What another program sent to a model. A list that breaks the rules is read as it is, so that its faults can be shown.
import type { Message, ToolCall, ToolOffer } from "../base/chat";
import { asList, asObject, asText, isObject, own, plain, type Json, type JsonObject } from "../base/json";
import { fold } from "../base/text";
import type { Field } from "../files/field";
import { NO_PARAMETERS } from "../lab/tools-file";

export interface Sent {
  body: JsonObject;
  messages: readonly Message[];
  tools: readonly ToolOffer[];
  /** The one that the engine is to enforce. */
  schema: JsonObject | null;
}

export const NOTHING_SENT: Sent = { body: {}, messages: [], tools: [], schema: null };

/** A part that is no text, such as a picture, is named by its type. */
const textOf = (content: Json | undefined): string =>
  Array.isArray(content)
    ? content.map((part) => plain(own(part, "text") ?? (isObject(part) ? `[${asText(part.type)}]` : part))).join("")
    : plain(content ?? "");

const ROLES = new Map<string, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

export function readList(entries: readonly Field[]): Message[] {
  const names = new Map<string, string>();
  /** In Ollama's form and in OpenAI's older one, a result answers the first call that awaits one. */
  let inOrder: string[] = [];
  return entries.map((entry, place): Message => {
    const written = entry.object();
    const role = ROLES.get(fold(entry.at("role").text()).trim()) ?? entry.at("role").mustBe("role");
    const content = textOf(written.content);
    if (role === "tool") {
      const callId = plain(written.tool_call_id ?? "") || (inOrder.shift() ?? "");
      return { role, content, callId, name: names.get(callId) ?? asText(written.name ?? written.tool_name) };
    }
    inOrder = [];
    if (role !== "assistant") return { role, content };
    const made = written.function_call ? [{ function: written.function_call }] : asList(written.tool_calls);
    const calls = made.map((each, index): ToolCall => {
      const { name, arguments: args = {} } = asObject(own(each, "function") ?? each);
      const given = plain(own(each, "id") ?? "");
      const id = given || `call${place}n${index}`;
      if (given === "" || isObject(args)) inOrder.push(id);
      names.set(id, asText(name));
      return { id, name: asText(name), arguments: plain(args) };
    });
    return { role, content, calls };
  });
}

function schemaOf({ response_format: format, json_schema: llama, format: ollama }: JsonObject): JsonObject | null {
  const given = own(own(format, "json_schema"), "schema") ?? own(format, "schema") ?? llama ?? ollama;
  if (isObject(given)) return given;
  return ollama === "json" || own(format, "type") === "json_object" ? { type: "object" } : null;
}

function offerOf(entry: Json): ToolOffer {
  const { name, description, parameters } = asObject(own(entry, "function") ?? entry);
  return {
    name: asText(name),
    description: asText(description),
    parameters: isObject(parameters) ? parameters : NO_PARAMETERS,
  };
}

/** The body of a request to `/chat/completions`, or to Ollama's `/api/chat`. */
export function readSent(request: Field): Sent {
  const body = request.object();
  const tools = asList(body.tools ?? body.functions).map(offerOf);
  return { body, messages: readList(request.at("messages").items()), tools, schema: schemaOf(body) };
}

export const systemOf = ({ messages }: Pick<Sent, "messages">): string =>
  messages.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n\n");

export const isConstrained = ({ schema, body }: Sent): boolean => schema !== null || asText(body.grammar) !== "";

/** The call that it asks for is then a way to get JSON, and needs no result. */
export const forcesTool = ({ body }: Sent): boolean => isObject(body.tool_choice ?? body.function_call);
