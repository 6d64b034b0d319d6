// Schemas that check nothing, though their author thinks that they do.
import {
  asList,
  asObject,
  asText,
  fromPointer,
  isObject,
  own,
  valueAt,
  type Json,
  type JsonObject,
} from "../base/json";

export const CONSTRAINING = (
  "type enum const properties required additionalProperties patternProperties propertyNames minProperties maxProperties " +
  "dependentRequired dependentSchemas dependencies unevaluatedProperties unevaluatedItems items prefixItems additionalItems " +
  "minItems maxItems uniqueItems contains minContains maxContains minLength maxLength pattern format minimum maximum " +
  "exclusiveMinimum exclusiveMaximum multipleOf allOf anyOf oneOf not then else $ref $dynamicRef"
).split(" ");

const HOLD_ONE = [
  "additionalProperties",
  "unevaluatedProperties",
  "unevaluatedItems",
  "propertyNames",
  "items",
  "then",
  "else",
];
const MOST_STEPS = 1000;

/** False where it cannot tell. */
function acceptsEverything(root: JsonObject): boolean {
  let steps = 0;
  function accepts(schema: Json | undefined): boolean {
    if (!isObject(schema) || ++steps > MOST_STEPS) return schema === true;
    return CONSTRAINING.every((keyword) => {
      const value = own(schema, keyword);
      if (value === undefined) return true;
      if (HOLD_ONE.includes(keyword)) return accepts(value);
      if (["properties", "patternProperties", "allOf"].includes(keyword))
        return Object.values(value ?? []).every(accepts);
      if (keyword === "anyOf") return asList(value).some(accepts);
      if (keyword === "$ref")
        return asText(value).startsWith("#/") && accepts(valueAt(root, fromPointer(asText(value))));
      return keyword === "required"
        ? asList(value).length === 0
        : keyword.startsWith("min") && keyword !== "minimum" && value === 0;
    });
  }
  return accepts(root);
}

const ANNOTATIONS = /^(\$|x-|(title|description|default|examples|definitions|deprecated|nullable)$)/;

/** `{"type": "object"}` is how one asks for any object. With an unknown key beside it, more was meant. */
export function checksNothing(schema: JsonObject): boolean {
  const { type, ...rest } = schema;
  const hasUnknown = Object.keys(rest).some((key) => !CONSTRAINING.includes(key) && !ANNOTATIONS.test(key));
  return acceptsEverything(type === "object" && hasUnknown ? rest : schema);
}

/** JSON Schema's names, and Python's. */
const TYPES = new Map(
  Object.entries({
    str: "string",
    float: "number",
    int: "integer",
    bool: "boolean",
    list: "array",
    dict: "object",
  }).flatMap(([python, type]) => [
    [python, type],
    [type, type],
  ]),
);
const HOLD_OTHERS = [
  ...HOLD_ONE.filter((keyword) => keyword !== "items"),
  "not",
  "if",
  "default",
  "const",
  "$defs",
  "definitions",
  "",
];

/** In place of a schema, people write a type, a description, the choices or an example. */
function parameterSchema(value: Json): JsonObject {
  if (typeof value === "string")
    return TYPES.has(value) ? { type: TYPES.get(value)! } : { type: "string", description: value };
  if (Array.isArray(value)) return value.length > 1 ? { enum: value } : { type: "array" };
  return typeof value === "object" ? asObject(value) : { type: typeof value };
}

/** The schema that was meant, if this is only a map or a list of parameters, without `properties` around it. */
export function withMissingProperties(written: Json): JsonObject | null {
  const listed = asList(written).map((item): [string, Json] => {
    const { name, ...schema } = asObject(item);
    return [asText(name), schema];
  });
  const given = Array.isArray(written) ? Object.fromEntries(listed) : asObject(written);
  function isParameter([name, value]: [string, Json]): boolean {
    if (name.startsWith("x-") || HOLD_OTHERS.includes(name)) return false;
    if (["type", "description", "enum"].some((keyword) => own(value, keyword) !== undefined)) return true;
    if (ANNOTATIONS.test(name) || name === "type" || name === "strict") return false;
    // These two keywords say nothing of an object.
    return !CONSTRAINING.includes(name) || name === "pattern" || name === "format" || TYPES.has(asText(value));
  }
  const parameters = Object.entries(given).filter(isParameter);
  if (
    parameters.length === 0 ||
    ["properties", "patternProperties", "$ref", "allOf", "anyOf", "oneOf"].some((key) => key in given)
  )
    return null;
  // Under another word than `properties`.
  const [, only] = parameters.length === 1 ? parameters[0]! : [];
  const inner = isObject(only) && Object.values(only).every(isObject) && withMissingProperties(only);
  if (inner) return inner;
  const properties = parameters.map(([name, value]): [string, JsonObject] => {
    const { required, ...schema } = parameterSchema(value);
    return [name, Array.isArray(required) ? { ...schema, required } : schema];
  });
  const required = parameters.flatMap(([name, value]) =>
    own(value, "required") === false || own(value, "default") !== undefined ? [] : name,
  );
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required: Array.isArray(given.required) ? given.required : required,
  };
}
