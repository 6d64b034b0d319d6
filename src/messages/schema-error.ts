import { asList, asText, fromPointer, plain } from "../core/json";
import { shorten } from "../core/text";
import type { SchemaError } from "../core/validate/validator";

/** The parts of a schema error that both languages word. */
export function errorParts({ instancePath, params, actual }: SchemaError) {
  return {
    field: fromPointer(instancePath).join("."),
    actual: actual === undefined ? "" : shorten(JSON.stringify(actual), 40),
    allowed: asList(params.allowedValues).map(plain).join(", "),
    key: shorten(asText(params.missingProperty ?? params.additionalProperty), 40),
  };
}
