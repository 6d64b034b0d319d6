import { asList, asObject, asText, fromPointer, isObject, valueAt, type JsonObject } from "../base/json";

/**
 * A schema with what its root `$ref` and `allOf` hold brought to the top, as Pydantic needs for a model that refers to
 * itself. It is for reading properties: what is sent and validated is the schema as written.
 */
export function resolvedRoot(root: JsonObject): JsonObject {
  const parts = new Set([root]);
  for (const { $ref, allOf } of parts) {
    const target =
      $ref === undefined ? [] : [asText($ref).startsWith("#/") && valueAt(root, fromPointer(asText($ref)))];
    if (!target.every(isObject)) return root;
    for (const part of [...target, ...asList(allOf)]) parts.add(asObject(part));
  }
  if (parts.size === 1) return root;
  const {
    $ref: _followed,
    allOf: _joined,
    ...merged
  } = [...parts].reduce((outer, inner) => ({
    ...inner,
    ...outer,
    ...(inner.properties && { properties: { ...asObject(inner.properties), ...asObject(outer.properties) } }),
    required: [...asList(inner.required), ...asList(outer.required)],
  }));
  return merged;
}
