// The schemas that steps give a variant, drafted from what its cases expect.
import { asList, asObject, isObject, jsonText, own, plain, type Json, type JsonObject } from "../base/json";
import { groupsOf } from "../cases/copies";
import type { Case } from "../cases/task";
import { ANSWER } from "../checks/answer-check";
import { stepsOf } from "../checks/json-paths";
import { draftSchema } from "../drafts/draft-schema";
import type { Variant } from "../lab/variant";
import { resolvedRoot } from "../schema/root";
import { withSettings } from "./step";

export const propertiesOf = (schema: JsonObject | null): JsonObject => asObject(resolvedRoot(schema ?? {}).properties);

/** The property in which an answer is looked for: that of the column's name, the only one, or `answer`. */
export function answerProperty(schema: JsonObject | null, { answerField = ANSWER }: Case): string | undefined {
  const names = Object.keys(propertiesOf(schema));
  return names.length === 1 ? names[0] : [answerField, ANSWER].find((name) => names.includes(name));
}

/** A schema can be added or given more properties. A grammar and a schema cannot both hold a reply. */
export const takesProperties = ({ schema, grammar }: Variant): boolean =>
  grammar === null && (schema === null || isObject(schema.properties));

/** Held to its schema, with these as its properties. Those in `required` must be in every reply. */
export function heldTo(variant: Variant, properties: JsonObject, required: readonly string[]): Variant {
  const { schema: before } = variant;
  const wanted = [...new Set([...asList(before?.required), ...required])];
  const schema: JsonObject = before
    ? { ...before, properties, required: wanted }
    : { type: "object", properties, required: wanted, additionalProperties: false };
  return withSettings({ ...variant, schema, schemaText: `${jsonText(schema, 2)}\n` }, { constrain: true });
}

function withAt(root: Json | undefined, [step, ...rest]: readonly string[], value: Json): Json {
  if (step === undefined) return value;
  if (!/^\d+$/.test(step)) return { ...asObject(root), [step]: withAt(own(root, step), rest, value) };
  // Only the shape matters, so the items of a list make one.
  return [withAt(asList(root)[0], rest, value)];
}

/** Times, codes and a value that came only once all suggest others that have not come yet, which an enum would forbid. */
const areAllKnown = (texts: readonly Json[]): boolean =>
  !texts.some((text) => /\d/.test(plain(text))) &&
  10 * groupsOf(texts, jsonText).filter(({ length }) => length === 1).length <= texts.length / 2;

/** Whole numbers in the cases do not promise whole numbers to come. */
const withAnyNumber = (schema: JsonObject): JsonObject =>
  JSON.parse(JSON.stringify(schema), (key, part) =>
    key === "type" && !isObject(part) ? JSON.parse(JSON.stringify(part).replace("integer", "number")) : part,
  );

/** For each field that the cases expect. One that some case leaves blank may be null, or the model would invent it. */
export function expectedProperties(cases: readonly Case[]): JsonObject {
  const replies = cases
    .flatMap(({ expect: { fields } }) => (fields ? [Object.entries(fields)] : []))
    .map((fields) => asObject(fields.reduce<Json>((reply, [path, value]) => withAt(reply, stepsOf(path), value), {})));
  const names = [...new Set(replies.flatMap((reply) => Object.keys(reply)))];
  const schemaOf = (name: string) =>
    withAnyNumber(
      draftSchema(
        replies.map((reply) => own(reply, name) ?? null),
        areAllKnown,
      ),
    );
  return Object.fromEntries(names.map((name) => [name, schemaOf(name)]));
}
