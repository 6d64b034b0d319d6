import * as z from "zod/mini";
import type { Kind } from "../base/problem";
import { Field } from "./field";

// Compiling a schema needs `eval`, which the page's policy forbids.
z.config({ jitless: true });

const KINDS: Record<string, Kind> = { string: "text", boolean: "boolean", array: "list", object: "map" };

/** Reads a file that Établi wrote, or says where it is not of that shape. */
export function readShaped<T>(root: Field, shape: z.ZodMiniType<T>, newestVersion: number): T {
  const version = root.at("version").number("positive");
  if (version > newestVersion) root.at("version").fail({ code: "newer-version", version });
  const { data, error } = z.safeParse(shape, root.value);
  if (!error) return data;
  const issue = error.issues[0]!;
  const field = issue.path.reduce((at, key) => (typeof key === "number" ? at.items()[key]! : at.at(String(key))), root);
  return field.mustBe(("expected" in issue && KINDS[issue.expected]) || "positive");
}
