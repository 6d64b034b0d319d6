// What a tool's schema says of an argument, at any depth: whether it exists, and what its default is.
import {
  asList,
  asObject,
  asText,
  fromPointer,
  isObject,
  own,
  sameJson,
  valueAt,
  type Json,
  type JsonObject,
} from "../base/json";
import { memo } from "../base/memo";
import { stepsOf } from "./json-paths";

/** One of the options of a schema, with what its `$ref` and `allOf` bring merged in. */
export type Form = JsonObject;

/** Stands for whatever cannot be followed, so that nothing is claimed of it. */
const ANYTHING: Form[] = [{ additionalProperties: true }];
const MOST_FORMS = 100;
const ADDS_MEMBERS = ["additionalProperties", "unevaluatedProperties", "patternProperties", "if", "dependentSchemas"];

const knownForms = memo((_root: JsonObject) => new Map<JsonObject, Form[]>());

const merged = (inner: Form, outer: Form): Form => ({
  ...inner,
  ...outer,
  ...(inner.properties &&
    outer.properties && { properties: { ...asObject(inner.properties), ...asObject(outer.properties) } }),
});

export function formsOf(root: JsonObject, schema: Json | undefined): Form[] {
  if (!isObject(schema)) return schema === false ? [] : ANYTHING;
  const known = knownForms(root);
  if (known.has(schema)) return known.get(schema)!;
  // A schema may refer to itself.
  known.set(schema, ANYTHING);
  const { $ref, allOf, anyOf, oneOf, ...rest } = schema;
  const target = /^#(\/|$)/.test(asText($ref)) && valueAt(root, fromPointer(asText($ref)));
  const parts = [...($ref ? [target || true] : []), ...asList(allOf)].map((part) => [part]);
  let forms = [rest];
  for (const options of [...parts, ...[anyOf, oneOf].filter((list) => Array.isArray(list))]) {
    const inner = options.flatMap((option) => formsOf(root, option));
    forms = forms.flatMap((outer) => inner.map((form) => merged(form, outer)));
    if (forms.length > MOST_FORMS) return ANYTHING;
  }
  known.set(schema, forms);
  return forms;
}

export const allows = ({ type }: Form, kind: string): boolean => type === undefined || [type].flat().includes(kind);

/** The schema of a member or an item, and false if there can be none. An object that lists its members has no others. */
function schemaUnder(form: Form, step: string): Json {
  const { properties, items = true, prefixItems = items, additionalProperties = true, patternProperties } = form;
  const listed = own(properties, step);
  if (listed !== undefined) return listed;
  if (/^\d+$/.test(step) && allows(form, "array"))
    return Array.isArray(prefixItems) ? (prefixItems[Number(step)] ?? true) : items;
  const isOpen = allows(form, "object") && (!properties || ADDS_MEMBERS.some((keyword) => form[keyword]));
  return isOpen && (patternProperties ? true : additionalProperties);
}

export const formsUnder = (root: JsonObject, forms: readonly Form[], step: string): Form[] =>
  forms.flatMap((form) => formsOf(root, schemaUnder(form, step)));

/** A literal name wins over a path. */
export const stepsIn = (root: JsonObject, path: string): string[] =>
  formsOf(root, root).some(({ properties }) => own(properties, path)) ? [path] : stepsOf(path);

/** Options are told apart by their required members, and by those that have one value. */
const fits = (form: Form, value: JsonObject): boolean =>
  allows(form, "object") &&
  asList(form.required).every((key) => own(value, asText(key)) !== undefined) &&
  Object.entries(value).every(([key, member]) => sameJson(own(own(form.properties, key), "const") ?? member, member));

/** A default counts where all the options that fit agree on it. `within` are those being filled, as one may hold itself. */
function filled(root: JsonObject, forms: readonly Form[], value: Json, within: readonly Json[] = []): Json {
  if (Array.isArray(value))
    return value.map((item, index) => filled(root, formsUnder(root, forms, String(index)), item, within));
  if (!isObject(value)) return value;
  const fitting = forms.filter((form) => fits(form, value));
  const members = Object.keys({ ...value, ...asObject(fitting[0]?.properties) }).flatMap((key) => {
    const [inner, written] = [formsUnder(root, fitting, key), own(value, key)];
    if (written !== undefined) return [[key, filled(root, inner, written, within)]];
    const [usual, ...others] = fitting.map(
      (form) => formsUnder(root, [form], key).find((each) => "default" in each)?.default,
    );
    if (usual === undefined || within.includes(usual) || others.some((other) => !sameJson(other, usual))) return [];
    return [[key, filled(root, inner, usual, [...within, usual])]];
  });
  return Object.fromEntries(members);
}

/** A case's `args`, each with the defaults of the members that it leaves out. */
export function expectedWithDefaults(args: JsonObject, root: JsonObject = {}): JsonObject {
  const formsAt = (path: string) =>
    stepsIn(root, path).reduce((forms, step) => formsUnder(root, forms, step), formsOf(root, root));
  return Object.fromEntries(Object.entries(args).map(([path, value]) => [path, filled(root, formsAt(path), value)]));
}

/** A call's arguments, with the defaults of those that `paths` are about. The others stay as the model wrote them. */
export function madeWithDefaults(args: Json, paths: readonly string[], root: JsonObject = {}): Json {
  if (!isObject(args)) return args;
  const names = paths.map((path) => stepsIn(root, path)[0]);
  const all = Object.entries(asObject(filled(root, formsOf(root, root), args)));
  return { ...args, ...Object.fromEntries(all.filter(([name]) => names.includes(name))) };
}
