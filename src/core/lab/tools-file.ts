import type { ToolOffer } from "../base/chat";
import { asObject, isObject, own, type JsonObject } from "../base/json";
import { attempt, placed, type Problem } from "../base/problem";
import { parseDataFile, parseJsonFile, type DataFile } from "./document";
import { checkUnique, Field } from "./field";
import { readFile, type FileSource } from "./files";
import { BUILTIN_NAMES, type BuiltinName } from "./notes";
import type { Skill } from "./skills";

export type Runner =
  | { kind: "script"; file: string; source: string }
  | { kind: "builtin"; name: BuiltinName }
  | { kind: "result"; text: string }
  | { kind: "manual" }
  | { kind: "skill"; skills: Skill[] }
  /** `setup` changes when the same call may get another result. */
  | { kind: "mcp"; server: string; tool: string; setup: string };

/** How a tool of a tools file runs. */
export type WrittenKind = Exclude<Runner["kind"], "skill" | "mcp">;

export interface Tool extends ToolOffer {
  runner: Runner;
  confirm: boolean;
}

export const RUNNER_KEYS = ["run", "builtin", "result"] as const;
const OFFER_KEYS = ["name", "description", "parameters", "inputSchema", "strict"];
const MCP_KEYS = ["title", "annotations", "outputSchema", "icons", "execution", "_meta"];
const TOOL_KEYS = [...OFFER_KEYS, ...RUNNER_KEYS, ...MCP_KEYS, "confirm", "type", "function"];
export const NO_PARAMETERS: JsonObject = { type: "object", properties: {} };

/** One entry of a tools file, whichever of the three spellings it uses. */
export interface ToolEntry {
  /** The field that holds `key`, or would. `parameters` also finds MCP's `inputSchema`. */
  at(key: string): Field;
  entry: Field;
}

export function toolEntries(file: string, text: string): ToolEntry[] {
  const root = new Field(parseDataFile(file, text.trim() === "" ? "[]" : text));
  return (root.isSet ? root.items() : []).map((entry) => {
    entry.object();
    const wrapped = entry.at("function");
    const offer = wrapped.isSet ? wrapped : entry;
    return {
      entry,
      at(key) {
        if (key === "parameters" && offer.at("inputSchema").isSet) return offer.at("inputSchema");
        return (OFFER_KEYS.includes(key) || offer.at(key).isSet ? offer : entry).at(key);
      },
    };
  });
}

/** Parameters may be JSON text, which is how the page keeps them while they are half typed. */
function readParameters(field: Field): JsonObject {
  if (typeof field.value !== "string") return field.optional((schema) => schema.object("schema")) ?? NO_PARAMETERS;
  const { file, line } = field.place;
  return field.holding(parseJsonFile(file, field.value.replaceAll("\n", " "), line).value).object("schema");
}

function readRunner(tool: ToolEntry, source: FileSource): Runner {
  const keys = RUNNER_KEYS.filter((key) => tool.at(key).isSet);
  if (keys.length > 1) tool.entry.fail({ code: "exclusive-keys", keys });
  const [key] = keys;
  if (!key) return { kind: "manual" };
  const field = tool.at(key);
  if (key === "result") return { kind: "result", text: field.text() };
  if (key === "builtin") {
    return { kind: "builtin", name: BUILTIN_NAMES.find((name) => name === field.value) ?? field.mustBe("builtin") };
  }
  const file = field.filePath();
  const script = placed(
    () => field.place,
    () => readFile(source, file),
  );
  return { kind: "script", file, source: script };
}

const isToolName = (name: string): boolean => /^[A-Za-z0-9_.-]{1,128}$/.test(name);

function readTool(tool: ToolEntry, source: FileSource): Tool {
  tool.entry.only(TOOL_KEYS);
  tool.entry.at("function").optional((wrapped) => wrapped.only(TOOL_KEYS));
  const name = tool.at("name").text();
  return {
    name: isToolName(name) ? name : tool.at("name").mustBe("tool-name"),
    description: tool.at("description").optional((field) => field.text()) ?? "",
    parameters: readParameters(tool.at("parameters")),
    runner: readRunner(tool, source),
    confirm: tool.at("confirm").optional((field) => field.boolean()) ?? false,
  };
}

/** The tools, and each one's parameters with their place in the file. */
export function readTools(source: FileSource, file: string): { tools: Tool[]; schemas: DataFile[] } {
  const entries = toolEntries(file, readFile(source, file));
  const tools = entries.map((entry) => readTool(entry, source));
  checkUnique(entries.map((entry) => entry.at("name")));
  return {
    tools,
    schemas: entries.map((entry, index) => entry.at("parameters").holding(tools[index]!.parameters).asFile),
  };
}

function describeParameters(parameters: JsonObject, texts: Field): JsonObject {
  const properties = { ...asObject(parameters.properties) };
  for (const name of Object.keys(texts.object())) {
    const property = own(properties, name);
    if (!isObject(property))
      return texts.at(name).fail({ code: "describes-unknown", name, known: Object.keys(properties) });
    properties[name] = { ...property, description: texts.at(name).text() };
  }
  return { ...parameters, properties };
}

/** Lays a `describe` file over tools. An entry for none of them is only a warning, since a server's tools come and go. */
export function describeTools(
  tools: readonly Tool[],
  source: FileSource,
  file: string,
): { tools: Tool[]; strangers: Problem[] } {
  const root = new Field(parseDataFile(file, readFile(source, file).replace(/^\s*$/, "{}")));
  const known = tools.map((tool) => tool.name);
  const strangers = Object.keys(root.isSet ? root.object() : {})
    .filter((name) => !known.includes(name))
    .map((name): Problem => ({ code: "describes-unknown", name, known, at: root.at(name).place }));
  const described = tools.flatMap((tool) => {
    const overlay = root.at(tool.name);
    if (!overlay.isSet) return [tool];
    overlay.only(["description", "parameters", "hidden"]);
    if (overlay.at("hidden").optional((field) => field.boolean())) return [];
    const description = overlay.at("description").optional((field) => field.text()) ?? tool.description;
    const parameters = overlay.at("parameters").optional((texts) => describeParameters(tool.parameters, texts));
    return [{ ...tool, description, parameters: parameters ?? tool.parameters }];
  });
  return { tools: described, strangers };
}

export function overlaidDescription(file: string, text: string, tool: string): string | null {
  const description = own(own(attempt(() => parseDataFile(file, text)).value?.value, tool), "description");
  return typeof description === "string" ? description : null;
}
