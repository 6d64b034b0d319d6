// What a bench comes to, in words.
import type { Cause } from "../core/bench/causes";
import type { Standing } from "../core/bench/standings";
import { partsOf } from "../core/checks/expect";
import { verdictOf } from "../core/score/summary";
import type { Sentence } from "./beats";
import type { Words } from "./languages";

/** Of the best variant that surely beats the reference; failing that, of the one that comes nearest. */
export function verdictSentence(standings: readonly Standing[], t: Words, isRunning = false): Sentence {
  const { says } = t.review;
  const scored = standings.filter(({ summary }) => summary.score !== null);
  const current = scored.filter(({ isStale }) => !isStale);
  const isCompared =
    current.some(({ versus }) => !versus) && current.some(({ versus }) => typeof versus?.p === "number");
  if (isRunning && !isCompared) return says.running;
  if (scored.length === 0) return standings.some(({ results }) => results.length > 0) ? says.onlyErrors : says.notRun;
  if (current.length === 0) return says.stale;
  const base = current.find(({ versus }) => !versus);
  const isSure = ({ versus }: Standing) => Number(verdictOf(versus!) === "better");
  const [best] = current
    .filter(({ versus }) => base && versus && versus.pAdjusted !== null)
    .toSorted((a, b) => isSure(b) - isSure(a) || b.versus!.difference! - a.versus!.difference!);
  if (!base || !best) {
    const { view, summary } = current[0]!;
    return says.alone(
      view.spec.name,
      t.percent(summary.score!),
      t.percent(summary.interval![0]),
      t.percent(summary.interval![1]),
    );
  }
  const { fixed, broke, moreCases } = best.versus!;
  const verdict = verdictOf(best.versus!);
  if (isRunning && verdict === "unclear") return says.noneYet(best.view.spec.name, fixed.length, broke.length);
  const changes = says.changes(fixed.length, broke.length, verdict !== "unclear");
  return [
    says[verdict](best.view.spec.name, base.view.spec.name),
    moreCases === undefined ? changes : `${changes} ${t.review.moreCases(moreCases)}`,
  ];
}

export function causeText(cause: Cause, t: Words): string {
  if (cause.kind === "finding") return t.review.findings[cause.code];
  if (cause.kind !== "check") return t.review.causes[cause.kind];
  const { turn, kind, part } = partsOf(cause.key);
  const text = part === undefined ? t.checkFailure(kind) : t.review.wrongField(part);
  return turn > 1 ? t.review.inTurn(text, turn) : text;
}
