import type { Problem } from "../core/base/problem";
import type { SchemaError } from "../core/base/schema-error";
import { checkIn } from "../core/cases/column-names";
import { CHECKS } from "../core/checks/expect";
import type { Finding } from "../core/run/findings/finding";
import type { page as enPage } from "./en/page";
import type { results as enResults } from "./en/results";
import { numberFormats } from "./format/numbers";
import { wordFinding, wordProblem, type FindingWords, type ProblemWords } from "./format/wording";

export type Language = "en" | "fr";

export function wordsOf(
  locale: string,
  texts: typeof enPage & typeof enResults,
  problems: ProblemWords,
  findings: FindingWords,
  schemaError: (error: SchemaError) => string,
) {
  const language: Language = locale.startsWith("fr") ? "fr" : "en";
  const columnHints = new Map(Object.entries(texts.cases.columnHints));
  return {
    ...texts,
    language,
    ...numberFormats(locale),
    schemaError,
    problem: (problem: Problem) => wordProblem(problems, problem),
    finding: (finding: Finding) => wordFinding(findings, finding),
    columnHint: (key: string): string | undefined =>
      CHECKS.get(checkIn(key) ?? "")?.hint[language] ?? columnHints.get(key),
    checkLabel: (key: string): string => CHECKS.get(key)?.label[language] ?? key,
    checkFailure: (key: string): string => CHECKS.get(key)?.failure[language] ?? key,
  };
}

export type Words = ReturnType<typeof wordsOf>;
