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
  | ({ role: "assistant"; content: string; calls: ToolCall[] } & HandedBack)
  | { role: "tool"; content: string; callId: string; name: string };

/** What the model is told about a tool. */
export interface ToolOffer {
  name: string;
  description: string;
  parameters: JsonObject;
}
