import type { JsonObject } from "./json";

/** `arguments` is the text that the model wrote, which may not be JSON. */
export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
}

/** A message in no engine's dialect. */
export type Message =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; calls: ToolCall[] }
  | { role: "tool"; content: string; callId: string; name: string };

/** What the model is told about a tool. */
export interface ToolOffer {
  name: string;
  description: string;
  parameters: JsonObject;
}
