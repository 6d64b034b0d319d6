import type { Message } from "../base/chat";
import { asObject, isObject, jsonText, type JsonObject } from "../base/json";
import { memo } from "../base/memo";
import type { ModelLanguage } from "../base/model-language";
import { attempt, fail, placed, type Problem } from "../base/problem";
import { hash } from "../base/text";
import { DEFAULT_MESSAGE } from "../cases/variables";
import { cutAtHash, type DataFile } from "../files/document";
import { Field } from "../files/field";
import { readFile, type FileSource } from "../files/files";
import { readMessageFile } from "../files/message-list";
import { parseGrammar } from "../schema/gbnf-parse";
import type { Validator } from "../schema/validator";
import { describeTools } from "./describe";
import { DEFAULT_SETTINGS, type FileKey, type Settings, type VariantSpec } from "./manifest";
import type { Notes } from "./notes";
import { readSchemaFile, unjudgedIn } from "./schema-file";
import type { ServerConfig } from "./server-config";
import { serverFiles } from "./server-files";
import { servedTools, type Listings } from "./server-listing";
import { readSkills } from "./skills";
import { caseName, readTools, type Tool } from "./tools-file";

/** Everything that a run needs, in memory and as plain data, so that an experiment can derive its own. */
export interface Variant {
  name: string;
  prompt: string;
  /** The template of the user's first message, if it has one. */
  message?: string;
  instructions: string;
  /** What its servers ask to have in the system message, if it lets them. */
  serverInstructions?: string;
  examples: Message[];
  schema: JsonObject | null;
  /** The schema as it is written, to show errors on its lines. */
  schemaText: string;
  schemaFile?: string;
  grammar: string | null;
  tools: Tool[];
  /** The real tools that `describe` hides or stands in for. Only Établi may call them. */
  withheld?: Tool[];
  /** Its `describe` file, where that names a tool which a server may yet announce. */
  laterWording?: [file: string, text: string];
  notes: Notes;
  settings: Settings;
  /** Of what Établi itself adds, where the lab says it. */
  language?: ModelLanguage;
}

/** Every tool as it really runs, whatever the model is shown of it. */
export const callableTools = ({ withheld = [], tools }: Variant): Tool[] => [...withheld, ...tools];

/** One that is in no lab. */
export const plainVariant = (name: string, parts: Partial<Variant> = {}): Variant => ({
  name,
  prompt: "",
  instructions: "",
  examples: [],
  schema: null,
  schemaText: parts.schema ? jsonText(parts.schema, 2) : "",
  grammar: null,
  tools: [],
  notes: {},
  settings: DEFAULT_SETTINGS,
  ...parts,
});

/** One of our own, which asks a model for JSON under a constraint. */
export const helperVariant = (name: string, prompt: string, schema: JsonObject, settings: Partial<Settings>): Variant =>
  plainVariant(name, { prompt, schema, settings: { ...DEFAULT_SETTINGS, constrain: true, ...settings } });

export interface ReadVariant {
  variant: Variant;
  /** Its schemas, which only the asynchronous validator can check. */
  schemas: DataFile[];
  /** The tools of its servers and skills as they come, before `describe`. */
  provided: Tool[];
  describeKeys: ReadonlyMap<string, string>;
  /** Servers that have not listed their tools yet. Until they have, the variant is not whole. */
  unlisted: string[];
  /** One of its servers may add tools during a run. */
  announcesTools: boolean;
  warnings: Problem[];
}

function checkKeys(spec: VariantSpec, schema: DataFile | null, grammar: string | null): void {
  const { constrain, schemaInPrompt } = spec.settings;
  if (constrain && grammar)
    fail({ code: "exclusive-keys", keys: ["grammar", "constrain"], at: spec.placeOf("grammar") });
  if (!schema && (constrain || schemaInPrompt)) {
    const key = constrain ? "constrain" : "schemaInPrompt";
    fail({ code: "needs-schema", key, at: spec.placeOf(key) });
  }
}

/** Changes with a server's configuration, and with those of its scripts and their imports that are in the lab. */
export const serverSetup = (source: FileSource, config: ServerConfig): string =>
  hash(JSON.stringify([config, serverFiles(source, config).map((path) => attempt(() => source.read(path)).value)]));

function providedTools(source: FileSource, spec: VariantSpec, listings: Listings, written: readonly Tool[]) {
  const { skills: folder } = spec;
  const place = () => spec.placeOf("skills");
  const skills =
    folder === null ? { tools: [], warnings: [] } : placed(place, () => readSkills(source, folder, spec.language));
  const taken = [...written, ...skills.tools].map(({ name }) => name);
  if (new Set(taken).size < taken.length) fail({ code: "duplicate-name", name: taken.at(-1)!, at: place() });
  const listed = spec.servers.flatMap(({ name, config }) => {
    const listing = listings.get(name);
    return listing ? [{ name, listing, setup: serverSetup(source, config) }] : [];
  });
  return {
    provided: [...servedTools(listed, taken), ...skills.tools],
    unlisted: spec.servers.flatMap(({ name }) => (listings.has(name) ? [] : [name])),
    announcesTools: listed.some(({ listing }) => listing.announcesTools),
    warnings: skills.warnings.map((warning): Problem => ({ at: place(), ...warning })),
  };
}

export function readVariant(
  source: FileSource,
  spec: VariantSpec,
  notes: Notes,
  listings: Listings = new Map(),
): ReadVariant {
  function withFile<T>(key: FileKey, read: (path: string) => T): T | null {
    const path = spec.files[key];
    if (path === undefined) return null;
    return placed(
      () => spec.placeOf(key),
      () => read(path),
    );
  }
  const textOf = (key: FileKey): string => withFile(key, (path) => readFile(source, path)) ?? "";

  // An emptied editor means "none", which is how the page removes a schema or a grammar.
  const schemaText = textOf("schema");
  const ofSchema = schemaText.trim() === "" ? null : withFile("schema", (path) => readSchemaFile(path, schemaText));
  const schema = ofSchema?.schema ?? null;
  const grammar = textOf("grammar").trim() === "" ? null : textOf("grammar");
  if (grammar !== null) withFile("grammar", (path) => parseGrammar(grammar, path));
  const { tools = [], schemas = [], notes: ofTools = [] } = withFile("tools", (path) => readTools(source, path)) ?? {};
  const more = providedTools(source, spec, listings, tools);
  const all = [...tools, ...more.provided];
  const described = describeTools(all, spec.files.describe ?? "", textOf("describe"));
  if (more.unlisted.length === 0) more.warnings.push(...described.strangers);
  const ofServers = spec.servers.flatMap(({ name }) => listings.get(name)?.instructions?.trim() || []).join("\n\n");
  const variant: Variant = {
    name: spec.name,
    prompt: textOf("prompt"),
    ...(!["", DEFAULT_MESSAGE].includes(textOf("message").trim()) && { message: textOf("message") }),
    instructions: textOf("instructions"),
    ...(spec.settings.serverInstructions && ofServers !== "" && { serverInstructions: ofServers }),
    examples: withFile("examples", (path) => readMessageFile(source, path)) ?? [],
    schema: schema && new Field(schema).object("schema"),
    schemaText,
    schemaFile: spec.files.schema,
    grammar,
    tools: described.tools,
    ...(spec.servers.length > 0 &&
      more.unlisted.length === 0 &&
      described.strangers.length > 0 && { laterWording: [spec.files.describe!, textOf("describe")] }),
    ...(described.withheld.length > 0 && { withheld: described.withheld }),
    notes,
    settings: spec.settings,
    ...(spec.language && { language: spec.language }),
  };
  checkKeys(spec, schema, grammar);
  const own = [...(schema ? [schema] : []), ...schemas];
  const cut = (["tools", "describe", "examples"] as const).flatMap((key) =>
    cutAtHash(spec.files[key] ?? "", textOf(key)),
  );
  more.warnings.push(...(ofSchema?.warnings ?? []), ...ofTools, ...own.flatMap(unjudgedIn), ...cut);
  return { variant, schemas: own, describeKeys: described.keys, ...more };
}

/** Its tools in its own wording, with none stood in for. */
export const realTools = ({ tools, withheld }: Variant): Tool[] =>
  tools.map((tool) => {
    const real = withheld?.find(({ name }) => name === caseName(tool));
    return real ? { ...tool, runner: real.runner, confirm: real.confirm } : tool;
  });

export async function checkSchemas(schemas: readonly DataFile[], validator: Validator): Promise<void> {
  for (const schema of schemas) {
    const fault = await validator.check(asObject(schema.value));
    if (fault) fail({ ...fault.problem, at: schema.placeOf(fault.path) });
  }
}

/** Whether Établi may write to the model itself: in a tool's result, to ask for a repair, or to give the schema. */
const addsText = ({ tools, laterWording, settings }: Variant): boolean =>
  tools.length > 0 || laterWording !== undefined || settings.repairs > 0 || settings.schemaInPrompt;

/** Changes with whatever can change a run. Key order counts, because the model sees it. */
export function variantHash(variant: Variant): string {
  const { prompt, message, instructions, serverInstructions, examples, schema, grammar } = variant;
  const defaults = new Map(Object.entries(DEFAULT_SETTINGS));
  // Only where they are set, so that adding a setting to Établi makes no stored run stale.
  const settings = Object.entries(variant.settings).filter(([key, value]) => value !== defaults.get(key));
  const tools = variant.tools.map((tool) =>
    tool.runner.kind === "script" ? { ...tool, runner: tool.runner.source } : tool,
  );
  const notes = tools.length > 0 ? variant.notes : undefined;
  // `afterwards` may call a server of which the model is offered nothing.
  const setupsOf = (all: readonly Tool[]) => all.flatMap(({ runner }) => (runner.kind === "mcp" ? runner.setup : []));
  const unseen = setupsOf(variant.withheld ?? []).filter((setup) => !setupsOf(variant.tools).includes(setup));
  const language = variant.language === "fr" && addsText(variant) ? variant.language : undefined;
  const sent = { prompt, message, instructions, serverInstructions, examples, schema, grammar, language };
  return hash(
    JSON.stringify({ ...sent, settings: Object.fromEntries(settings), tools, notes }) +
      unseen.join() +
      (variant.laterWording?.[1] ?? ""),
  );
}

/** Like `variantHash`, but for the order of the keywords in a tool's schema, which is that of the server's SDK. */
export const requestsHash = memo((variant: Variant): string => {
  const sorted = (key: string, part: unknown) =>
    isObject(part) && key !== "properties"
      ? Object.fromEntries(
          Object.keys(part)
            .toSorted()
            .map((name) => [name, part[name]]),
        )
      : part;
  const tools = variant.tools.map((tool) => ({
    ...tool,
    parameters: JSON.parse(JSON.stringify(tool.parameters), sorted),
  }));
  return variantHash({ ...variant, tools, laterWording: undefined });
});
