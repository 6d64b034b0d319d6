// What a server says of itself, read from the bodies of its routes.
import type { Api } from "../base/chat";
import { asList, asNumber, asText, own, type Json } from "../base/json";
import { hash } from "../base/text";
import type { Converter } from "../schema/engine-safety";

/** What a model and its chat template can do. A trait is missing where the server has not said. */
export interface Traits {
  /** `unread`: the template lists the tools, but the engine cannot read a call or show it to the model again. */
  tools?: "yes" | "dropped" | "unread";
  /** What to send for `think`, to a model that has levels in place of a switch. With no `on`, its default is to think. */
  thinking?: { off: string; on?: string };
  /** Its Modelfile sets `typical_p`. */
  hasTypicalP?: boolean;
}

export interface ModelInfo {
  /** What is shown and exported. */
  name: string;
  /** What the engine calls it, which may be a path through the user's home folder. */
  id: string;
  aliases: string[];
  /** A digest of what else decides its replies. */
  setup: string;
  /** The local engine only relays it, so what it is sent leaves the machine. */
  isCloud: boolean;
  traits: Traits;
}

export interface EngineInfo {
  api: Api;
  label: string;
  models: ModelInfo[];
  /** A plain llama-server has one model, whatever a request names. */
  singleModel: boolean;
  contextSize: number | null;
  slots: number | null;
  /** What turns a schema into a grammar there. Null until that has been tried. */
  converter: Converter | null;
  /** It takes a schema as a mere hint unless told to be `strict`. */
  needsStrict?: boolean;
  /** Ollama, through its OpenAI-compatible route. */
  isOllama?: boolean;
}

const LOW_OR_MEDIUM = { off: "low", on: "medium" };
const EMBEDDING_NAME = /embed(?!ded)/i;

/** An absolute path, or any path of a GGUF file. A name such as `org/model` is none. */
const PATH = /^([/\\~]|[a-z]:[/\\])|\.gguf$/i;

/** Current llama-server names a model by its whole path. `depth` keeps some of its folders. */
export const modelName = (id: string, depth = 1): string =>
  PATH.test(id) ? id.split(/[/\\]/).filter(Boolean).slice(-depth).join("/") : id;

/** Files of one name are told apart by as few of their folders as that takes. */
export function nameAmong(id: string, ids: readonly string[]): string {
  let depth = 1;
  const isTaken = () => ids.some((other) => other !== id && modelName(other, depth) === modelName(id, depth));
  while (depth < id.length && modelName(id, depth) !== id && isTaken()) depth++;
  return modelName(id, depth);
}

export const modelNamed = (name: string, known: Partial<ModelInfo> = {}): ModelInfo => ({
  name: modelName(name),
  id: name,
  aliases: [],
  setup: "",
  traits: {},
  ...known,
  isCloud: known.isCloud || /:(.+-)?cloud$/.test(name),
});

/** A router also lists the models that it has not finished downloading. */
const isDownloaded = (entry: Json): boolean =>
  !["downloading", "incomplete"].includes(asText(own(own(entry, "status"), "value")));

function listed(list: Json | undefined, known?: (entry: Json) => Partial<ModelInfo>): ModelInfo[] {
  const idOf = (entry: Json) => asText(own(entry, "id"));
  const entries = asList(own(list, "data")).filter((entry) => idOf(entry) !== "" && isDownloaded(entry));
  const ids = entries.map(idOf);
  return entries.map((entry) =>
    modelNamed(idOf(entry), {
      name: nameAmong(idOf(entry), ids),
      aliases: asList(own(entry, "aliases")).map(asText),
      ...known?.(entry),
    }),
  );
}

/** Both local engines sign their model list, which shows them where their own routes do not. */
export function ownerOf(list: Json | undefined): Api {
  const owners = asList(own(list, "data")).map((entry) => own(entry, "owned_by"));
  return owners.includes("llamacpp") ? "llama" : owners.includes("library") ? "ollama" : "openai";
}

function llamaThinking(template: string, reported: Json | undefined): Traits["thinking"] {
  if (template.includes("enable_thinking")) return undefined;
  const levels = asList(reported).map(asText);
  // The server lists the levels that change the prompt. gpt-oss's template prints any word, so there it lists them all.
  const printsAnyLevel = levels.includes("none") && !/["']none["']/.test(template);
  if (reported === undefined || printsAnyLevel)
    return template.includes("reasoning_effort") ? LOW_OR_MEDIUM : undefined;
  const [off, ...higher] = levels;
  return off === undefined ? undefined : { off, on: higher.includes("medium") ? "medium" : higher.at(-1) };
}

export function llamaTraits(props: Json | undefined): Traits {
  const caps = own(props, "chat_template_caps");
  const can = (what: string) => own(caps, `supports_${what}`);
  const thinking = llamaThinking(asText(own(props, "chat_template")), own(caps, "reasoning_effort_levels"));
  return {
    ...(can("tools") === true && { tools: can("tool_calls") === false ? "unread" : "yes" }),
    ...(can("tools") === false && { tools: "dropped" }),
    ...(thinking && { thinking }),
  };
}

export function llamaInfo(props: Json | undefined, list: Json | undefined): EngineInfo {
  const defaults = own(props, "default_generation_settings");
  const contextSize = asNumber(own(defaults, "n_ctx")) || null;
  const singleModel = props !== undefined && own(props, "role") !== "router";
  const traits = llamaTraits(props);
  // A router gives a model's size only while it is loaded, but always the command that loads it.
  function setupOf(entry?: Json): string {
    const args = asList(own(own(entry, "status"), "args")).map(asText);
    const file = singleModel
      ? [own(props, "model_path"), own(own(entry, "meta"), "size")]
      : args.filter((_, index) =>
          /^(-m|--model|--hf-repo|--hf-file|--chat-template(-file)?|--lora)$/.test(args[index - 1] ?? ""),
        );
    return hash(JSON.stringify([contextSize, own(props, "chat_template"), file]));
  }
  const models = listed(list, (entry) => ({ setup: setupOf(entry), traits }));
  const alias = asText(own(props, "model_alias"));
  return {
    api: "llama",
    label: `llama-server ${asText(own(props, "build_info"))}`.trim(),
    models: models.length === 0 && singleModel && alias ? [modelNamed(alias, { setup: setupOf(), traits })] : models,
    singleModel,
    contextSize,
    slots: asNumber(own(props, "total_slots")),
    converter: null,
  };
}

/** From `/api/show`, which lists the values of `think` from the lowest up. */
function ollamaThinking(shown: Json | undefined): Pick<Traits, "thinking"> {
  const values = asList(own(own(shown, "thinking"), "values"));
  const [lowest] = values;
  if (typeof lowest !== "string" || values.includes(false)) return {};
  const usual = asText(own(own(shown, "thinking"), "default"));
  return { thinking: { off: lowest, on: usual !== "" && usual !== lowest ? usual : asText(values.at(-1)) } };
}

export const ollamaTraits = (shown: Json | undefined): Traits => ({
  ...ollamaThinking(shown),
  hasTypicalP: /^typical_p\s/m.test(asText(own(shown, "parameters"))),
});

export function ollamaInfo(version: Json | undefined, tags: Json | undefined, list: Json | undefined): EngineInfo {
  const number = asText(own(version, "version"));
  const [major = 0, minor = 0] = number.split(".").map((part) => Number.parseInt(part));
  const models = asList(own(tags, "models")).flatMap((entry) => {
    const [name, family] = [asText(own(entry, "name")), asText(own(own(entry, "details"), "family"))];
    const capabilities = asList(own(entry, "capabilities"));
    // Older versions list none.
    const seemsToEmbed = EMBEDDING_NAME.test(name) || /embed|bert/.test(family);
    if (name === "" || (capabilities.length > 0 ? !capabilities.includes("completion") : seemsToEmbed)) return [];
    return modelNamed(name, {
      setup: asText(own(entry, "digest")),
      isCloud: Boolean(own(entry, "remote_host")),
      traits: /^gpt-?oss$/.test(family) ? { thinking: LOW_OR_MEDIUM } : {},
    });
  });
  return {
    api: "ollama",
    label: `Ollama ${number}`.trim(),
    models: tags === undefined ? listed(list) : models,
    singleModel: false,
    contextSize: null,
    // Its default. It does not say whether that was raised.
    slots: 1,
    // Since 0.30 it runs its models through llama-server.
    converter: major > 0 || minor >= 30 ? "tolerant" : "old-ollama",
  };
}

/** OpenAI and Mistral sign their models, and only OpenRouter gives each a `canonical_slug`. */
const isOfStrictServer = (model: Json): boolean =>
  /^(system|openai.*|mistralai)$/.test(asText(own(model, "owned_by"))) || own(model, "canonical_slug") !== undefined;

export const compatibleInfo = (host: string, list: Json | undefined): EngineInfo => ({
  api: "openai",
  label: `OpenAI-compatible at ${host}`,
  models: listed(list).filter(({ name }) => !EMBEDDING_NAME.test(name)),
  singleModel: false,
  contextSize: null,
  slots: null,
  // This route does not give Ollama's version, and the cost of a wrong guess is its crash.
  converter: ownerOf(list) === "ollama" ? "old-ollama" : "tolerant",
  needsStrict: asList(own(list, "data")).some(isOfStrictServer),
  isOllama: ownerOf(list) === "ollama",
});

/** For a stored `VARIANT@MODEL`, which may have the model's whole path. */
export const withModelName = (name: string): string =>
  name.replace(/(?<=@)([/~]|[a-z]:\\).*$/i, (path) => modelName(path));
