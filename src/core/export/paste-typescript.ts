// A tool's registration for the official TypeScript SDK, with its schema in Zod 4.
import { asList, asNumber, asObject, asText, own, type Json, type JsonObject } from "../base/json";
import { dereferenced } from "../checks/json-paths";
import type { Tool } from "../lab/tools-file";

const { stringify: literal } = JSON;
const FORMATS: JsonObject = { email: "email", uuid: "uuid", uri: "url", date: "iso.date", "date-time": "iso.datetime" };
const TYPES: JsonObject = { string: "string", number: "number", integer: "int", boolean: "boolean", null: "null" };
const METHODS = Object.entries({
  minimum: "min",
  maximum: "max",
  exclusiveMinimum: "gt",
  exclusiveMaximum: "lt",
  minLength: "min",
  maxLength: "max",
  minItems: "min",
  maxItems: "max",
  default: "default",
  description: "describe",
});
/** Each reference is written out in full, and a schema may refer to itself. */
const MOST_REFERENCES = 3;

/** `above` has the references that led here. */
function zod(root: JsonObject, written: Json | undefined, indent: string, above: readonly Json[] = []): string {
  const { $ref = null } = asObject(written);
  const schema =
    above.includes($ref) || above.length >= MOST_REFERENCES ? asObject(written) : dereferenced(root, written);
  const inner = (part: Json | undefined, more = "") => zod(root, part, indent + more, $ref ? [...above, $ref] : above);

  function member([key, part]: [string, Json]): string {
    const isOptional = !asList(schema.required).includes(key) && own(part, "default") === undefined;
    const name = /^[a-z]\w*$/i.test(key) ? key : literal(key);
    return `${indent}  ${name}: ${inner(part, "  ")}${isOptional ? ".optional()" : ""},\n`;
  }

  function typeOf({ type, properties, additionalProperties: values, format, pattern }: JsonObject): string {
    const choices = schema.enum ?? schema.const;
    const options = asList(schema.anyOf ?? schema.oneOf ?? asList(type).map((each) => ({ type: each })));
    const object = values === false ? "strictObject" : values ? "looseObject" : "object";
    if (choices !== undefined) return `${schema.enum && type === "string" ? "enum" : "literal"}(${literal(choices)})`;
    if (options.length > 0) return `union([${options.map((each) => inner(each)).join(", ")}])`;
    if (properties) return `${object}({\n${Object.entries(asObject(properties)).map(member).join("")}${indent}})`;
    if (type === "object") return `record(z.string(), ${inner(values)})`;
    if (type === "array") return `array(${inner(schema.items)})`;
    const ofFormat = own(FORMATS, asText(format));
    if (pattern && !ofFormat) return `string().regex(new RegExp(${literal(pattern)}))`;
    return `${asText(ofFormat ?? own(TYPES, asText(type)) ?? "unknown")}()`;
  }

  // Zod gives every integer the widest bounds by itself.
  const stated = METHODS.filter(
    ([key]) => key in schema && Math.abs(asNumber(schema[key]) ?? 0) !== Number.MAX_SAFE_INTEGER,
  );
  return `z.${typeOf(schema)}${stated.map(([key, method]) => `.${method}(${literal(schema[key])})`).join("")}`;
}

export function typescriptTool({ name, description, parameters, confirm }: Tool): string {
  const options = [
    `description: ${literal(description)}`,
    `inputSchema: ${zod(parameters, { properties: {}, ...dereferenced(parameters, parameters) }, "  ")}`,
    ...(confirm ? [] : ["annotations: { readOnlyHint: true }"]),
  ];
  return `server.registerTool(${literal(name)}, {\n  ${options.join(",\n  ")},\n}, handler);`;
}
