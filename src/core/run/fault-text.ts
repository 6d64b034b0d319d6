// What the model is told of its faults. It belongs to lab format 1: changing a word changes scores.
import { jsonText } from "../base/json";
import type { SchemaError } from "../base/schema-error";
import { shorten } from "../base/text";
import type { Finding } from "./findings/finding";

const MOST_ERRORS = 8;
const listOrNone = (names: readonly string[]): string => names.join(", ") || "none";

function schemaErrors(errors: readonly SchemaError[]): string {
  return errors
    .slice(0, MOST_ERRORS)
    .map(({ instancePath, message, params }) => {
      const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
      return `${instancePath.slice(1) || "the value"} ${message}${detail === undefined ? "" : `: ${jsonText(detail)}`}`;
    })
    .join("; ");
}

export function fault(finding: Finding): string {
  switch (finding.code) {
    case "unknown-tool":
      return `no tool named "${shorten(finding.tool, 80)}". Available: ${listOrNone(finding.known)}`;
    case "arguments-not-json":
      return `the arguments are not valid JSON: ${shorten(finding.text, 200)}`;
    case "arguments-invalid":
      return `invalid arguments: ${schemaErrors(finding.errors)}`;
    case "invented-parameter":
      return `no parameter named ${shorten(finding.names.join(", "), 200)}. Parameters: ${listOrNone(finding.known)}`;
    case "schema-violation":
      return schemaErrors(finding.errors);
    case "call-as-text":
      return "it is a tool call written as text, not an answer";
    case "engine-rejected-call":
      return "it could not be read as an answer or as a tool call";
    case "fenced-json":
      return "the JSON is inside a code fence; remove the fence";
    case "text-around-json":
      return "there is text around the JSON; remove it";
    case "not-json":
      return "it is not valid JSON";
    case "schema-echoed":
      return "it repeats the schema; give values that satisfy it";
    case "truncated":
      return "it was cut off at the token limit; be shorter";
    case "empty-reply":
      return "it is empty";
    case "leaked-thinking":
      return "it contains your reasoning; give only the answer";
    // No model is ever told of the others.
    default:
      return finding.code;
  }
}

export const repairRequest = (findings: readonly Finding[], wantsJson: boolean): string =>
  [
    "Your reply was not accepted:",
    ...findings.map((finding) => `- ${fault(finding)}`),
    wantsJson ? "Reply again with the corrected JSON and nothing else." : "Reply again.",
  ].join("\n");
