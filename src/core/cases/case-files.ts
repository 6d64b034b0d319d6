// The table of readers of cases, by extension. What their rows mean is the business of row-forms.ts.
import { LIMITS } from "../base/limits";
import { fail } from "../base/problem";
import { isYaml } from "../files/document";
import { extensionOf } from "../files/files";
import { parseJsonRows, parseTable, type CaseRows } from "./case-rows";
import { NO_OWN_NAMES, type OwnNames } from "./column-names";
import { parseHeadless } from "./headless-table";
import { inOwnForm } from "./row-forms";
import { parseYamlRows } from "./yaml-rows";

type Reader = (file: string, text: string, names: OwnNames) => CaseRows;

/** A course folder prefers the earlier ones. A workbook has become CSV by the time that it is text. */
const READERS = new Map<string, Reader>([
  ["jsonl", parseJsonRows],
  ["json", parseJsonRows],
  ["csv", parseTable],
  ["tsv", parseTable],
  ["xlsx", (...given) => ({ ...parseTable(...given), foreign: ["xlsx"] })],
  ["yaml", parseYamlRows],
  ["yml", parseYamlRows],
]);

export const CASES_EXTENSIONS = [...READERS.keys()];

function counted(table: CaseRows, file: string): CaseRows {
  const over = table.rows[LIMITS.cases];
  return over ? fail({ code: "too-many-cases", limit: LIMITS.cases, at: { file, line: over.line } }) : table;
}

/** As they are written. Any other extension is JSON, and so is a YAML file that holds JSON Lines. */
export function parseRows(file: string, text: string, names = NO_OWN_NAMES): CaseRows {
  const reader = isYaml(file) && /^\s*\{.*\}\s*\n\s*\{/.test(text) ? undefined : READERS.get(extensionOf(file));
  return counted((reader ?? parseJsonRows)(file, text, names), file);
}

export const parseCaseRows = (file: string, text: string, names = NO_OWN_NAMES): CaseRows =>
  counted(parseHeadless(file, text, names) ?? inOwnForm(parseRows(file, text, names), file, names), file);
