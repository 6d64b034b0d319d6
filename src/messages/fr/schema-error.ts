import localize from "ajv-i18n/localize/fr";
import type { SchemaError } from "../../core/base/schema-error";
import { errorParts } from "../schema-error";

export function schemaError(error: SchemaError): string {
  const { field, actual, allowed, key } = errorParts(error);
  const prefix = field ? `${field} : ` : "";
  if (error.keyword === "enum") return `${prefix}${actual || "la valeur"} n’est pas parmi ${allowed}`;
  if (error.keyword === "required") return `${prefix}il manque « ${key} »`;
  if (error.keyword === "additionalProperties") return `${prefix}« ${key} » n’est pas permis`;
  const translated = { ...error };
  localize([translated]);
  return `${prefix}${error.keyword === "type" && actual ? `${actual} ` : ""}${translated.message}`;
}
