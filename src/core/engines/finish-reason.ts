import { fail } from "../base/problem";

/** OpenAI's names, then those that gateways pass on from Anthropic, Cohere, Together and Hugging Face. */
const NORMAL = [
  "stop",
  "tool_calls",
  "function_call",
  "end_turn",
  "stop_sequence",
  "tool_use",
  "complete",
  "eos",
  "eos_token",
];
const AT_LENGTH = ["length", "model_length", "max_tokens", "model_context_window_exceeded"];

/** Throws for an end that is not the model's: services keep adding names for their filters and failures. */
export function isCutAtLength(field: string, reason: string): boolean {
  const name = reason.toLowerCase();
  if (AT_LENGTH.includes(name)) return true;
  return NORMAL.includes(name) ? false : fail({ code: "stream-error", detail: `${field}: ${reason}` });
}
