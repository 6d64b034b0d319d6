import { asText, own, type JsonObject } from "../json";
import { fail, type Problem } from "../problem";
import type { Connection } from "./connection";
import type { ChatRequest, Engine, Target } from "./engine";
import { introspection } from "./introspection";
import { ollamaBody, ollamaReader } from "./ollama-wire";
import { openaiBody, openaiReader } from "./openai-wire";
import type { EngineInfo } from "./probe";
import { streamChat } from "./stream";

function llamaBody(request: ChatRequest): JsonObject {
  return {
    ...openaiBody(request),
    top_k: 0,
    min_p: 0,
    repeat_penalty: 1,
    chat_template_kwargs: { enable_thinking: request.think },
    ...(request.grammar !== null && { grammar: request.grammar }),
  };
}

function ignoredSettings({ api, contextSize }: EngineInfo, request: ChatRequest): string[] {
  return [
    api !== "llama" && request.grammar !== null && "grammar",
    api !== "ollama" && request.contextSize !== null && request.contextSize !== contextSize && "contextSize",
    api === "openai" && request.think && "think",
  ].filter((setting) => setting !== false);
}

export function httpEngine(connection: Connection, info: EngineInfo): Engine {
  const { api, label } = info;
  const { root, openai } = connection.address;
  const dialect = {
    llama: { url: `${openai}/chat/completions`, body: llamaBody, reader: openaiReader },
    ollama: { url: `${root}/api/chat`, body: ollamaBody, reader: ollamaReader },
    openai: { url: `${openai}/chat/completions`, body: openaiBody, reader: openaiReader },
  }[api];
  return {
    api,
    label,
    slots: info.slots,
    ...introspection(connection, info, dialect.body),
    body: dialect.body,
    chat: (request, watcher) =>
      streamChat(connection, { ...dialect, api, model: request.model, body: dialect.body(request) }, watcher),
    warnings(request) {
      const ignored = ignoredSettings(info, request).map((setting): Problem => ({
        code: "setting-ignored",
        setting,
        engine: label,
      }));
      return request.tools.length > 0 && info.templateHasTools === false
        ? [...ignored, { code: "template-drops-tools" }]
        : ignored;
    },
  };
}

/** The model that will really answer when `wanted` is asked for; with none wanted, the first. */
export function chooseModel({ api, models, singleModel }: EngineInfo, wanted: string | null): string {
  if (wanted === null || singleModel) return models[0] ?? wanted ?? fail({ code: "no-models", api });
  const listed = models.find((model) => model === wanted || (api === "ollama" && model === `${wanted}:latest`));
  // A gateway may serve more than it lists, and says so itself if it doesn't.
  const mayBeUnlisted = api === "openai" || (api === "llama" && models.length === 0);
  return listed ?? (mayBeUnlisted ? wanted : fail({ code: "unknown-model", model: wanted, api, known: models }));
}

export function targetOf(connection: Connection, info: EngineInfo, wanted: string | null): Target {
  const engine = httpEngine(connection, info);
  const model = chooseModel(info, wanted);
  const setup = asText(own(info.setups, model));
  if (wanted === null || !info.singleModel || model === wanted) return { engine, model, setup };
  const ignored: Problem = { code: "setting-ignored", setting: "model", engine: info.label };
  return { engine: { ...engine, warnings: (request) => [ignored, ...engine.warnings(request)] }, model, setup };
}
