// Keywords on which the validator's verdict may not be the standard's. Each earns a warning.
import { asText, own, type JsonObject, type JsonPath } from "../base/json";
import { CONSTRAINING } from "./vacuous";
import { subschemas } from "./walk";

const FORMATS = (
  "date time date-time iso-time iso-date-time duration uri uri-reference uri-template url email hostname ipv4 ipv6 regex uuid " +
  "json-pointer json-pointer-uri-fragment relative-json-pointer byte int32 int64 float double password binary"
).split(" ");
const SINCE_2019 =
  "prefixItems unevaluatedItems unevaluatedProperties dependentRequired dependentSchemas minContains maxContains".split(
    " ",
  );

export function unjudgedKeywords(root: JsonObject): JsonPath[] {
  const parts = [...subschemas(root)];
  const dialect = asText(root.$schema);
  const isDraft7 = dialect.includes("draft-07");
  const isUsed = (keyword: string) => parts.some(([part]) => keyword in part);
  function isUnjudged(part: JsonObject, keyword: string): boolean {
    if (isDraft7 && SINCE_2019.includes(keyword)) return true;
    switch (keyword) {
      case "$dynamicRef":
      case "$recursiveRef":
        return true;
      case "$schema":
        return part === root && !/^https?:\/\/json-schema\.org\//.test(dialect);
      // Draft-07 says to ignore what stands beside it, and the validator applies that too.
      case "$ref":
        return (
          isDraft7 &&
          [...CONSTRAINING, ...(part === root ? [] : ["$id"])].some((other) => other !== keyword && other in part)
        );
      case "format":
        return !FORMATS.includes(asText(part.format));
      case "properties":
        return own(part.properties, "__proto__") !== undefined;
      case "unevaluatedItems":
        return ["contains", "if", "anyOf", "oneOf"].some(isUsed);
      case "unevaluatedProperties":
        return isUsed("if");
      default:
        return false;
    }
  }
  return parts.flatMap(([part, path]) =>
    Object.keys(part).flatMap((keyword) => (isUnjudged(part, keyword) ? [[...path, keyword]] : [])),
  );
}
