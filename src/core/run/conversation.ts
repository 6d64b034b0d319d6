import type { Message } from "../base/chat";
import { isObject, parseJson } from "../base/json";
import { schemaRequest, SKILL_TEXT } from "../base/model-text";
import { skillsOf } from "../lab/skills";
import type { Variant } from "../lab/variant";
import type { Happening } from "./events";

export const skillList = (tools: Variant["tools"]): string =>
  skillsOf(tools).length > 0 ? [SKILL_TEXT.heading, ...skillsOf(tools).map(SKILL_TEXT.line)].join("\n") : "";

export function systemMessage({ prompt, instructions, tools, schema, settings }: Variant): string {
  const parts = [
    prompt,
    instructions,
    skillList(tools),
    schema && settings.schemaInPrompt ? schemaRequest(schema) : "",
  ].filter((part) => part.trim() !== "");
  // The last part goes as written; the others end where the blank line begins.
  return parts.map((part, index) => (index < parts.length - 1 ? part.replace(/(\r?\n)+$/, "") : part)).join("\n\n");
}

export function openingMessages(variant: Variant, input: string, history: readonly Message[] = []): Message[] {
  const system = systemMessage(variant);
  return [
    ...(system ? [{ role: "system" as const, content: system }] : []),
    ...variant.examples,
    ...history,
    { role: "user", content: input },
  ];
}

/** Engines refuse a history with broken arguments. The tool's error result quotes what was written. */
function sendable(message: Message): Message {
  if (message.role !== "assistant") return message;
  return {
    ...message,
    calls: message.calls.map((call) => (isObject(parseJson(call.arguments)) ? call : { ...call, arguments: "{}" })),
  };
}

/** What an event adds to the conversation. The loop and every view build it this way, so they cannot differ. */
export function messagesOf(event: Happening): Message[] {
  switch (event.type) {
    case "started":
      return event.messages.map(sendable);
    case "replied": {
      const { content, calls, handBack } = event.reply;
      return event.setAside ? [] : [sendable({ role: "assistant", content, calls, ...(handBack && { handBack }) })];
    }
    case "tool-returned":
      return [{ role: "tool", callId: event.call.id, name: event.call.name, content: event.result.text }];
    case "sent-back":
      return [{ role: "user", content: event.text }];
    default:
      return [];
  }
}

/** Without the system message and the examples, which belong to the variant and not to the case. */
export const conversationIn = (messages: readonly Message[], variant: Variant): Message[] =>
  messages.slice(Number(systemMessage(variant) !== "") + variant.examples.length);
