import type { Message } from "../base/chat";
import { asList, asObject, asText, isObject, parseJson, type Json, type JsonObject } from "../base/json";
import type { SchemaError } from "../base/schema-error";
import { slug } from "../base/text";
import { jsonInText } from "../run/findings/json-in-text";
import { locateInValue, type Span } from "../schema/locate";
import { resolvedRoot } from "../schema/root";
import type { Validator } from "../schema/validator";

/** `"…"`, `"<reason>"`, `"high|normal"`, `"string"`: the shape of a reply, not a reply. */
const PLACEHOLDER =
  /^$|\.\.\.|…|[|<[{]|\b(or|ou|one of|parmi)\b|\S\s*\/\s*\S|^(string|number|integer|int|float|bool(ean)?|text|texte|nombre|[A-Z_]{3,}|x+|\?+)$|YYYY|AAAA/;
const COUNTER_EXAMPLE =
  /\b(bad|wrong|incorrect|invalid|never|avoid|instead of|not|don['’]t|mauvaise?|faux|invalide|jamais|évitez?|pas|au lieu)\b|[❌✗✘]/i;
const INPUT_LABEL = /\b(input|entrée|user|utilisateur|receive|reçois|recevez|given|result|résultat|returns|renvoie)\b/i;

function hasPlaceholder(value: Json): boolean {
  if (typeof value === "string") return PLACEHOLDER.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hasPlaceholder);
}

/** The label before the JSON: the start of its line or, if it stands alone, the line above. */
function labelBefore(text: string, start: number): string {
  const lines = text.slice(Math.max(0, start - 400), start).split("\n");
  const own = lines.pop() ?? "";
  // What precedes an arrow is the example's input, whose words say nothing about the reply.
  if (/(->|=>|→)[\s`]*$/.test(own)) return /^\W*[\p{L} ]{1,20}:|^\W+/u.exec(own)?.[0].replace(INPUT_LABEL, "") ?? "";
  if (/\p{L}|[❌✗✘]/u.test(own)) return own.replace(/"[^"]*"/g, "");
  const above = lines.findLast((line) => !/^\s*(```\w*)?\s*$/.test(line)) ?? "";
  return /:\s*$/.test(above) ? (above.split(/[.!?]\s/).at(-1) ?? "") : "";
}

/** The labels and headings of the block that the JSON stands in, and the words after it on its line. */
function surroundings(text: string, start: number, end: number): string {
  const above = text
    .slice(Math.max(0, start - 2000), start)
    .split("\n")
    .slice(0, -1);
  const label = above.findLast((line) => /^\s*#|:\W*$/.test(line)) ?? "";
  return `${label.split(/[.!?]\s/).at(-1)} ${text
    .slice(end, end + 200)
    .split(/[\n{]/, 1)
    .join()}`;
}

/** `"category": "the category"` describes a field. */
const namesItsField = ({ instancePath, actual }: SchemaError): boolean =>
  typeof actual === "string" &&
  (/^(the|your|an?|le|la|une?|votre) |^l['’]/i.test(actual) ||
    slug(actual).includes(slug(instancePath.split("/").at(-1) ?? "").slice(0, 5)));

/** Errors in the JSON of a prompt that is plainly an example of a reply. */
export async function brokenExamples(
  prompt: string,
  schema: JsonObject,
  validator: Validator,
): Promise<{ span: Span; error: SchemaError }[]> {
  const properties = Object.keys(asObject(resolvedRoot(schema).properties));
  const required = asList(resolvedRoot(schema).required).map(asText);
  const broken: { span: Span; error: SchemaError }[] = [];
  for (const { value, start, end } of jsonInText(prompt)) {
    if (!isObject(value)) continue;
    const keys = Object.keys(value);
    const label = labelBefore(prompt, start);
    const isReply =
      2 * keys.filter((key) => properties.includes(key)).length >= Math.max(1, keys.length) &&
      value.properties === undefined;
    const isInput = INPUT_LABEL.test(label) && !/\b(output|reply|answer|sortie|réponse|réponds)\b/i.test(label);
    if (!isReply || isInput || COUNTER_EXAMPLE.test(`${label} ${surroundings(prompt, start, end)}`)) continue;
    // With half of the required keys or fewer, it is a fragment that makes a point about those.
    const isFragment = 2 * required.filter((key) => keys.includes(key)).length <= required.length;
    const isTemplate = hasPlaceholder(value);
    for (const error of await validator.validate(schema, value)) {
      const isAboutKeys = error.keyword === "required" || error.keyword === "additionalProperties";
      const isExcused = isAboutKeys
        ? isFragment && error.keyword === "required"
        : error.actual === undefined
          ? isTemplate
          : hasPlaceholder(error.actual) || (error.keyword !== "maxLength" && namesItsField(error));
      if (isExcused) continue;
      const within = locateInValue(prompt.slice(start, end), error);
      broken.push({ span: { start: start + within.start, end: start + within.end }, error });
    }
  }
  return broken;
}

/** Errors in the JSON replies of a list of example messages. */
export async function brokenExampleMessages(
  messages: readonly Message[],
  schema: JsonObject,
  validator: Validator,
): Promise<{ message: number; error: SchemaError }[]> {
  const broken: { message: number; error: SchemaError }[] = [];
  for (const [message, { role, content }] of messages.entries()) {
    const value = role === "assistant" ? parseJson(content) : undefined;
    if (value !== undefined)
      broken.push(...(await validator.validate(schema, value)).map((error) => ({ message, error })));
  }
  return broken;
}
