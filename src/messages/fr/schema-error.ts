import localize from "ajv-i18n/localize/fr/index.js";
import { plain } from "../../core/base/json";
import type { SchemaError } from "../../core/base/schema-error";
import { errorParts } from "../format/schema-error";

export function schemaError(error: SchemaError): string {
  const { field, actual, allowed, key } = errorParts(error);
  const prefix = field ? `${field} : ` : "";
  if (error.keyword === "enum") return `${prefix}${actual || "la valeur"} n’est pas parmi ${allowed}`;
  if (error.keyword === "required") return `${prefix}il manque « ${key} »`;
  if (error.keyword === "additionalProperties") return `${prefix}« ${key} » n’est pas permis`;
  // The library leaves these in English, or calls a pattern a format.
  const { limit = 0, pattern = "", unevaluatedProperty = "" } = error.params;
  if (error.keyword === "unevaluatedProperties") return `${prefix}« ${plain(unevaluatedProperty)} » n’est pas permis`;
  if (/^(unevaluatedItems|additionalItems|items)$/.test(error.keyword))
    return `${prefix}a trop d’éléments (${plain(limit)} au plus)`;
  if (error.keyword === "pattern") return `${prefix}doit correspondre au motif ${plain(pattern)}`;
  if (error.params.lacksZone) return `${prefix}il manque le fuseau horaire (comme dans 09:30:00Z ou 09:30:00+01:00)`;
  const translated = { ...error };
  localize([translated]);
  return `${prefix}${error.keyword === "type" && actual ? `${actual} ` : ""}${translated.message}`;
}
