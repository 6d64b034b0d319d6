import type { ToolCall, ToolOffer } from "../../base/chat";
import { asList, asObject, asText, canonical, isObject, parseJson, type Json, type JsonObject } from "../../base/json";
import type { SchemaError } from "../../base/schema-error";
import { resolvedRoot } from "../../schema/root";
import type { Validator } from "../../schema/validator";
import type { Finding } from "./finding";

/** Several servers send no text at all for a call without arguments. */
export const argumentsOf = (call: ToolCall): Json | undefined =>
  call.arguments.trim() === "" ? {} : parseJson(call.arguments);

export const callSignature = (call: ToolCall): string => canonical([call.name, argumentsOf(call) ?? call.arguments]);

export const toolOfSignature = (signature: string): string => asText(asList(parseJson(signature))[0]);

const OPENS_UP = [
  "patternProperties",
  "allOf",
  "anyOf",
  "oneOf",
  "$ref",
  "if",
  "additionalProperties",
  "unevaluatedProperties",
];

const isExtraKey = (error: SchemaError): boolean =>
  error.instancePath === "" && error.keyword === "additionalProperties";

/** JSON Schema allows extra keys by default, but a tool that lists its parameters has no use for others. */
function inventedNames(args: JsonObject, parameters: JsonObject, errors: readonly SchemaError[]): string[] {
  if (!isObject(parameters.properties) || OPENS_UP.some((keyword) => keyword in parameters)) {
    return errors.filter(isExtraKey).map((error) => asText(error.params.additionalProperty));
  }
  return Object.keys(args).filter((name) => !Object.hasOwn(asObject(parameters.properties), name));
}

/** `call` is its index in the reply. */
export async function callFindings(
  made: ToolCall,
  call: number,
  tools: readonly ToolOffer[],
  validator: Validator,
): Promise<Finding[]> {
  const tool = made.name;
  const offer = tools.find(({ name }) => name === tool);
  if (!offer) return [{ code: "unknown-tool", call, tool, known: tools.map(({ name }) => name) }];
  const args = argumentsOf(made);
  if (args === undefined) return [{ code: "arguments-not-json", call, tool, text: made.arguments }];

  const all = await validator.validate(isObject(args) ? offer.parameters : { type: "object" }, args);
  const errors = all.filter((error) => !isExtraKey(error));
  const parameters = resolvedRoot(offer.parameters);
  const names = isObject(args) ? inventedNames(args, parameters, all) : [];
  const findings: Finding[] = [];
  if (names.length > 0) {
    findings.push({
      code: "invented-parameter",
      call,
      tool,
      names,
      known: Object.keys(asObject(parameters.properties)),
    });
  }
  if (errors.length > 0) findings.push({ code: "arguments-invalid", call, tool, errors });
  return findings;
}
