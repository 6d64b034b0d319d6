import type { Message } from "../base/chat";
import type { ChatRequest } from "../engines/engine";
import type { Variant } from "../lab/variant";
import type { Purpose } from "./events";
import type { ModelStep } from "./steps";

/** The request for a turn. Tools and a constraint never go together, since a constraint suppresses calls. */
export function chatRequest(
  variant: Variant,
  model: string,
  messages: readonly Message[],
  purpose: Purpose,
): ChatRequest {
  const { temperature, seed, maxTokens, think, contextSize, constrain, decide } = variant.settings;
  const tools = purpose === "step" ? variant.tools : [];
  const schema = tools.length === 0 && constrain ? variant.schema : null;
  const grammar = tools.length === 0 ? variant.grammar : null;
  const request = { model, messages, tools, schema, grammar, temperature, seed, maxTokens, think, contextSize };
  return decide && tools.length === 0 ? { ...request, decide } : request;
}

/** The request that a run made at this step. */
export const requestAt = (
  variant: Variant,
  model: string,
  conversation: readonly Message[],
  { tools = variant.tools, message, asked }: ModelStep,
): ChatRequest => chatRequest({ ...variant, tools }, model, conversation.slice(0, message), asked.purpose);
