// What the model is told of its faults. It belongs to lab format 1: changing a word changes scores.
import { jsonText, plain } from "../base/json";
import type { ModelLanguage } from "../base/model-language";
import { listOrNone, say, type Phrase } from "../base/model-text";
import type { SchemaError } from "../base/schema-error";
import { shorten } from "../base/text";
import type { Finding } from "./findings/finding";

const MOST_ERRORS = 8;

/** By the keyword that is broken. An exported program takes them with it, which it could not do with Ajv's own French. */
export const FRENCH_RULES: Record<string, string> = {
  type: "doit être de type {}",
  const: "doit valoir {}",
  enum: "doit être l'une de ces valeurs : {}",
  maximum: "doit être <= {}",
  minimum: "doit être >= {}",
  exclusiveMaximum: "doit être < {}",
  exclusiveMinimum: "doit être > {}",
  multipleOf: "doit être un multiple de {}",
  maxLength: "doit avoir au plus {} caractères",
  minLength: "doit avoir au moins {} caractères",
  pattern: 'doit correspondre au motif "{}"',
  format: 'doit respecter le format "{}"',
  maxItems: "doit avoir au plus {} éléments",
  minItems: "doit avoir au moins {} éléments",
  uniqueItems: "ne doit pas avoir de doublon",
  required: 'doit avoir la propriété "{}"',
  additionalProperties: 'ne doit pas avoir la propriété "{}"',
  other: 'ne respecte pas la règle "{}" du schéma',
};

function englishRule({ message, params }: SchemaError): string {
  const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  return detail === undefined ? message : `${message}: ${jsonText(detail)}`;
}

function frenchRule({ keyword, params: { lacksZone, comparison: _sign, ...params } }: SchemaError): string {
  const [wanted = null] = Object.values(params);
  const detail = ["const", "enum"].includes(keyword) ? jsonText(wanted) : [wanted].flat().map(plain).join();
  const rule = FRENCH_RULES[keyword]?.replace("{}", () => detail) ?? FRENCH_RULES.other!.replace("{}", keyword);
  return lacksZone ? rule + say("fr", ", but the time zone is missing (as in 09:30:00Z or 09:30:00+01:00)") : rule;
}

function schemaErrors(errors: readonly SchemaError[], language?: ModelLanguage): string {
  const rule = language === "fr" ? frenchRule : englishRule;
  return errors
    .slice(0, MOST_ERRORS)
    .map((error) => `${error.instancePath.slice(1) || say(language, "the value")} ${rule(error)}`)
    .join("; ");
}

const OF_REPLY: Partial<Record<Finding["code"], Phrase>> = {
  "call-as-text": "it is a tool call written as text, not an answer",
  "engine-rejected-call": "it could not be read as an answer or as a tool call",
  "fenced-json": "the JSON is inside a code fence; remove the fence",
  "text-around-json": "there is text around the JSON; remove it",
  "not-json": "it is not valid JSON",
  "schema-echoed": "it repeats the schema; give values that satisfy it",
  truncated: "it was cut off at the token limit; be shorter",
  "empty-reply": "it is empty",
  "leaked-thinking": "it contains your reasoning; give only the answer",
};

function fault(finding: Finding, language?: ModelLanguage): string {
  const known = "known" in finding ? listOrNone(finding.known, language) : "";
  switch (finding.code) {
    case "unknown-tool":
      return say(language, 'no tool named "{}". Available: {}', shorten(finding.tool, 80), known);
    case "arguments-not-json":
      return say(language, "the arguments are not valid JSON: {}", shorten(finding.text, 200));
    case "arguments-invalid":
      return say(language, "invalid arguments: {}", schemaErrors(finding.errors, language));
    case "invented-parameter":
      return say(language, "no parameter named {}. Parameters: {}", shorten(finding.names.join(", "), 200), known);
    case "schema-violation":
      return schemaErrors(finding.errors, language);
    default: {
      const phrase = OF_REPLY[finding.code];
      // No model is ever told of the others.
      return phrase ? say(language, phrase) : finding.code;
    }
  }
}

export const faultsText = (findings: readonly Finding[], language?: ModelLanguage): string =>
  findings.map((finding) => fault(finding, language)).join("; ");

export const repairRequest = (findings: readonly Finding[], wantsJson: boolean, language?: ModelLanguage): string =>
  [
    say(language, "Your reply was not accepted:"),
    ...findings.map((finding) => `- ${fault(finding, language)}`),
    say(language, wantsJson ? "Reply again with the corrected JSON and nothing else." : "Reply again."),
  ].join("\n");
