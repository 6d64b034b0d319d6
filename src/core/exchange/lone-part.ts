// A tools file or a schema that comes alone, and is meant for a variant.
import { asObject, isObject, jsonText, own } from "../base/json";
import { attempt } from "../base/problem";
import { isYaml, parseDataFile } from "../files/document";
import { toolEntries } from "../lab/tools-file";
import { resolvedRoot } from "../schema/root";
import { innerPath, innerSchema } from "../schema/wrapped";

/** Its text as JSON, which a variant's file may hold whatever its extension. Null for anything else. */
export function lonePart(file: string, text: string): { key: "tools" | "schema"; text: string } | null {
  const { value } = attempt(() => parseDataFile(file, text)).value ?? {};
  if (value === undefined || own(value, "messages") !== undefined) return null;
  const json = isYaml(file) ? `${jsonText(value, 2)}\n` : text;
  const tools = attempt(() => toolEntries(file, text)).value ?? [];
  if (tools.every((tool) => tool.at("name").isSet) && tools.some((tool) => tool.at("parameters").isSet))
    return { key: "tools", text: json };
  return isObject(resolvedRoot(asObject(innerSchema(value))).properties) || innerPath(value).includes("schema")
    ? { key: "schema", text: json }
    : null;
}
