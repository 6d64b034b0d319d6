// The table of dialects. Callers ask it what an engine can do, and never go by the engine's name.
import type { Api } from "../base/chat";
import { isObject, own, type Json, type JsonObject } from "../base/json";
import type { Address } from "./address";
import type { ChatRequest } from "./engine";
import { compatibleInfo, llamaInfo, ollamaInfo, type EngineInfo, type Traits } from "./engine-info";
import { llamaQueries, ollamaQueries, type Queries } from "./introspection";
import { ollamaBody, ollamaReader } from "./ollama-wire";
import { openaiReader } from "./openai-reader";
import { compatibleBody, llamaBody } from "./openai-wire";
import type { StreamRequest } from "./stream";

/** Where a server says what it is. If none answers, the first one's failure is reported. */
export const ROUTES = {
  list: ({ openai }: Address) => `${openai}/models`,
  props: ({ root }: Address) => `${root}/props`,
  version: ({ root }: Address) => `${root}/api/version`,
  tags: ({ root }: Address) => `${root}/api/tags`,
};
export type Route = keyof typeof ROUTES;
export type RouteBodies = Partial<Record<Route, Json>>;

interface Dialect {
  routes: Route[];
  /** The route that shows a wrong key, on a server that lists its models to anyone. */
  guardedRoute?: Route;
  recognises?: (bodies: RouteBodies) => boolean;
  info: (bodies: RouteBodies, host: string) => EngineInfo;
  chatUrl: (address: Address) => string;
  body: (request: ChatRequest, traits: Traits, info: EngineInfo) => JsonObject;
  reader: StreamRequest["reader"];
  queries?: Queries;
  takesGrammar: boolean;
  takesContextSize: boolean;
  takesThink: boolean;
  /** It holds a call to its tool's parameters. */
  constrainsCalls: boolean;
  /** It goes on from a last message of the model's, which other servers would answer. */
  continuesReply: boolean;
  /** A schema still holds when it does. */
  continuesUnderSchema: boolean;
  /** It enforces a schema as llama.cpp does, whose gaps are known. */
  hasKnownSchemaGaps: boolean;
  /** Some keywords of a tool's parameters never reach the model. */
  stripsToolKeywords: boolean;
  /** A gateway may serve more than it lists, and says so itself if it doesn't. */
  servesUnlisted: "always" | "if-none-listed" | "never";
  /** What a model's name may be asked for without. */
  defaultTag?: string;
}

/** Every engine also speaks this one, and an unknown server is taken to. */
export const COMMON_API: Api = "openai";

const completionsUrl = ({ openai }: Address): string => `${openai}/chat/completions`;

export const DIALECTS: Record<Api, Dialect> = {
  llama: {
    routes: ["props", "list"],
    guardedRoute: "props",
    recognises: ({ props }) => isObject(own(props, "default_generation_settings")) || own(props, "role") === "router",
    info: ({ props, list }) => llamaInfo(props, list),
    chatUrl: completionsUrl,
    body: llamaBody,
    reader: openaiReader,
    queries: llamaQueries,
    takesGrammar: true,
    takesContextSize: false,
    takesThink: true,
    constrainsCalls: true,
    continuesReply: true,
    continuesUnderSchema: true,
    hasKnownSchemaGaps: true,
    stripsToolKeywords: false,
    servesUnlisted: "if-none-listed",
  },
  ollama: {
    routes: ["version", "tags"],
    recognises: ({ version, tags }) => own(version, "version") !== undefined && Array.isArray(own(tags, "models")),
    info: ({ version, tags, list }) => ollamaInfo(version, tags, list),
    chatUrl: ({ root }) => `${root}/api/chat`,
    body: ollamaBody,
    reader: ollamaReader,
    queries: ollamaQueries,
    takesGrammar: false,
    takesContextSize: true,
    takesThink: true,
    constrainsCalls: false,
    continuesReply: true,
    continuesUnderSchema: false,
    hasKnownSchemaGaps: true,
    stripsToolKeywords: true,
    servesUnlisted: "never",
    defaultTag: ":latest",
  },
  openai: {
    routes: ["list"],
    info: ({ list }, host) => compatibleInfo(host, list),
    chatUrl: completionsUrl,
    body: compatibleBody,
    reader: openaiReader,
    takesGrammar: false,
    takesContextSize: false,
    takesThink: false,
    constrainsCalls: false,
    continuesReply: false,
    continuesUnderSchema: false,
    hasKnownSchemaGaps: false,
    stripsToolKeywords: false,
    servesUnlisted: "always",
  },
};
