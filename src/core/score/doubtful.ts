// Passes that a check gave by its rules, and that a reader might not.
import { plain } from "../base/json";
import type { Problem } from "../base/problem";
import { statesAnswer } from "../base/text-match";
import { definitionOf } from "../checks/expect";
import type { Result } from "./score";

/** More answers than this are no set of labels, and a reply may well mention another. */
const MOST_LABELS = 10;

/** "Yes or no" states the answer of every yes-or-no question. */
function hedged(results: readonly Result[]): number {
  const answersOf = ({ checks, reply }: Result) =>
    checks.flatMap((check) => definitionOf(check.key)?.statedAnswers?.(check, reply) ?? []).map(plain);
  const labels = [...new Set(results.flatMap(answersOf))];
  if (labels.length > MOST_LABELS || 2 * labels.length > results.length) return 0;
  return results.filter((result) => {
    const own = answersOf(result);
    const isRival = (label: string) => !own.some((answer) => statesAnswer(answer, label));
    return (
      result.outcome === "pass" &&
      own.length > 0 &&
      labels.some((label) => isRival(label) && statesAnswer(result.reply, label))
    );
  }).length;
}

export function doubtfulPasses(variant: string, results: readonly Result[]): Problem[] {
  const parts = results.flatMap(
    ({ outcome, checks }) => (outcome === "pass" && checks.find((each) => each.insideWord)?.insideWord) || [],
  );
  const passes = hedged(results);
  return [
    ...(parts.length > 0
      ? [{ code: "inside-word", variant, passes: parts.length, parts: [...new Set(parts)] } satisfies Problem]
      : []),
    ...(passes > 0 ? [{ code: "several-answers", variant, passes } satisfies Problem] : []),
  ];
}
