import { parse as scanJson, type ParseError } from "jsonc-parser";
import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Alias,
  type Document,
} from "yaml";
import { isLongInteger, parseJson, plain, tooDeepAt, type Json, type JsonPath } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail, type Place, type Problem } from "../base/problem";
import { errorText, lineAt, shorten } from "../base/text";
import { locate } from "../schema/locate";
import { extensionOf } from "./files";

/** Parsed JSON or YAML that still knows where each value came from. */
export interface DataFile {
  value: Json;
  placeOf: (path: JsonPath) => Place;
}

export const isYaml = (file: string): boolean => ["yaml", "yml"].includes(extensionOf(file));

/** Where JSON that does not parse goes wrong. */
export function syntaxErrorOffset(text: string): number {
  const deep = tooDeepAt(text);
  if (deep !== -1) return deep;
  const errors: ParseError[] = [];
  scanJson(text, errors, { disallowComments: true });
  return errors[0]?.offset ?? 0;
}

/** `firstLine` is for JSON that is a part of its file. */
export function parseJsonFile(file: string, text: string, firstLine = 1): DataFile {
  const placeAt = (offset: number): Place => ({ file, line: firstLine - 1 + lineAt(text, offset) });
  const value = parseJson(text);
  if (value !== undefined) return { value, placeOf: (path) => placeAt(locate(text, path).start) };
  const offset = syntaxErrorOffset(text);
  if (tooDeepAt(text) !== -1) fail({ code: "too-deep", limit: LIMITS.jsonDepth, at: placeAt(offset) });
  const found = shorten(text.slice(offset).split("\n", 1)[0]?.trim() ?? "", 30);
  return fail({ code: "json-syntax", found, at: placeAt(Math.min(offset, text.trimEnd().length)) });
}

function yamlOffset(document: Document, path: JsonPath): number {
  let node: unknown = document.contents;
  let marker = node;
  for (const part of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(part))
      : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    marker = pair?.key ?? node ?? marker;
  }
  return (isNode(marker) && marker.range?.[0]) || 0;
}

/** An old Mac's line ends become line feeds, which keeps every offset. */
const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, "\n");

/** What copying from a chat or a web page brings along, and the parser only knows by its effects. */
const pastedFault = (text: string): string | undefined =>
  /^\s*```/.test(text) ? "CODE_FENCE" : /^[ -]*([\w-]+:)?\u00a0/m.test(text) ? "NO_BREAK_SPACE" : undefined;

const yamlDocument = (text: string) =>
  parseDocument(withLineFeeds(text), { prettyErrors: false, merge: true, logLevel: "error" });

/** In YAML, ` #` starts a comment. With a word right after it, it was more likely part of the text. */
export function cutAtHash(file: string, text: string, isYamlText = isYaml(file)): Problem[] {
  const cuts: Problem[] = [];
  if (!isYamlText || !/[ \t]#[^\s#]/.test(text)) return cuts;
  visit(yamlDocument(text), {
    Scalar(_, { type, value, range }) {
      const end = range?.[1] ?? 0;
      const cut = /^[ \t]*(#[^\s#].*)/.exec(text.slice(end, end + 200))?.[1];
      if (type !== "PLAIN" || cut === undefined || (typeof value !== "string" && value !== null)) return undefined;
      cuts.push({ code: "cut-at-hash", cut: shorten(cut.trim(), 80), at: { file, line: lineAt(text, end) } });
      return cuts.length < MOST_CUTS ? undefined : visit.BREAK;
    },
  });
  return cuts;
}

const MOST_CUTS = 5;

function keepLongIntegers(document: Document): void {
  visit(document, {
    Scalar(place, node) {
      const exact = typeof node.value === "number" && parseJson(node.source ?? "");
      if (isLongInteger(exact)) node.value = place === "key" ? node.source : exact;
    },
  });
}

/**
 * Puts its anchor's node in the place of each alias, and limits the text that this adds. The library would limit the
 * number of uses, however small they are, and search the whole document for each.
 */
function expandAliases(document: Document, refuse: (kind: string, alias: Alias) => never): void {
  const anchors = new Map<string, { node: unknown; size: number }>();
  let [size, added] = [0, 0];
  function expanded(node: unknown): unknown {
    if (isAlias(node)) {
      const anchor = anchors.get(node.source) ?? refuse("BAD_ALIAS", node);
      added += anchor.size;
      return added > LIMITS.fileBytes ? refuse("ALIAS_FLOOD", node) : anchor.node;
    }
    const before = size + added;
    size += NODE_SIZE + (isScalar(node) ? (node.source ?? "").length : 0);
    if (isPair(node)) [node.key, node.value] = [expanded(node.key), expanded(node.value)];
    if (isCollection(node)) node.items = node.items.map(expanded);
    if (isNode(node) && node.anchor) anchors.set(node.anchor, { node, size: size + added - before });
    return node;
  }
  expanded(document.contents);
}

/** About what a value takes in quotes and commas. */
const NODE_SIZE = 4;

/** The YAML library writes a BigInt as its digits. */
export const forYaml = (_key: unknown, value: unknown): unknown =>
  isLongInteger(value) ? BigInt(plain(value)) : value;

/** `prepare` may change the document before it becomes a value. @internal */
export function parseYamlFile(file: string, text: string, prepare?: (document: Document) => void): DataFile {
  const document = yamlDocument(text);
  const [error] = document.errors;
  if (error)
    fail({
      code: "yaml-syntax",
      detail: error.message,
      kind: pastedFault(text) ?? error.code,
      at: { file, line: lineAt(withLineFeeds(text), error.pos[0]) },
    });
  prepare?.(document);
  keepLongIntegers(document);
  expandAliases(document, (kind, { source, range }) =>
    fail({ code: "yaml-syntax", detail: `*${source}`, kind, at: { file, line: lineAt(text, range?.[0] ?? 0) } }),
  );
  let json: string;
  try {
    json = JSON.stringify(document.toJS() ?? null);
  } catch (cause) {
    // A `<<` whose alias is no map.
    return fail({
      code: "yaml-syntax",
      detail: errorText(cause).split("\n", 1).join(),
      kind: "BAD_ALIAS",
      at: { file, line: 1 },
    });
  }
  const value = parseJson(json);
  if (value === undefined) fail({ code: "too-deep", limit: LIMITS.jsonDepth, at: { file, line: 1 } });
  return { value, placeOf: (path) => ({ file, line: lineAt(text, yamlOffset(document, path)) }) };
}

export const parseDataFile = (file: string, text: string): DataFile =>
  isYaml(file) ? parseYamlFile(file, text) : parseJsonFile(file, text);
