// What the engines leave out of a schema, as observed on llama-server b9222 and Ollama 0.24.
import { asList, asObject, asText, own, type JsonObject, type JsonPath } from "../base/json";
import { subschemas } from "./walk";

const NEVER_ENFORCED = [
  "multipleOf",
  "uniqueItems",
  "contains",
  "not",
  "if",
  "minProperties",
  "maxProperties",
  "patternProperties",
];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const IGNORED_FORMATS = ["email", "uri"];
const STRIPPED_BY_OLLAMA = [
  ...BOUNDS,
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "pattern",
  "format",
  "default",
  "const",
  "oneOf",
  "$ref",
];

function unenforcedIn(part: JsonObject): string[] {
  const isScalar = (option: JsonObject) => ["string", "number", "integer", "boolean"].includes(asText(option.type));
  return [
    ...NEVER_ENFORCED,
    ...([part.type].flat().includes("number") ? BOUNDS : []),
    ...(IGNORED_FORMATS.includes(asText(part.format)) ? ["format"] : []),
    ...(part.pattern === undefined ? [] : ["minLength", "maxLength"]),
    ...(asList(part.allOf).map(asObject).some(isScalar) ? ["allOf"] : []),
  ].filter((keyword) => part[keyword] !== undefined && part[keyword] !== false);
}

/** The paths of the keywords that constrained decoding lets a reply break. */
export const unenforcedKeywords = (schema: JsonObject): JsonPath[] =>
  [...subschemas(schema)].flatMap(([part, path]) => unenforcedIn(part).map((keyword) => [...path, keyword]));

/** The paths of the keywords of a tool's parameters that Ollama never shows the model. What is under `items` or `$defs` survives. */
export const strippedByOllama = (parameters: JsonObject): JsonPath[] =>
  [...subschemas(parameters)]
    .filter(([, path]) => path.every((step, index) => index % 2 === 1 || step === "properties" || step === "anyOf"))
    .flatMap(([part, path]) =>
      STRIPPED_BY_OLLAMA.filter((keyword) => own(part, keyword) !== undefined).map((keyword) => [...path, keyword]),
    );
