// Passes that a check gave by its rules, and that a reader might not.
import { plain, type Json } from "../base/json";
import type { Problem } from "../base/problem";
import { statesAnswer } from "../base/text-match";
import { partsOf, type Check } from "../checks/expect";
import type { Result } from "./score";

/** More answers than this are no set of labels, and a reply may well mention another. */
const MOST_LABELS = 10;

/** The answers that a check looked for in the reply's words. */
function statedAnswers({ key, expected, actual }: Check, reply: string): string[] {
  const { kind } = partsOf(key);
  const answers: Json[] =
    kind === "states" ? [expected].flat() : kind === "fields" && actual === reply.trim() ? [expected] : [];
  return answers.map(plain);
}

/** "Yes or no" states the answer of every yes-or-no question. */
function hedged(results: readonly Result[]): number {
  const answersOf = ({ checks, reply }: Result) => checks.flatMap((check) => statedAnswers(check, reply));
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
