// Beside the table of cases, a case is a row and a check has a name in words. The command, the Files editor and the
// reports that programs read keep files, lines and keys.
import type { Problem, ProblemCode } from "../core/base/problem";
import { CHECKS, partsOf } from "../core/checks/expect";
import type { LabView } from "../core/lab/read-lab";
import type { Words } from "./languages";

/** They are placed at the first row where the file has no header, and are about every row. */
export const OF_COLUMNS: readonly ProblemCode[] = [
  "no-input",
  "several-inputs",
  "unused-column",
  "record-column",
  "unknown-field",
  "answer-not-alone",
];

const RECOMMEND_A_CHECK: readonly ProblemCode[] = ["inside-word", "long-answers"];

function englishCheckName(key: string): string {
  const { turn, kind, part } = partsOf(key);
  const own = CHECKS.get(kind)?.englishName ?? kind;
  const name = kind === "fields" ? (part ?? own) : [own, part].filter(Boolean).join(" ");
  return turn > 1 ? `${name} (turn ${turn})` : name;
}

/** A misspelt key is mended by its spelling, so that stays. */
function withCheckLabels(text: string, problem: Problem, t: Words): string {
  if (problem.code === "unknown-key") return text;
  const isOfCheck = RECOMMEND_A_CHECK.includes(problem.code) || ("key" in problem && problem.at !== undefined);
  return text.replace(/`(check\.|expect\.)?(\w+)(?:\[\d+\])?`/g, (written, prefix: string | undefined, key: string) =>
    CHECKS.has(key) && (prefix || isOfCheck) ? t.cases.quoted(t.checkLabel(key)) : written,
  );
}

/** A file that cannot be read as rows is mended under Files, by its lines. */
export function problemOnScreen(problem: Problem, { manifest, cases: { table } }: LabView, t: Words): string {
  const { at, code } = problem;
  if (!at) return withCheckLabels(t.problem(problem), problem, t);
  if (!table || at.file !== manifest?.cases) return t.problem(problem);
  const rowAt = (line?: number) => table.rows.findIndex((row) => row.line === line) + 1;
  const row = OF_COLUMNS.includes(code) ? 0 : rowAt(at.line);
  // Rows that share a line cannot be told apart by it.
  if (row > 0 && table.rows[row]?.line === at.line) return t.problem(problem);
  if (code === "copied-cases" || code === "same-input" || code === "two-answers")
    return t.problem({ ...problem, at: undefined, lines: problem.lines.map(rowAt), areRows: true });
  const headed = code === "empty-input" ? { ...problem, column: t.cases.heading([problem.column]) } : problem;
  const text = withCheckLabels(t.problem({ ...headed, at: undefined }), problem, t);
  return row > 0 ? t.cases.row(row) + t.colon + text : text;
}

export const wordsOnScreen = (t: Words, labNow: () => LabView): Words => ({
  ...t,
  problem: (problem) => problemOnScreen(problem, labNow(), t),
  checks: t.language === "en" ? { ...t.checks, name: englishCheckName } : t.checks,
});

/** What a file is to the lab, or else its path. */
export function fileOnScreen(path: string, { manifest }: LabView, manifestPath: string, t: Words): string {
  if (path === manifestPath) return t.parts.settings;
  if (path === manifest?.cases) return t.views.cases;
  if (path === manifest?.marks) return t.cases.marks;
  for (const part of ["prompt", "message", "instructions", "examples", "schema", "tools"] as const) {
    const owners = (manifest?.variants ?? []).flatMap(({ name, files }) => (files[part] === path ? name : []));
    if (owners.length > 0) return t.editors.of(t.report.parts[part], owners.join(", "));
  }
  return `\`${path}\``;
}
