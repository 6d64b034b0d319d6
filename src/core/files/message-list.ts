import type { Message, ToolCall } from "../base/chat";
import { isObject, parseJson, plain } from "../base/json";
import { parseDataFile } from "./document";
import { Field } from "./field";
import { extensionOf, readFile, type FileSource } from "./files";
import { parseJsonLines } from "./json-lines";

function readContent(content: Field): string {
  if (!content.isSet) return "";
  if (!Array.isArray(content.value)) return content.text();
  return content
    .items()
    .map((part) => part.at("text").text())
    .join("");
}

function readCall(call: Field): ToolCall {
  const given = call.at("function").at("arguments");
  const text = plain(given.value ?? {});
  // Both engines refuse a history whose arguments are not a JSON object.
  if (!isObject(parseJson(text))) given.mustBe("map");
  return { id: call.at("id").name(), name: call.at("function").at("name").name(), arguments: text };
}

/** Chat-completions messages. Each call must be answered before the conversation goes on, as engines demand. */
export function readMessages(entries: readonly Field[]): Message[] {
  const open = new Map<string, { name: string; entry: Field }>();
  function checkAnswered(): void {
    for (const [id, { entry }] of open) entry.fail({ code: "unanswered-call", id });
  }
  const messages = entries.map((entry): Message => {
    entry.object();
    const role = entry.at("role").text();
    const content = readContent(entry.at("content"));
    if (role === "tool") {
      const callId = entry.at("tool_call_id").name();
      const call = open.get(callId) ?? entry.fail({ code: "orphan-result", id: callId });
      open.delete(callId);
      return { role, content, callId, name: call.name };
    }
    checkAnswered();
    if (role === "system" || role === "user") return { role, content };
    if (role !== "assistant") return entry.at("role").mustBe("role");
    const calls = entry.at("tool_calls").optional((list) => list.items().map(readCall)) ?? [];
    for (const call of calls) {
      if (open.has(call.id)) entry.fail({ code: "duplicate-name", name: call.id });
      open.set(call.id, { name: call.name, entry });
    }
    return { role, content, calls };
  });
  checkAnswered();
  return messages;
}

export function messageEntries(source: FileSource, path: string): Field[] {
  const text = readFile(source, path);
  if (text.trim() === "") return [];
  if (extensionOf(path) === "jsonl") return parseJsonLines(path, text).map(({ data }) => new Field(data));
  return new Field(parseDataFile(path, text)).items();
}

export const readMessageFile = (source: FileSource, path: string): Message[] =>
  readMessages(messageEntries(source, path));
