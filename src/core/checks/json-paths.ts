// Paths into JSON as a lab writes them: `customer.name`, `items[0].qty`, and `items[].qty` for every item.
import { asList, asObject, fromPointer, isObject, own, valueAt, type Json, type JsonObject } from "../base/json";

export const memberPath = (path: string, key: string): string => (path === "" ? key : `${path}.${key}`);
export const anyItem = (path: string): string => path.replace(/\[\d+\]/g, "[]");

export const stepsOf = (path: string): string[] => path.split(/[.[\]]/).filter(Boolean);

/** A literal key wins over a path. */
export function valueAtPath(root: Json | undefined, path: string): Json | undefined {
  const literal = own(root, path);
  if (literal !== undefined || !/[.[]/.test(path)) return literal;
  return valueAt(root, stepsOf(path));
}

/** Every path in a value, its own included. */
export function pathsIn(value: Json, path: string): string[] {
  const inner = isObject(value)
    ? Object.entries(value).flatMap(([key, member]) => pathsIn(member, memberPath(path, key)))
    : asList(value).flatMap((item) => pathsIn(item, `${path}[]`));
  return [path, ...inner];
}

export function dereferenced(root: JsonObject, schema: Json | undefined): JsonObject {
  const reference = own(schema, "$ref");
  const target =
    typeof reference === "string" && reference.startsWith("#/") ? valueAt(root, fromPointer(reference)) : null;
  return { ...asObject(target), ...asObject(schema) };
}

/** Pydantic writes an optional enum as `anyOf` a reference and null. */
export function dereferencedWithOptions(root: JsonObject, written: Json | undefined): JsonObject {
  const schema = dereferenced(root, written);
  const options = asList(schema.anyOf ?? schema.oneOf).map((option) => dereferenced(root, option));
  return options.length > 0 ? { ...schema, anyOf: options } : schema;
}

/** A schema may refer to itself. */
const MOST_PATHS = 500;

/** The schema at each path that these schemas name, the shortest paths first. */
export function schemasByPath(roots: readonly JsonObject[]): Map<string, JsonObject> {
  const found = roots.map((root) => ({ root, path: "", schema: dereferencedWithOptions(root, root) }));
  for (const { root, path, schema } of found) {
    if (found.length > MOST_PATHS && path !== "") break;
    for (const part of [schema, ...asList(schema.anyOf), ...asList(schema.allOf)]) {
      const { properties, items } = dereferenced(root, part);
      for (const [key, member] of Object.entries(asObject(properties)))
        found.push({ root, path: memberPath(path, key), schema: dereferencedWithOptions(root, member) });
      if (isObject(items)) found.push({ root, path: `${path}[]`, schema: dereferencedWithOptions(root, items) });
    }
  }
  return new Map(found.slice(roots.length).map(({ path, schema }) => [path, schema]));
}
