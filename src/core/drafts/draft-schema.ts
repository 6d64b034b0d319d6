import { asNumber, isObject, own, type Json, type JsonObject } from "../base/json";

const MOST_CHOICES = 10;
const LONGEST_CHOICE = 40;

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(asNumber(value)) ? "integer" : typeof value;
}

type IsClosed = (texts: readonly Json[]) => boolean;

/** Short texts of which a quarter or more are repeats. One chance duplicate among free texts makes no enum. */
function choicesOf(values: readonly Json[], isClosed: IsClosed): Json[] | null {
  const texts = values.filter((value) => value !== null);
  if (texts.length === 0 || !texts.every((value) => typeof value === "string" && value.length <= LONGEST_CHOICE))
    return null;
  const distinct = new Set(texts).size;
  return distinct <= MOST_CHOICES && 4 * distinct <= 3 * texts.length && isClosed(texts) ? [...new Set(values)] : null;
}

function objectSchema(objects: readonly JsonObject[], isClosed: IsClosed): JsonObject {
  const keys = [...new Set(objects.flatMap((object) => Object.keys(object)))];
  const valuesOf = (key: string) => objects.map((object) => own(object, key)).filter((value) => value !== undefined);
  return {
    properties: Object.fromEntries(keys.map((key) => [key, draftSchema(valuesOf(key), isClosed)])),
    required: keys.filter((key) => valuesOf(key).length === objects.length),
    additionalProperties: false,
  };
}

/** The tightest plain schema that all the examples satisfy. Texts that repeat become an enum only if `isClosed` agrees. */
export function draftSchema(examples: readonly Json[], isClosed: IsClosed = () => true): JsonObject {
  const choices = choicesOf(examples, isClosed);
  if (choices) return { enum: choices };
  const found = new Set(examples.map(typeOf));
  const types = [...found].filter((type) => type !== "integer" || !found.has("number"));
  const objects = examples.filter(isObject);
  const items = examples.flatMap((example) => (Array.isArray(example) ? example : []));
  return {
    ...(types.length > 0 && { type: types.length === 1 ? types[0]! : types }),
    ...(objects.length > 0 && objectSchema(objects, isClosed)),
    ...(items.length > 0 && { items: draftSchema(items, isClosed) }),
  };
}
