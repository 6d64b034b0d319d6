// A tool's definition for the official Python SDK. JSON's strings are Python's too, so text stays text.
import { asList, asObject, asText, isObject, jsonText, own, type Json, type JsonObject } from "../base/json";
import { dereferenced } from "../checks/json-paths";
import type { Tool } from "../lab/tools-file";

export function pythonImports(code: string): string {
  const types = ["Annotated", "Any", "Literal"].filter((name) => new RegExp(`\\b${name}\\b`).test(code));
  const lines = [
    types.length > 0 && `from typing import ${types.join(", ")}`,
    code.includes("Field(") && "from pydantic import Field",
  ];
  return lines.filter(Boolean).join("\n\n");
}

const KEYWORDS =
  "False None True and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";
const TYPES: JsonObject = { string: "str", integer: "int", number: "float", boolean: "bool", null: "None" };
const FORMATS: JsonObject = { date: "date", "date-time": "datetime", time: "time", uuid: "UUID", path: "Path" };
/** The keywords that a type states, or the function's signature. */
const STATED = /^(type|enum|const|anyOf|oneOf|items|additionalProperties|\$ref|default|title)$/;
/** `Field` calls these otherwise. */
const BOUNDS: JsonObject = { minimum: "ge", maximum: "le", exclusiveMinimum: "gt", exclusiveMaximum: "lt" };

function argumentFor(keyword: string): string {
  if (/^m..(Length|Items)$/.test(keyword)) return `${keyword.slice(0, 3)}_length`;
  if (keyword === "multipleOf") return "multiple_of";
  return ["description", "pattern", "examples"].includes(keyword) ? keyword : asText(own(BOUNDS, keyword));
}

/** The SDK refuses a leading `_`. */
function identifier(name: string): string {
  const word = name.replace(/[^\p{L}\d_]/gu, "_").replace(/^(?!\p{L})/u, "x");
  return KEYWORDS.split(" ").includes(word) ? `${word}_` : word;
}

function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  const member = ([key, each]: [string, Json]) => `${literal(key)}: ${literal(each)}`;
  if (isObject(value)) return `{${Object.entries(value).map(member).join(", ")}}`;
  return value === null ? "None" : value === true ? "True" : value === false ? "False" : jsonText(value);
}

/** A model or an enum goes by its class, which the server has already, as it has `date` or `Decimal`. */
function typeOf(schema: JsonObject): string {
  const { type, $ref, items, additionalProperties: values } = schema;
  const choices = "const" in schema ? [schema.const!] : asList(schema.enum);
  const options = asList(schema.anyOf ?? schema.oneOf ?? asList(type).map((each) => ({ type: each })));
  if ($ref) return identifier(asText($ref).split("/").at(-1)!);
  if (choices.length > 0) return `Literal${literal(choices)}`;
  // Pydantic writes a Decimal as a number, or a string with a pattern that it would itself refuse.
  const isDecimal = asText(own(options[1], "pattern")).startsWith("^(?!^[-+.]*$)");
  if (isDecimal) return ["Decimal", ...options.slice(2).map((each) => annotated(each))].join(" | ");
  if (options.length > 0) return options.map((each) => annotated(each)).join(" | ");
  if (type === "array") return `list[${annotated(items)}]`;
  if (type === "object") return `dict[str, ${annotated(values)}]`;
  return asText(own(FORMATS, asText(schema.format)) ?? own(TYPES, asText(type)) ?? "Any");
}

function annotated(written: Json | undefined, more: readonly string[] = []): string {
  const schema = asObject(written);
  const rules = Object.entries(schema).filter(
    ([key, value]) => !STATED.test(key) && !(key === "format" && own(FORMATS, asText(value))),
  );
  const others = rules.filter(([key]) => !argumentFor(key));
  const given = [
    ...rules.flatMap(([key, value]) => (argumentFor(key) ? `${argumentFor(key)}=${literal(value)}` : [])),
    ...(others.length > 0 ? [`json_schema_extra=${literal(Object.fromEntries(others))}`] : []),
    ...more,
  ];
  return given.length > 0 ? `Annotated[${typeOf(schema)}, Field(${given.join(", ")})]` : typeOf(schema);
}

function parameter(name: string, schema: JsonObject, isRequired: boolean): string {
  const factory = schema.type === "array" ? "list" : schema.type === "object" ? "dict" : "lambda: None";
  const type = annotated(schema, [
    ...(identifier(name) === name ? [] : [`validation_alias=${literal(name)}`]),
    ...(isRequired || "default" in schema ? [] : [`default_factory=${factory}`]),
  ]);
  return `${identifier(name)}: ${type}${"default" in schema ? ` = ${literal(schema.default!)}` : ""}`;
}

export function pythonTool({ name, description, parameters, confirm }: Tool): string {
  // The SDK names the schema after the function, and the model reads that too.
  const defined = identifier(/^(.+)Arguments$/.exec(asText(parameters.title))?.[1] ?? name);
  // Only one plain line is read from a docstring in the same way by every Python.
  const isDocstring = /^(?!\s)[^"\\\p{C}]+(?<!\s)$/u.test(description);
  const options = [
    ...(defined === name ? [] : [`name=${literal(name)}`]),
    ...(isDocstring ? [] : [`description=${literal(description)}`]),
    ...(confirm ? [] : ['annotations={"readOnlyHint": True}']),
  ];
  const { properties, required } = dereferenced(parameters, parameters);
  const lines: string[] = [];
  let followsDefault = false;
  for (const [key, written] of Object.entries(asObject(properties))) {
    const schema = asObject(written);
    // After a parameter with a default, Python takes one with none only by its name.
    if (followsDefault && !("default" in schema) && !lines.includes("*")) lines.push("*");
    followsDefault ||= "default" in schema;
    lines.push(parameter(key, schema, asList(required).includes(key)));
  }
  const signature = lines.length > 0 ? `\n    ${lines.join(",\n    ")},\n` : "";
  const docstring = isDocstring ? `    """${description}"""\n` : "";
  return `@mcp.tool(${options.join(", ")})\ndef ${defined}(${signature}):\n${docstring}    ...`;
}
