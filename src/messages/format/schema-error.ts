import { asList, asText, fromPointer, jsonText, plain } from "../../core/base/json";
import type { SchemaError } from "../../core/base/schema-error";
import { shorten } from "../../core/base/text";

/** The parts of a schema error that both languages word. */
export function errorParts({ instancePath, params, actual }: SchemaError) {
  return {
    field: fromPointer(instancePath).join("."),
    actual: actual === undefined ? "" : shorten(jsonText(actual), 40),
    allowed: asList(params.allowedValues).map(plain).join(", "),
    key: shorten(asText(params.missingProperty ?? params.additionalProperty), 40),
  };
}
