import { asList, asNumber, asObject, asText, isObject, own, parseJson, type Json } from "../json";
import { fail } from "../problem";
import { hash } from "../text";
import { isLoopback } from "./address";
import { authorization, connectionFailure, withoutKey, type Connection } from "./connection";
import type { Api } from "./engine";
import { Refusal } from "./retry";
import { statusProblem } from "./server-error";

/** What a server says of itself. */
export interface EngineInfo {
  api: Api;
  label: string;
  models: string[];
  /** A plain llama-server has one model, whatever a request names. */
  singleModel: boolean;
  contextSize: number | null;
  /** Whether the chat template carries tools, if the server says. */
  templateHasTools: boolean | null;
  slots: number | null;
  /** For each model, a digest of what else decides its replies. */
  setups: Record<string, string>;
}

interface Answer {
  status: number;
  text: string;
  body: Json | undefined;
}

const LOCAL_PATIENCE_MS = 1500;
const REMOTE_PATIENCE_MS = 10_000;

async function get(connection: Connection, url: string, signal: AbortSignal): Promise<Answer | null> {
  const { fetch } = connection;
  const headers = authorization(connection);
  try {
    const response = await fetch(url, { headers, signal });
    const text = withoutKey(await response.text(), connection);
    return { status: response.status, text, body: response.ok ? parseJson(text) : undefined };
  } catch {
    return null;
  }
}

const namesIn = (list: Json | undefined, key: string): string[] =>
  asList(list).flatMap((entry) => asText(own(entry, key)) || []);

function llamaInfo(props: Json | undefined, models: string[]): Partial<EngineInfo> {
  const supportsTools = own(own(props, "chat_template_caps"), "supports_tools");
  const contextSize = asNumber(own(own(props, "default_generation_settings"), "n_ctx")) || null;
  const setup = hash(`${contextSize} ${asText(own(props, "chat_template"))}`);
  const alias = asText(own(props, "model_alias"));
  return {
    api: "llama",
    label: `llama-server ${asText(own(props, "build_info"))}`.trim(),
    models: models.length === 0 && alias ? [alias] : models,
    singleModel: props !== undefined && own(props, "role") !== "router",
    contextSize,
    slots: asNumber(own(props, "total_slots")),
    setups: Object.fromEntries(models.map((model) => [model, setup])),
    templateHasTools: typeof supportsTools === "boolean" ? supportsTools : null,
  };
}

function ollamaInfo(version: Json | undefined, tags: Json | undefined): Partial<EngineInfo> {
  const canChat = (model: Json) =>
    !/embed|bert/i.test(`${asText(own(model, "name"))} ${asText(own(own(model, "details"), "family"))}`);
  return {
    api: "ollama",
    // Its default. It does not say whether that was raised.
    slots: 1,
    setups: Object.fromEntries(
      asList(own(tags, "models")).map((model) => [asText(own(model, "name")), asText(own(model, "digest"))]),
    ),
    label: `Ollama ${asText(own(version, "version"))}`.trim(),
    models: namesIn(asList(own(tags, "models")).filter(canChat), "name"),
  };
}

function describe(api: Api | null, [props, version, tags, list]: (Answer | null)[]): Partial<EngineInfo> | null {
  const models = namesIn(own(list?.body, "data"), "id");
  const { default_generation_settings: defaults, role } = asObject(props?.body);
  if (api === "llama" || (!api && (isObject(defaults) || role === "router"))) return llamaInfo(props?.body, models);
  const isOllama = own(version?.body, "version") !== undefined && Array.isArray(own(tags?.body, "models"));
  if (api === "ollama" || (!api && isOllama)) return ollamaInfo(version?.body, tags?.body);
  return api || Array.isArray(own(list?.body, "data")) ? { models } : null;
}

const ROUTES_OF: Record<Api, number[]> = { llama: [0, 3], ollama: [1, 2], openai: [3] };

/** Finds out what answers at an address, or throws why nothing usable does. `api` skips the guess. */
export async function probe(connection: Connection, api: Api | null, patience?: number): Promise<EngineInfo> {
  const { root, openai, isEndpoint } = connection.address;
  const patienceMs = Math.ceil(patience ?? (isLoopback(root) ? LOCAL_PATIENCE_MS : REMOTE_PATIENCE_MS));
  const signal = AbortSignal.timeout(patienceMs);
  const urls = [`${root}/props`, `${root}/api/version`, `${root}/api/tags`, `${openai}/models`];
  const answers = await Promise.all(
    urls.map(async (url, index) => (api && !ROUTES_OF[api].includes(index) ? null : get(connection, url, signal))),
  );
  if (answers.every((answer) => answer === null)) {
    if (signal.aborted) fail({ code: "timeout", seconds: patienceMs / 1000 });
    throw new Refusal(await connectionFailure(connection), null);
  }

  const found = describe(api, answers);
  const [props, , tags, list] = answers;
  // llama-server lists its models to anyone, so only `/props` shows a wrong key. A gateway's other routes show nothing.
  const isLlama = api === "llama" || own(asList(own(list?.body, "data"))[0], "owned_by") === "llamacpp";
  for (const answer of found && !api ? [isLlama ? props : null] : [props, list, tags]) {
    if (!answer || answer.status < 400 || [400, 404, 405, 501].includes(answer.status)) continue;
    const problem = statusProblem(answer.status, answer.text, {
      model: "",
      api: "openai",
      sentKey: connection.key !== "",
    });
    throw new Refusal(problem, answer.status);
  }
  if (!found && !isEndpoint) fail({ code: "not-an-engine", address: root });
  const label = `OpenAI-compatible at ${new URL(root).host}`;
  return {
    api: "openai",
    label,
    models: [],
    singleModel: false,
    contextSize: null,
    templateHasTools: null,
    slots: null,
    setups: {},
    ...found,
  };
}
