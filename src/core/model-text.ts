// All the text that Établi adds for a model. It belongs to lab format 1: changing a word changes scores.
import type { Finding } from "./diagnose/finding";
import type { Json } from "./json";
import { LIMITS } from "./limits";
import { head, shorten } from "./text";
import type { SchemaError } from "./validate/validator";

const MOST_ERRORS = 8;
const listOrNone = (names: readonly string[]): string => names.join(", ") || "none";

export const schemaRequest = (schema: Json): string =>
  `Reply with JSON only. It must satisfy this JSON Schema:\n${JSON.stringify(schema)}`;

function schemaErrors(errors: readonly SchemaError[]): string {
  return errors
    .slice(0, MOST_ERRORS)
    .map(({ instancePath, message, params }) => {
      const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
      return `${instancePath.slice(1) || "the value"} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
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
    case "context-overflow":
    case "repeated-call":
    case "step-limit":
      return finding.code;
  }
}

export const repairRequest = (findings: readonly Finding[], wantsJson: boolean): string =>
  [
    "Your reply was not accepted:",
    ...findings.map((finding) => `- ${fault(finding)}`),
    wantsJson ? "Reply again with the corrected JSON and nothing else." : "Reply again.",
  ].join("\n");

export const toolError = (reason: string): string => `error: ${reason}`;

export function cappedResult(text: string): string {
  if (text.length <= LIMITS.toolResultCharacters) return text;
  const notice = `\n[cut at ${LIMITS.toolResultCharacters} characters; the whole has ${text.length}]`;
  return head(text, LIMITS.toolResultCharacters - notice.length) + notice;
}

export const SKILL_TEXT = {
  tool: "load_skill",
  description: "Gives the full instructions of one skill. Call it before you answer a request that a skill covers.",
  parameter: "The skill's name",
  heading: "When a request fits one of these skills, call load_skill first, then follow what it says.",
  line: ({ name, description }: { name: string; description: string }) => `- ${name}: ${description}`,
} as const;

export const TOOL_TEXT = {
  notText: (type: string, base64: string) =>
    `[${type}, ${Math.floor((base64.replace(/=+$/, "").length * 3) / 4)} bytes, not shown]`,
  link: (name: string, uri: string) => `[resource ${name}: ${uri}]`,
  refused: "the user refused this call",
  unapproved: "this tool needs approval, and none was given",
  manual: "this tool has no implementation",
  scriptTimeout: `the script ran for more than ${LIMITS.scriptMs / 1000} s`,
  noDefaultExport: "the script has no default export that is a function",
  neverSettled: "the script's promise never settled",
  unreadableResult: "the script returned something that is not text or JSON",
  noNotes: "no notes",
  noMatch: "no match",
  needs: (parameter: string) => `"${parameter}" must be text, and not empty`,
  noSuchNote: (name: string) => `no note named "${shorten(name, 80)}"`,
  moreHits: (count: number) => `[${count} more not shown]`,
} as const;
