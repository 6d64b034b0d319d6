import type { Finding } from "../core/diagnose/finding";
import type { Problem } from "../core/problem";
import type { SchemaError } from "../core/validate/validator";
import type { page as enPage } from "./en/page";
import type { results as enResults } from "./en/results";
import { numberFormats } from "./numbers";
import { wordFinding, wordProblem, type FindingWords, type ProblemWords } from "./wording";

export const firstWords = (
  locale: string,
  page: typeof enPage,
  problems: ProblemWords,
  schemaError: (error: SchemaError) => string,
) => ({
  ...page,
  ...numberFormats(locale),
  schemaError,
  problem: (problem: Problem) => wordProblem(problems, problem),
});

export const allWords = (first: Words, results: typeof enResults, findings: FindingWords) => ({
  ...first,
  ...results,
  finding: (finding: Finding) => wordFinding(findings, finding),
});

export type Language = "en" | "fr";
/** Those that the first screen has. */
export type Words = ReturnType<typeof firstWords>;
export type AllWords = ReturnType<typeof allWords>;
