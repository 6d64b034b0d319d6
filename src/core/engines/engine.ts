import type { Api, HandedBack, Message, ToolCall, ToolOffer } from "../base/chat";
import type { JsonObject } from "../base/json";
import type { Problem } from "../base/problem";
import type { Converter } from "../schema/engine-safety";
import type { Fault } from "./faults";

export interface ChatRequest {
  model: string;
  messages: readonly Message[];
  tools: readonly ToolOffer[];
  /** To be enforced by the engine. */
  schema: JsonObject | null;
  grammar: string | null;
  temperature: number;
  seed: number | null;
  maxTokens: number;
  think: boolean;
  contextSize: number | null;
  /** Only the values of the schema's choices are asked for, where that can be done. */
  decide?: true;
}

/** `null` where the engine does not say. */
export interface Usage {
  prompt: number | null;
  completion: number | null;
  cached: number | null;
}

export interface ChatReply extends HandedBack {
  id: string | null;
  /** As the engine names it in its reply. */
  model?: string;
  content: string;
  reasoning: string;
  calls: ToolCall[];
  /** The token limit or the end of the context stopped it. */
  truncated: boolean;
  usage: Usage;
  /** What the model wrote, when the engine passed on neither it nor a call. */
  lost?: string;
  /** The engine's own words, when it could not parse what the model wrote. */
  rejected?: string;
  /** The service marks `content` as the model's refusal, which no schema binds. */
  isRefusal?: true;
  /** From a recording, or from the run of the variant `sharedBy`: how long the real call took, if that was kept. */
  recorded?: { ms: number | null; sharedBy?: string };
}

export interface Delta {
  part: "content" | "reasoning" | "call";
  text: string;
}

/** One attempt, as it went over the wire. Headers are left out, because they hold the key. */
export interface Exchange {
  url: string;
  request: string;
  hasKey: boolean;
  injected?: Fault;
  status: number | null;
  response: string;
}

export interface Retry {
  waitMs: number;
  problem: Problem;
}

export interface ChatWatcher {
  signal: AbortSignal;
  onDelta(delta: Delta): void;
  onExchange(exchange: Exchange): void;
  onRetry(retry: Retry): void;
}

/** A token, and how likely the model found it, before any constraint. */
export interface Likely {
  text: string;
  p: number;
}

/** `top` has the likeliest tokens at its place, in order. */
export type Chosen = Likely & { top: Likely[] };

/** Each gives null where the engine cannot say. */
export interface Introspection {
  /** The prompt as the chat template writes it. */
  render: (request: ChatRequest, signal: AbortSignal) => Promise<string | null>;
  countTokens: (
    subject: { model: string; text: string; isWholePrompt: boolean },
    signal: AbortSignal,
  ) => Promise<number | null>;
  contextSize: (request: ChatRequest, signal: AbortSignal) => Promise<number | null>;
  /** Has the model answer, and gives its reply token by token. */
  choices: (request: ChatRequest, signal: AbortSignal) => Promise<Chosen[] | null>;
}

export interface Engine extends Introspection {
  api: Api;
  /** How many requests it works on at once, if known. */
  slots: number | null;
  /** Names it in a report, such as `llama-server b9222`. */
  label: string;
  /** Rejects with a `ProblemError`, or with the signal's reason. */
  chat(request: ChatRequest, watcher: ChatWatcher): Promise<ChatReply>;
  /** The body that `chat` would send. */
  body(request: ChatRequest): JsonObject;
  /** Asks what the model can do, where the server must be asked model by model. This may load it. */
  prepare(signal: AbortSignal): Promise<void>;
  converter(signal: AbortSignal): Promise<Converter>;
  /** What of this request the engine cannot honour, as far as is known now. */
  warnings(request: ChatRequest): Problem[];
}

/** An engine and a model on it. */
export interface Target {
  engine: Engine;
  model: string;
  /** The whole address, since one host may serve several engines. Empty for a recording. */
  address: string;
  /** Changes when the same name would answer otherwise: another template, context size or model file. */
  setup: string;
  /** Its engine has a key, or it is a cloud model. */
  mayCost: boolean;
  /** For a recording: whether it has nothing after its reply to this request. */
  endsAfter?: (request: ChatRequest) => boolean;
}

export const emptyReply = (): ChatReply => ({
  id: null,
  content: "",
  reasoning: "",
  calls: [],
  truncated: false,
  usage: { prompt: null, completion: null, cached: null },
});
