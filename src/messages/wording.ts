import type { Finding, FindingCode } from "../core/diagnose/finding";
import type { Problem, ProblemCode } from "../core/problem";

export type ProblemWords = { [Code in ProblemCode]: (problem: Problem<Code>) => string };

/** `short` fits a grid cell; `what` explains; `next` says what to try. */
export type FindingWords = {
  [Code in FindingCode]: (finding: Finding<Code>) => { short: string; what: string; next: string };
};

export function wordProblem<Code extends ProblemCode>(words: ProblemWords, problem: Problem<Code>): string {
  const { at } = problem;
  const place = at ? `${at.file}${at.line === undefined ? "" : `:${at.line}`}: ` : "";
  return place + words[problem.code](problem);
}

export const wordFinding = <Code extends FindingCode>(words: FindingWords, finding: Finding<Code>) =>
  words[finding.code](finding);
