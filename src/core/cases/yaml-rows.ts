import { isNode, isPair, isScalar, isSeq, visit, type Document } from "yaml";
import { lineCounter } from "../base/text";
import { parseYamlFile } from "../files/document";
import { Field } from "../files/field";
import type { CaseRows } from "./case-rows";
import { INPUT_NAMES, type OwnNames } from "./column-names";
import { rowsPath } from "./nested-rows";

/** 007, the 16 digits of a card and a question of 1.50 are texts, though YAML would make numbers of them. A blank is an empty cell. */
function asTyped(document: Document): void {
  visit(document, {
    Pair(_, { key, value }, path) {
      if (!isScalar(value)) return undefined;
      if (value.value === null && value.source === "") return visit.REMOVE;
      const keys = [...path.filter(isPair).map((pair) => String(pair.key)), String(key)];
      if (typeof value.value === "number" && (keys.includes("vars") || INPUT_NAMES.includes(String(key))))
        value.value = value.source;
      return undefined;
    },
    Scalar(_, node) {
      const isCard = /^\d{16}$/.test(node.source ?? "") && Number.isSafeInteger(node.value);
      if (typeof node.value === "number" && (isCard || /^[+0]\w/.test(node.source ?? ""))) node.value = node.source;
    },
  });
}

/** A list of cases, alone or under a key. `tests` and `cases` win over any other. */
export function parseYamlRows(file: string, text: string, names: OwnNames): CaseRows {
  let parsed: Document | undefined;
  const root = new Field(parseYamlFile(file, text, (document) => asTyped((parsed = document))));
  const key = ["tests", "cases"].find((each) => root.at(each).value !== undefined);
  const path = key === undefined ? (rowsPath(root.value, file, names) ?? []) : [key];
  const [list, nodes] = [path.reduce((field, each) => field.at(each), root), parsed?.getIn(path)];
  const offsets = isSeq(nodes) ? nodes.items.map((item) => (isNode(item) && item.range?.[0]) || 0) : [];
  const lineAt = lineCounter(text);
  const rows = (list.isSet ? list.items() : []).map((item, index) => ({
    line: lineAt(offsets[index] ?? 0),
    values: item.object(),
  }));
  return { format: "lines", rows, foreign: ["yaml"] };
}
