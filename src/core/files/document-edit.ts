import { applyEdits, modify } from "jsonc-parser";
import { isNode, isScalar, isSeq, parseDocument, visit, type Alias } from "yaml";
import { jsonText, parseJson, sameJson, unwrapLongIntegers, valueAt, type Json, type JsonPath } from "../base/json";
import { attempt } from "../base/problem";
import { forYaml, isYaml, parseJsonFile, parseYamlFile } from "./document";
import { spliceYaml } from "./yaml-splice";

/** An edit of an anchored value, or through an alias, is meant for that one place. */
function withoutAliases(text: string): string {
  const document = parseDocument(text, { intAsBigInt: true });
  const copies: [Alias, unknown][] = [];
  visit(document, { Alias: (_, alias) => void copies.push([alias, alias.toJS(document, { maxAliasCount: -1 })]) });
  visit(document, {
    Alias: (_, alias) =>
      document.createNode(copies.find(([each]) => each === alias)?.[1], { aliasDuplicateObjects: false }),
  });
  return document.toString({ lineWidth: 0 });
}

function editYaml(text: string, path: JsonPath, value: Json | undefined, quoted: boolean): string {
  const document = parseDocument(text, { intAsBigInt: true });
  if (value === undefined) document.deleteIn(path);
  else {
    const old = document.getIn(path, true);
    const node = document.createNode(value, forYaml, { aliasDuplicateObjects: false });
    if (isNode(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
    if (quoted && isScalar(node)) node.type = "QUOTE_DOUBLE";
    const parent = document.getIn(path.slice(0, -1), true);
    if (isSeq(parent) && parent.items.length === 0) parent.flow = false;
    document.setIn(path, node);
  }
  return document.toString({
    lineWidth: 0,
    ...(quoted && { doubleQuotedAsJSON: true, defaultStringType: "QUOTE_DOUBLE" }),
  });
}

export const modified = (text: string, path: JsonPath, value: Json | undefined, options = {}): string =>
  unwrapLongIntegers(applyEdits(text, modify(text, [...path], value, options)));

function editJson(text: string, path: JsonPath, value: Json | undefined): string {
  const indent = /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  // A plain value takes the old one's place, and the rest of its line is not laid out again.
  const isInPlace = value !== undefined && typeof value !== "object" && valueAt(parseJson(text), path) !== undefined;
  const edited = modified(text, path, value, isInPlace ? {} : { formattingOptions });
  if (parseJson(edited) !== undefined) return edited;
  // The library leaves a stray character when it removes a last item that touches its bracket.
  const spaced = `${jsonText(parseJsonFile("", text).value, indent)}\n`.replaceAll(
    "\n",
    text.includes("\r\n") ? "\r\n" : "\n",
  );
  return modified(spaced, path, value, { formattingOptions });
}

const comments = (yaml: string): number => yaml.split("#").length;

/** Sets one value in a JSON or YAML file, or removes it with `undefined`. Comments, layout and line ends stay. */
export function withValue(file: string, text: string, path: JsonPath, value: Json | undefined): string {
  if (!isYaml(file)) return editJson(text, path, value);
  const meaningOf = (yaml: string | undefined) =>
    yaml === undefined ? undefined : attempt(() => parseYamlFile(file, yaml)).value?.value;
  const direct = attempt(() => editYaml(text, path, value, false)).value;
  const source = meaningOf(direct) === undefined ? withoutAliases(text) : text;
  const plain = source === text && direct !== undefined ? direct : editYaml(source, path, value, false);
  // YAML's block styles cannot hold every text, such as some that are only white space.
  const survives = value === undefined || sameJson(valueAt(meaningOf(plain), path), value);
  const printed = survives ? plain : editYaml(source, path, value, true);
  const meaning = JSON.stringify(meaningOf(printed));
  for (const byKey of [true, false]) {
    const spliced = attempt(() => spliceYaml(text, path, value, byKey)).value;
    if (
      spliced !== undefined &&
      comments(spliced) >= comments(printed) &&
      JSON.stringify(meaningOf(spliced)) === meaning
    )
      return spliced;
  }
  return text.includes("\r\n") ? printed.replaceAll("\n", "\r\n") : printed;
}
