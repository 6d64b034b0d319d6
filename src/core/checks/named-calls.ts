// Whether the tools, parameters and values that checks name can be. Otherwise the score would not depend on the model.
import { asObject, fromPointer, isObject, jsonText, sameJson, type Json, type JsonObject } from "../base/json";
import { isNumeric } from "../base/numbers";
import type { Problem } from "../base/problem";
import { closest, shorten } from "../base/text";
import type { Validator } from "../schema/validator";
import { ruleAt, type Rules } from "./compare";
import type { NamedCall } from "./definition";
import { memberPath } from "./json-paths";
import { allows, formsOf, formsUnder, stepsIn, type Form } from "./parameters";

/** `aliases` are the names that it may be taken to have. */
export type KnownTool = { name: string; aliases: string[]; parameters: JsonObject };

/** A value that is yet to be validated, and what to say if `schema` forbids it. */
export type Doubt = { schema: string; value: Json; problem: Problem };

/** Where a path has led in the schema of each tool. */
type Reached = { root: JsonObject; forms: Form[] }[];

const OF_KIND = /^(type|nullable)$/;
const OF_VALUE = /^(type|nullable|enum|const|pattern|multipleOf|(min|max)Length|(m|exclusiveM)(in|ax)imum)$/;

const [A_LIST, AN_OBJECT]: [Json, Json] = [[], {}];

function nearest(name: string, known: readonly string[]): string[] {
  const bare = (text: string) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const alike = known.filter((other) => bare(other) === bare(name) || other.endsWith(`_${name}`));
  return alike.length > 0 ? alike : [closest(name, known) ?? []].flat();
}

/** Of a list, an object, or a value that a rule compares loosely, only the kind is sure. */
function doubtOn(value: Json, reached: Reached, field: string, isLoose: boolean): Doubt {
  const isExact = !isLoose && !isObject(value) && !Array.isArray(value);
  const rulesOf = (form: Form) => Object.entries(form).filter(([key]) => (isExact ? OF_VALUE : OF_KIND).test(key));
  const anyOf = reached.flatMap(({ forms }) => forms.map((form) => Object.fromEntries(rulesOf(form))));
  return {
    schema: JSON.stringify({ items: { anyOf } }),
    value: isExact ? value : Array.isArray(value) ? A_LIST : isObject(value) ? AN_OBJECT : isNumeric(value) ? 0 : "",
    problem: { code: "expected-forbidden", field, value: shorten(jsonText(value), 80) },
  };
}

/** The faults of one call, against every version of its tool. */
export function faultsOf(call: NamedCall, all: readonly KnownTool[], rules: Rules): (Problem | Doubt)[] {
  const { tool, args = {}, absent = [], fails } = call;
  const tools = all.filter(({ name }) => name === (tool ?? name));
  if (tool !== undefined && tools.length === 0) {
    const known = [...new Set(all.map(({ name }) => name))];
    const meant = new Set(all.flatMap(({ name, aliases }) => (aliases.includes(tool) ? name : [])));
    return [{ code: "no-such-tool", name: tool, near: meant.size > 0 ? [...meant] : nearest(tool, known), known }];
  }

  function follow(from: Reached, [step, ...steps]: string[], path: string, value?: Json): (Problem | Doubt)[] {
    if (step === undefined) return value === undefined ? [] : inspect(from, path, value);
    const reached = from.map(({ root, forms }) => ({ root, forms: formsUnder(root, forms, step) }));
    if (reached.some(({ forms }) => forms.length > 0)) return follow(reached, steps, path, value);
    const known = [
      ...new Set(from.flatMap(({ forms }) => forms.flatMap((form) => Object.keys(asObject(form.properties))))),
    ];
    return [{ code: "no-such-parameter", tool, name: path, near: nearest(step, known), known }];
  }

  function inspect(reached: Reached, path: string, value: Json): (Problem | Doubt)[] {
    // A default need not satisfy its own schema.
    if (reached.some(({ forms }) => forms.some((form) => sameJson(form.default, value)))) return [];
    const { tolerance, text } = ruleAt(rules, path);
    const isLoose = isNumeric(value) ? Boolean(tolerance) : typeof value === "string" && text === "loose";
    const inner = Array.isArray(value)
      ? value.flatMap((item, index) => follow(reached, [String(index)], `${path}[${index}]`, item))
      : Object.entries(asObject(value)).flatMap(([key, member]) =>
          follow(reached, [key], memberPath(path, key), member),
        );
    const hasParts = reached.some(({ forms }) =>
      forms.some((form) => allows(form, isObject(value) ? "object" : "array")),
    );
    return [fails ? [] : doubtOn(value, reached, memberPath(tool ?? "", path), isLoose), hasParts ? inner : []].flat();
  }

  const roots = tools.map(({ parameters: root }) => ({ root, forms: formsOf(root, root) }));
  const stepsTo = (path: string) =>
    roots.some(({ root }) => stepsIn(root, path)[0] === path) ? [path] : stepsIn({}, path);
  return [
    ...Object.entries(args).flatMap(([path, value]) => follow(roots, stepsTo(path), path, value)),
    ...absent.flatMap((path) => follow(roots, stepsTo(path), path)),
  ];
}

const VALUES_AT_ONCE = 1000;

/** Those whose value is forbidden. Each distinct value is validated once, in a list with others. */
export async function forbiddenAmong(doubts: readonly Doubt[], validator: Validator): Promise<Set<Doubt>> {
  const forbidden = new Set<Doubt>();
  for (const schema of new Set(doubts.map((doubt) => doubt.schema))) {
    const own = doubts.filter((doubt) => doubt.schema === schema);
    const [left, refused] = [[...new Set(own.map(({ value }) => value))], new Set<Json | undefined>()];
    while (left.length > 0) {
      const values = left.slice(0, VALUES_AT_ONCE);
      // A schema that cannot be used is its variant's fault, and is reported there.
      const errors = await validator.validate(JSON.parse(schema), values).catch(() => []);
      const places = errors.map(({ instancePath }) => Number(fromPointer(instancePath)[0]));
      for (const place of places) refused.add(values[place]);
      // The validator gives only its first errors.
      left.splice(0, (places.at(-1) ?? values.length - 1) + 1);
    }
    for (const doubt of own) if (refused.has(doubt.value)) forbidden.add(doubt);
  }
  return forbidden;
}
