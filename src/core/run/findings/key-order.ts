import { asList, isObject, own, type Json } from "../../base/json";

/**
 * Two required keys that a reply has in the opposite order to its schema's. An engine that enforces a schema writes
 * them in the schema's order, and "reason first" depends on it. Optional keys may come anywhere.
 */
export function swappedKeys(
  schema: Json | undefined,
  value: Json | undefined,
): { first: string; second: string } | null {
  if (Array.isArray(value)) return swappedKeys(own(schema, "items"), value[0]);
  const properties = own(schema, "properties");
  if (!isObject(value) || !isObject(properties)) return null;
  const required = asList(own(schema, "required"));
  const wanted = Object.keys(properties).filter((key) => required.includes(key) && Object.hasOwn(value, key));
  const written = Object.keys(value).filter((key) => wanted.includes(key));
  const at = wanted.findIndex((key, index) => key !== written[index]);
  if (at !== -1) return { first: wanted[at]!, second: written[at]! };
  return Object.keys(value).reduce<ReturnType<typeof swappedKeys>>(
    (found, key) => found ?? swappedKeys(own(properties, key), value[key]),
    null,
  );
}
