// What a bench comes to, in words.
import { partsOf } from "../core/checks/expect";
import type { Cause } from "../core/report/causes";
import { versusOf, type ReportedVariant } from "../core/report/report";
import type { Versus } from "../core/report/rule";
import { verdictOf, type Comparison, type Summary } from "../core/score/summary";
import type { Sentence } from "./beats";
import type { Words } from "./languages";

const INTEREST = { better: 3, open: 2, unclear: 1, worse: 1, identical: 0 };
const interestOf = ({ verdict, toMark }: Versus): number => INTEREST[toMark ? "open" : verdict];

/** A range, where some runs are unsure. */
export function scoreText({ score, scoreAtMost }: Pick<Summary, "score" | "scoreAtMost">, t: Words): string {
  if (score === null || scoreAtMost === null) return "–";
  const [low, high] = [t.percent(score), t.percent(scoreAtMost)];
  return low === high ? low : t.review.range(low, high);
}

export const toMarkText = (replies: number, { review }: Words): string =>
  `${review.dependsOn(replies)} ${review.markThem(replies)}`;

export const heldOutVerdict = (versus: Comparison, t: Words): string =>
  versus.toMark ? t.experiments.heldOutOpen(versus.toMark) : t.experiments.heldOutVerdicts[verdictOf(versus)];

/** Of the best variant that surely beats the baseline; failing that, of the one that comes nearest. */
export function verdictSentence(variants: readonly ReportedVariant[], t: Words, isRunning = false): Sentence {
  const { says } = t.review;
  const scored = variants.filter(({ score }) => score !== null);
  const current = scored.filter(({ stale }) => !stale);
  const [best] = current
    .flatMap((each) => (typeof versusOf(each)?.p === "number" ? { name: each.name, ...versusOf(each)! } : []))
    .filter(({ against }) => current.some(({ name }) => name === against))
    .toSorted((a, b) => interestOf(b) - interestOf(a) || b.difference! - a.difference!);
  if (isRunning && !best) return says.running;
  if (scored.length === 0) return variants.length > 0 ? says.onlyErrors : says.notRun;
  if (current.length === 0) return says.stale;
  if (!best) {
    const { name, interval } = current[0]!;
    return says.alone(name, scoreText(current[0]!, t), t.percent(interval![0]), t.percent(interval![1]));
  }
  const { fixed, broke, moreCases, verdict, isSequential } = best;
  if (verdict === "identical") return says.identical(best.name, best.against);
  if (isRunning && verdict === "unclear") return says.noneYet(best.name, fixed.length, broke.length);
  if (best.toMark) return [says.open(best.name, best.against), toMarkText(best.toMark, t)];
  // Asking for more cases would mislead while some have only not been run.
  const hasCasesLeft = current.some(
    ({ name, casesNotRun }) => [best.name, best.against].includes(name) && casesNotRun > 0,
  );
  const changes = says.changes(fixed.length, broke.length, verdict !== "unclear");
  return [
    says[verdict](best.name, best.against),
    moreCases === undefined || !isSequential || hasCasesLeft ? changes : `${changes} ${t.review.moreCases(moreCases)}`,
  ];
}

export function causeText(cause: Cause, t: Words): string {
  if (cause.kind === "finding") return t.review.findings[cause.code];
  if (cause.kind !== "check") return t.review.causes[cause.kind];
  const { turn, kind, part } = partsOf(cause.key);
  const text = part === undefined ? t.checkFailure(kind) : t.review.wrongField(part);
  return turn > 1 ? t.review.inTurn(text, turn) : text;
}
