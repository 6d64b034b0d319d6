// The forms in which people have their tools. Each entry finds the list of tools in a file of its form.
import { asList, asText, isObject, parseJson, plain, type JsonObject } from "../base/json";
import type { FormatName } from "../base/problem";
import { Field } from "../files/field";
import { subschemas } from "../schema/walk";

interface ToolForm {
  name: FormatName;
  /** Null if the file is not of this form. */
  listsIn(root: Field): Field[] | null;
}

const firstSet = (field: Field, ...keys: string[]): Field | undefined =>
  keys.map((key) => field.at(key)).find(({ isSet }) => isSet);
const listIn = (root: Field): Field => firstSet(root.at("result"), "tools") ?? firstSet(root, "tools") ?? root;
const whereAny = (root: Field, key: string): Field[] | null =>
  asList(listIn(root).value).some((tool) => isObject(tool) && key in tool) ? [listIn(root)] : null;

const TOOL_FORMS: ToolForm[] = [
  {
    name: "gemini-tools",
    listsIn(root) {
      const list = listIn(root);
      const groups = Array.isArray(list.value) ? list.items() : [list];
      const lists = groups.map((group) => firstSet(group, "functionDeclarations", "function_declarations"));
      // Another entry is one of Gemini's own tools, such as its search, which cannot run here.
      return lists.some(Boolean) ? lists.map((each, index) => each ?? groups[index]!.at("functionDeclarations")) : null;
    },
  },
  { name: "anthropic-tools", listsIn: (root) => whereAny(root, "input_schema") },
  { name: "mcp-tools", listsIn: (root) => (listIn(root).path.length === 0 ? null : whereAny(root, "inputSchema")) },
];

export function toolLists(root: Field): { lists: Field[]; format?: FormatName } {
  for (const form of TOOL_FORMS) {
    const lists = form.listsIn(root);
    if (lists) return { lists, format: form.name };
  }
  return { lists: root.isSet ? [listIn(root)] : [] };
}

const COUNTS = /^(min|max)(Items|Length|Properties)$/;

/** Gemini writes types in capitals, and counts and numbered choices as text. A schema that has neither stays the same object. */
export function inJsonSchema(schema: JsonObject): JsonObject {
  const isGemini = ([part]: [JsonObject, unknown]) => /^[A-Z]+$/.test(asText(part.type));
  if (![...subschemas(schema)].some(isGemini)) return schema;
  const copy = structuredClone(schema);
  for (const [part] of subschemas(copy)) {
    if (typeof part.type === "string") part.type = part.type.toLowerCase();
    for (const keyword of Object.keys(part)) if (COUNTS.test(keyword)) part[keyword] = Number(part[keyword]);
    if (!Array.isArray(part.enum)) continue;
    if (part.type === "integer" || part.type === "number")
      part.enum = part.enum.map((each) => parseJson(plain(each)) ?? Number(each));
    if (part.nullable === true) part.enum = [...part.enum, null];
  }
  return copy;
}
