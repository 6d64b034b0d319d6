import type { JsonObject } from "./json";

export interface HandedBack {
  /** What the server sent with a call and needs to see again, such as reasoning or its signature, under its own keys. */
  handBack?: JsonObject;
}

/** `arguments` is the text that the model wrote, which may not be JSON. */
export interface ToolCall extends HandedBack {
  id: string;
  name: string;
  arguments: string;
}

/** A message in no engine's dialect. */
export type Message =
  | { role: "system" | "user"; content: string }
  /** `reasoning` is what led to its calls, which the model needs again to go on with its plan. */
  | ({ role: "assistant"; content: string; calls: ToolCall[]; reasoning?: string } & HandedBack)
  | { role: "tool"; content: string; callId: string; name: string };

/** What the model is told about a tool. */
export interface ToolOffer {
  name: string;
  description: string;
  parameters: JsonObject;
}

export const APIS = ["llama", "ollama", "openai"] as const;
export type Api = (typeof APIS)[number];

/** A message as OpenAI's API has it, which is also how a lab's files do. */
export function writeMessage(message: Message, handsBack: boolean): JsonObject {
  const { role, content } = message;
  if (role === "tool") return { role, tool_call_id: message.callId, content };
  if (role !== "assistant" || message.calls.length === 0) return { role, content };
  const calls = message.calls.map(({ id, name, arguments: text, handBack }) => ({
    id,
    type: "function",
    function: { name, arguments: text },
    ...(handsBack && handBack),
  }));
  return { role, content, tool_calls: calls, ...(handsBack && message.handBack) };
}

export const reasoningOf = (message: Message): string =>
  message.role === "assistant" && message.calls.length > 0 ? (message.reasoning ?? "") : "";

export const wireMessage = (message: Message): JsonObject => writeMessage(message, false);
