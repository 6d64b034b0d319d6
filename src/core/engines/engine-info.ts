// What a server says of itself, read from the bodies of its routes.
import type { Api } from "../base/chat";
import { asList, asNumber, asText, own, type Json } from "../base/json";
import { hash } from "../base/text";
import type { Converter } from "../schema/engine-safety";
import { hasOwnSamplers } from "./samplers";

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
  name: string;
  aliases: string[];
  /** A digest of what else decides its replies. */
  setup: string;
  /** A digest of which file it is, where `setup` does not cover that. */
  file?: string;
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
/** In a `setup`, it sets apart the runs of earlier releases, whose requests left a model's own samplers on. */
const SAMPLERS_OFF = " samplers off";

export const modelNamed = (name: string, known: Partial<ModelInfo> = {}): ModelInfo => ({
  name,
  aliases: [],
  setup: "",
  traits: {},
  ...known,
  isCloud: known.isCloud || /:(.+-)?cloud$/.test(name),
});

/** Current llama-server names a model by its whole path, where earlier ones gave only the file's name. */
const fileNameIn = (id: string): string[] => /[/\\]([^/\\]+\.gguf)$/i.exec(id)?.slice(1) ?? [];

/** A router also lists the models that it has not finished downloading. */
const isDownloaded = (entry: Json): boolean =>
  !["downloading", "incomplete"].includes(asText(own(own(entry, "status"), "value")));

const listed = (
  list: Json | undefined,
  known?: Partial<ModelInfo>,
  fileOf = (_entry: Json): string | undefined => undefined,
): ModelInfo[] =>
  asList(own(list, "data"))
    .filter((entry) => asText(own(entry, "id")) !== "" && isDownloaded(entry))
    .map((entry) =>
      modelNamed(asText(own(entry, "id")), {
        aliases: [...asList(own(entry, "aliases")).map(asText), ...fileNameIn(asText(own(entry, "id")))],
        ...known,
        file: fileOf(entry),
      }),
    );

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
  // Earlier runs are kept where this model is known to answer as it did then. Its level was guessed, too.
  const isAsBefore = singleModel && !traits.thinking && !hasOwnSamplers(own(defaults, "params"));
  const setup = hash(`${contextSize} ${asText(own(props, "chat_template"))}${isAsBefore ? "" : SAMPLERS_OFF}`);
  // A router gives a model's size only while it is loaded, but always the command that loads it.
  function fileOf(entry: Json): string | undefined {
    const args = asList(own(own(entry, "status"), "args")).map(asText);
    const parts = singleModel
      ? [asText(own(props, "model_path")).split(/[/\\]/).at(-1), own(own(entry, "meta"), "size")]
      : args.filter((_, index) =>
          /^(-m|--model|--hf-repo|--hf-file|--chat-template(-file)?|--lora)$/.test(args[index - 1] ?? ""),
        );
    return parts.some(Boolean) ? hash(JSON.stringify(parts)) : undefined;
  }
  const models = listed(list, { setup, traits }, fileOf);
  const alias = asText(own(props, "model_alias"));
  return {
    api: "llama",
    label: `llama-server ${asText(own(props, "build_info"))}`.trim(),
    models: models.length === 0 && singleModel && alias ? [modelNamed(alias, { traits })] : models,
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
      setup: asText(own(entry, "digest")) + SAMPLERS_OFF,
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
