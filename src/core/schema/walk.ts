import { asObject, isObject, type Json, type JsonObject, type JsonPath } from "../base/json";

const HOLDS_SCHEMAS = [
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
];
const NAMES_SCHEMAS = ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

/** A schema and every schema inside it. A property that happens to be named `pattern` is not taken for the keyword. */
export function* subschemas(schema: Json | undefined, path: JsonPath = []): Generator<[JsonObject, JsonPath]> {
  if (!isObject(schema)) return;
  yield [schema, path];
  for (const keyword of HOLDS_SCHEMAS) {
    const held = schema[keyword];
    if (!Array.isArray(held)) yield* subschemas(held, [...path, keyword]);
    else for (const [index, item] of held.entries()) yield* subschemas(item, [...path, keyword, index]);
  }
  for (const keyword of NAMES_SCHEMAS) {
    for (const [name, item] of Object.entries(asObject(schema[keyword])))
      yield* subschemas(item, [...path, keyword, name]);
  }
}
