import type { Problem, ProblemCode } from "../../core/base/problem";
import type { Finding, FindingCode } from "../../core/run/findings/finding";

/** Of a longer list, a message gives only the start. */
export const MOST_LISTED = 20;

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
