import type { SchemaError } from "../../core/base/schema-error";
import { errorParts } from "../format/schema-error";

export function schemaError(error: SchemaError): string {
  const { field, actual, allowed, key } = errorParts(error);
  const prefix = field ? `${field}: ` : "";
  if (error.keyword === "enum") return `${prefix}${actual || "the value"} is not one of ${allowed}`;
  if (error.keyword === "required") return `${prefix}"${key}" is missing`;
  if (error.keyword === "additionalProperties") return `${prefix}"${key}" is not allowed`;
  return `${prefix}${error.keyword === "type" && actual ? `${actual} ` : ""}${error.message}`;
}
