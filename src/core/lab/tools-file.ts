import type { ToolOffer } from "../base/chat";
import type { JsonObject } from "../base/json";
import { placed, type Problem } from "../base/problem";
import { parseDataFile, parseJsonFile, type DataFile } from "../files/document";
import { checkUnique, Field } from "../files/field";
import { readFile, type FileSource } from "../files/files";
import { withMissingProperties } from "../schema/vacuous";
import { BUILTIN_NAMES, type BuiltinName } from "./notes";
import type { Outside } from "./server-listing";
import type { Skill } from "./skills";
import { inJsonSchema, toolLists } from "./tool-forms";

export type Runner =
  | { kind: "script"; file: string; source: string }
  | { kind: "builtin"; name: BuiltinName }
  /** `standsIn`: in place of a real tool, which may write or only reads. */
  | { kind: "result"; text: string; standsIn?: "write" | "read" }
  | { kind: "manual" }
  | { kind: "skill"; skills: Skill[] }
  /** `setup` changes when the same call may get another result. `outside` is why what it changes will last. */
  | { kind: "mcp"; server: string; tool: string; setup: string; outside?: Outside };

/** How a tool of a tools file runs. */
export type WrittenKind = Exclude<Runner["kind"], "skill" | "mcp">;

export interface Tool extends ToolOffer {
  runner: Runner;
  confirm: boolean;
  /** Its name before `describe` gave it another. */
  original?: string;
}

/** What cases call it. */
export const caseName = ({ name, original }: Pick<Tool, "name" | "original">): string => original ?? name;

export const RUNNER_KEYS = ["run", "builtin", "result"] as const;
const PARAMETER_KEYS = ["inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema"];
const OFFER_KEYS = ["name", "description", "parameters", ...PARAMETER_KEYS, "strict"];
/** Anthropic's and Gemini's, which say nothing to a local model. */
const HOSTED_KEYS = ["cache_control", "defer_loading", "input_examples", "response", "responseJsonSchema", "behavior"];
const MCP_KEYS = ["title", "annotations", "outputSchema", "icons", "execution", "_meta"];
const TOOL_KEYS = [...OFFER_KEYS, ...RUNNER_KEYS, ...MCP_KEYS, ...HOSTED_KEYS, "confirm", "type", "function"];
export const NO_PARAMETERS: JsonObject = { type: "object", properties: {} };

/** One entry of a tools file, whichever spelling it uses. */
export interface ToolEntry {
  /** The field that holds `key`, or would. `parameters` also finds its other names. */
  at(key: string): Field;
  entry: Field;
}

export const toolListsIn = (file: string, text: string) =>
  toolLists(new Field(parseDataFile(file, text.trim() === "" ? "[]" : text)));

export function toolEntries(file: string, text: string): ToolEntry[] {
  return toolListsIn(file, text)
    .lists.flatMap((list) => list.items())
    .map((entry) => {
      entry.object();
      const wrapped = entry.at("function");
      const offer = wrapped.isSet ? wrapped : entry;
      return {
        entry,
        at(key) {
          const other = key === "parameters" && PARAMETER_KEYS.find((each) => offer.at(each).isSet);
          if (other) return offer.at(other);
          return (OFFER_KEYS.includes(key) || offer.at(key).isSet ? offer : entry).at(key);
        },
      };
    });
}

/** Parameters may be JSON text, which is how the page keeps them while they are half typed. */
function readParameters(field: Field, tool: string): JsonObject {
  if (!field.isSet) return NO_PARAMETERS;
  const { value: given = null } = field;
  const written =
    typeof given === "string"
      ? parseJsonFile(field.place.file, given.replaceAll("\n", " "), field.place.line).value
      : given;
  const meant = withMissingProperties(written);
  if (meant) field.fail({ code: "bare-parameters", tool, meant: JSON.stringify(meant) });
  const schema = inJsonSchema(field.holding(written).object("schema"));
  // Arguments are always an object, so no call could pass.
  if (typeof schema.type === "string") field.holding(schema).at("type").oneOf(["object"]);
  return schema;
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

export const isToolName = (name: string): boolean => /^[A-Za-z0-9_.-]{1,128}$/.test(name);

function readTool(tool: ToolEntry, source: FileSource): Tool {
  tool.entry.only(TOOL_KEYS);
  tool.entry.at("function").optional((wrapped) => wrapped.only(TOOL_KEYS));
  const name = tool.at("name").text();
  return {
    name: isToolName(name) ? name : tool.at("name").mustBe("tool-name"),
    description: tool.at("description").optional((field) => field.text()) ?? "",
    parameters: readParameters(tool.at("parameters"), name),
    runner: readRunner(tool, source),
    confirm: tool.at("confirm").optional((field) => field.boolean()) ?? false,
  };
}

/** The tools, and each one's parameters with their place in the file. */
export function readTools(source: FileSource, file: string): { tools: Tool[]; schemas: DataFile[]; notes: Problem[] } {
  const text = readFile(source, file);
  const [entries, { format }] = [toolEntries(file, text), toolListsIn(file, text)];
  const tools = entries.map((entry) => readTool(entry, source));
  checkUnique(entries.map((entry) => entry.at("name")));
  return {
    tools,
    notes: format ? [{ code: "recognised", format, at: { file } }] : [],
    schemas: entries.map((entry, index) => entry.at("parameters").holding(tools[index]!.parameters).asFile),
  };
}
