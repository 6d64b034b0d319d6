// Changes one value in YAML text and leaves every other byte, where printing the document would restyle all of it.
import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type Node,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { asList, isObject, jsonText, own, parseJson, type Json, type JsonObject, type JsonPath } from "../base/json";
import { forYaml } from "./document";

type Span = readonly [start: number, end: number];

const OPTIONS = { lineWidth: 0, aliasDuplicateObjects: false };

const spliced = (text: string, [start, end]: Span, insert: string) => text.slice(0, start) + insert + text.slice(end);
const lineStart = (text: string, offset: number) => text.slice(0, offset).lastIndexOf("\n") + 1;
const lineEnd = (text: string, offset: number) => offset + text.slice(offset).search(/\r?\n|$/);

function inFlow(value: Json): string {
  const written = stringify([value], forYaml, { ...OPTIONS, collectionStyle: "flow" }).trim();
  return written.includes("\n") ? jsonText(value) : written.slice(1, -1).trim();
}

/** A block collection's range takes in the line break and the comments after it, which are not its own. */
function endOf(text: string, node: unknown): number {
  if (isCollection(node) && !node.flow) return entriesOf(text, node).at(-1)![1];
  const [start, end] = isNode(node) ? node.range! : [0, 0];
  return start + text.slice(start, end).replace(/(\r?\n)+$/, "").length;
}

/** Where each pair or item is, from its key or its dash. */
function entriesOf(text: string, collection: YAMLMap | YAMLSeq): Span[] {
  const startOf = (node: unknown) => (isNode(node) ? node.range![0] : 0);
  if (isMap(collection))
    return collection.items.map(({ key, value }) => [startOf(key), Math.max(endOf(text, key), endOf(text, value))]);
  return collection.items.map((item) => [
    collection.flow ? startOf(item) : text.lastIndexOf("-", startOf(item) - 1),
    endOf(text, item),
  ]);
}

function spliceFlow(text: string, parent: Node, entries: Span[], index: number, entry: string | null): string {
  const [previous, old, next] = [entries[index - 1], entries[index], entries[index + 1]];
  const inside: Span = [parent.range![0] + 1, parent.range![1] - 1];
  if (entry === null) return spliced(text, next ? [old![0], next[0]] : previous ? [previous[1], old![1]] : inside, "");
  if (old) return spliced(text, old, entry);
  return previous ? spliced(text, [previous[1], previous[1]], `, ${entry}`) : spliced(text, inside, ` ${entry} `);
}

function spliceBlock(text: string, entries: Span[], index: number, entry: string | null, oldValue: unknown): string {
  const [start, end] = entries[index] ?? entries.at(-1)!;
  const last = lineEnd(text, end);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = " ".repeat(start - lineStart(text, start));
  if (entry === null) {
    // The first key of a list's item shares its line with the dash.
    if (text.slice(start - indent.length, start) !== indent)
      return spliced(text, [start, entries[index + 1]?.[0] ?? end], "");
    return spliced(text, [start - indent.length, last + eol.length], "");
  }
  const [first = "", ...rest] = entry.replace(/\n$/, "").split("\n");
  const below = rest.map((line) => eol + (line && indent + line)).join("");
  if (!entries[index]) return spliced(text, [last, last], eol + indent + first + below);
  const isBlockText = isScalar(oldValue) && oldValue.type?.startsWith("BLOCK") && oldValue.comment;
  return spliced(text, [start, last], first + (isBlockText ? ` #${oldValue.comment}` : text.slice(end, last)) + below);
}

/** Key by key, so that the comments inside the map stay. */
function spliceMap(text: string, path: JsonPath, old: JsonObject, value: JsonObject): string {
  return Object.keys({ ...value, ...old })
    .filter((key) => JSON.stringify(own(old, key)) !== JSON.stringify(own(value, key)))
    .reduce((next, key) => spliceYaml(next, [...path, key], own(value, key), true), text);
}

function spliceList(text: string, path: JsonPath, old: Json[], value: Json[]): string {
  const changed = value.reduce<string>(
    (next, item, index) =>
      JSON.stringify(item) === JSON.stringify(old[index]) ? next : spliceYaml(next, [...path, index], item, true),
    text,
  );
  return old
    .slice(value.length)
    .reduce<string>((next) => spliceYaml(next, [...path, value.length], undefined), changed);
}

/** A first try, which the caller must check: anchors and rarer styles are not handled. */
export function spliceYaml(text: string, path: JsonPath, value: Json | undefined, byKey = false): string {
  const document = parseDocument(text);
  const [above, key] = [path.slice(0, -1), path.at(-1)!];
  const [parent, old] = [document.getIn(above, true), document.getIn(path, true)];
  if (!isCollection(parent))
    return value === undefined || above.length === 0 ? text : spliceYaml(text, above, { [key]: value });
  if (byKey && isMap(old) && isObject(value)) return spliceMap(text, path, old.toJSON(), value);
  if (byKey && isSeq(old) && Array.isArray(value) && old.items.length > 0)
    return spliceList(text, path, asList(parseJson(JSON.stringify(old))), value);
  const entries = entriesOf(text, parent);
  const found = isMap(parent)
    ? parent.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key)
    : Number(key);
  const index = found === -1 ? entries.length : found;
  if (value === undefined && !entries[index]) return text;
  if (parent.flow) {
    // An empty list is about to get its first block, which the printer lays out.
    if (entries.length === 0 && !isMap(parent) && above.length === 0) return text;
    const entry = value === undefined ? null : (isMap(parent) ? `${inFlow(key)}: ` : "") + inFlow(value);
    return spliceFlow(text, parent, entries, index, entry);
  }
  const sibling = isMap(parent) ? old : (old ?? parent.items.at(-1));
  const head = isMap(parent) ? `${inFlow(key)}:` : "-";
  const entry =
    value === undefined
      ? null
      : isCollection(sibling) && sibling.flow && typeof value === "object"
        ? `${head} ${inFlow(value)}`
        : stringify(isMap(parent) ? { [key]: value } : [value], forYaml, OPTIONS);
  return spliceBlock(text, entries, index, entry, old);
}
