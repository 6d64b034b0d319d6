// Schemas as APIs wrap them, which is how people often have them in a file.
import { isObject, own, parseJson, valueAt, type Json, type JsonPath } from "../base/json";
import { CONSTRAINING } from "./vacuous";

/** The longest first. */
const WRAPPINGS: JsonPath[] = [
  ["response_format", "json_schema", "schema"],
  ["output_config", "format", "schema"],
  ["text", "format", "schema"],
  ["json_schema", "schema"],
  ["output_format", "schema"],
  ["function", "parameters"],
  ["schema"],
  ["json_schema"],
  ["input_schema"],
  ["inputSchema"],
  ["parameters"],
  ["responseJsonSchema"],
  ["responseSchema"],
];

/** Where the schema itself is. A value that constrains anything on its own is no wrapper. */
export function innerPath(value: Json | undefined): JsonPath {
  const isOwn = (keyword: string) =>
    own(value, keyword) !== undefined &&
    !(keyword === "type" && ["json_schema", "function", "object"].some((type) => type === own(value, "type")));
  return CONSTRAINING.some(isOwn) ? [] : (WRAPPINGS.find((path) => isObject(valueAt(value, path))) ?? []);
}

export const innerSchema = (value: Json | undefined): Json | undefined => valueAt(value, innerPath(value));

/** A path in the schema, as a path in its file. */
export const inFile = (text: string, path: JsonPath): JsonPath => [...innerPath(parseJson(text)), ...path];
