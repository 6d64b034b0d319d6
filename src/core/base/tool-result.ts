import type { Json, JsonObject } from "./json";
import type { ScriptLimit } from "./limits";
import type { ModelLanguage } from "./model-language";
import { cappedResult, sayIfOurs, toolError } from "./model-text";
import type { Place, Problem } from "./problem";

export interface ToolResult {
  ok: boolean;
  text: string;
  /** The call as it reached a server. `setup` is the tool's, and `writes` says that it may have changed something. */
  served?: { server: string; setup: string; tool: string; args: JsonObject; writes: boolean };
  /** The real tool was not called. */
  standsIn?: "write" | "read";
  /** Data URLs, for people: the model gets only the text. */
  images?: string[];
  /** A server's `structuredContent`, for a caller that asked for the whole result. */
  json?: Json;
  /** What is wrong with a result that the model gets all the same. */
  warning?: Problem;
  /** What a script left in `state`. */
  state?: JsonObject;
  /** Also for people: what a script wrote to the console, and where it threw. */
  logs?: string[];
  thrownAt?: Place;
  /** It was we who ended the script, at this limit. */
  limit?: ScriptLimit;
}

export const succeeded = (text: string, language?: ModelLanguage): ToolResult => ({
  ok: true,
  text: cappedResult(text, language),
});
export const failed = (reason: string, language?: ModelLanguage): ToolResult => ({
  ok: false,
  text: cappedResult(toolError(sayIfOurs(language, reason), language), language),
});
