import { applyEdits, modify } from "jsonc-parser";
import { isNode, isScalar, isSeq, parseDocument } from "yaml";
import { sameJson, valueAt, type Json, type JsonPath } from "../json";
import { attempt } from "../problem";
import { isYaml, parseYamlFile } from "./document";

function editYaml(text: string, path: JsonPath, value: Json | undefined, quoted: boolean): string {
  const document = parseDocument(text);
  if (value === undefined) document.deleteIn(path);
  else {
    const old = document.getIn(path, true);
    const node = document.createNode(value, { aliasDuplicateObjects: false });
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

/** Sets one value in a JSON or YAML file, or removes it with `undefined`. Comments and the other values stay. */
export function withValue(file: string, text: string, path: JsonPath, value: Json | undefined): string {
  if (!isYaml(file))
    return applyEdits(text, modify(text, [...path], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  const edited = editYaml(text, path, value, false);
  // YAML's block styles cannot hold every text, such as some that are only white space.
  const survives =
    value === undefined || sameJson(valueAt(attempt(() => parseYamlFile(file, edited)).value?.value, path), value);
  return survives ? edited : editYaml(text, path, value, true);
}
