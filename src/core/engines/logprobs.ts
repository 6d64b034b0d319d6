// A reply's log probabilities, which the three dialects list alike.
import { asList, asNumber, asText, own, type Json, type JsonObject } from "../base/json";
import type { Chosen, Likely } from "./engine";

/** The most that Ollama and OpenAI give. */
const ALTERNATIVES = 20;

/** Not streamed: a stream leaves some tokens out, and llama-server refuses one with tools. */
export const withLogprobs = ({ stream_options: _usage, ...body }: JsonObject): JsonObject => ({
  ...body,
  stream: false,
  logprobs: true,
  top_logprobs: ALTERNATIVES,
});

const likely = (entry: Json): Likely => ({
  text: asText(own(entry, "token")),
  p: Math.exp(asNumber(own(entry, "logprob")) ?? -Infinity),
});

/** Null if the answer has none. A character that takes several tokens goes to the last of them. */
export function readLogprobs(answer: Json | undefined): Chosen[] | null {
  const entries = asList(own(answer, "logprobs") ?? own(own(asList(own(answer, "choices"))[0], "logprobs"), "content"));
  const decoder = new TextDecoder();
  const tokens = entries.map((entry) => {
    const bytes = asList(own(entry, "bytes")).map(Number);
    return {
      ...likely(entry),
      ...(bytes.length > 0 && { text: decoder.decode(Uint8Array.from(bytes), { stream: true }) }),
      top: asList(own(entry, "top_logprobs"))
        .map(likely)
        .toSorted((a, b) => b.p - a.p),
    };
  });
  return tokens.length > 0 ? tokens : null;
}
