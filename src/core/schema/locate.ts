import { parseTree, type Node } from "jsonc-parser";
import { asText, fromPointer, type JsonPath } from "../base/json";
import type { SchemaError } from "../base/schema-error";
import { inFile } from "./wrapped";

export interface Span {
  start: number;
  end: number;
}

const spanOf = (node: Node): Span => ({ start: node.offset, end: node.offset + node.length });

/** The node at `path`, or the deepest one on the way to it. */
function nodeAt(text: string, path: JsonPath): Node | undefined {
  let node = parseTree(text);
  for (const part of path) {
    const next =
      node?.type === "array"
        ? node.children?.[Number(part)]
        : // Of two equal keys, JSON.parse keeps the last.
          node?.children?.findLast((property) => property.children?.[0]?.value === String(part))?.children?.[1];
    if (!next) break;
    node = next;
  }
  return node;
}

/** Where a member stands in JSON text, with its key. */
export function locate(text: string, path: JsonPath): Span {
  const node = nodeAt(text, path);
  if (!node) return { start: 0, end: 0 };
  return spanOf(node.parent?.type === "property" ? node.parent : node);
}

/** The part of a reply that an error is about. What is missing is marked on the bracket that closes without it. */
export function locateInValue(text: string, error: SchemaError): Span {
  const path = fromPointer(error.instancePath);
  const extra = asText(error.params.additionalProperty ?? error.params.unevaluatedProperty);
  if (extra) return locate(text, [...path, extra]);
  const node = nodeAt(text, path);
  if (!node) return { start: 0, end: text.length };
  const span = spanOf(node);
  return error.params.missingProperty === undefined ? span : { start: span.end - 1, end: span.end };
}

/** In the text of a schema file, which may have a wrapper around the schema. */
export const locateKeyword = (text: string, path: JsonPath): Span => locate(text, inFile(text, path));

export const locateInSchema = (text: string, error: SchemaError): Span =>
  locateKeyword(text, fromPointer(error.schemaPath));
