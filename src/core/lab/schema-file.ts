// A reply schema as its file has it, and what is doubtful in a schema.
import { asObject } from "../base/json";
import type { Problem } from "../base/problem";
import { parseJsonFile, type DataFile } from "../files/document";
import { Field } from "../files/field";
import { unjudgedKeywords } from "../schema/unjudged";
import { checksNothing } from "../schema/vacuous";
import { innerPath } from "../schema/wrapped";

export function readSchemaFile(file: string, text: string): { schema: DataFile; warnings: Problem[] } {
  const root = new Field(parseJsonFile(file, text));
  const path = innerPath(root.value);
  const inner = path.reduce((field, key) => field.at(String(key)), root);
  const warnings: Problem[] =
    path.length > 0 ? [{ code: "recognised", format: "wrapped-schema", at: inner.place }] : [];
  if (checksNothing(inner.object("schema"))) warnings.push({ code: "accepts-everything", at: inner.place });
  return { schema: inner.asFile, warnings };
}

export const unjudgedIn = ({ value, placeOf }: DataFile): Problem[] =>
  unjudgedKeywords(asObject(value)).map((path) => ({
    code: "unjudged-keyword",
    keyword: String(path.at(-1)),
    at: placeOf(path),
  }));
