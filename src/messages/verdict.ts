// What a bench comes to, in words.
import { partsOf } from "../core/checks/expect";
import type { Cause } from "../core/report/causes";
import { UNSEEN_ENGINE, versusOf, type ReportedVariant } from "../core/report/report";
import { isByPreference, isCompared, type Versus } from "../core/report/rule";
import { casesIn, isPass } from "../core/score/changes";
import type { Preferred } from "../core/score/preferences";
import { passKindOfAll, shownCounts, type Summary } from "../core/score/summary";
import type { Sentence } from "./beats";
import type { Words } from "./languages";

const INTEREST = { better: 3, open: 2, unclear: 1, worse: 1, identical: 0 };
const interestOf = ({ verdict, toMark }: Versus): number => INTEREST[toMark ? "open" : verdict];
const leadOf = ({ difference, preferred }: Versus): number =>
  difference ?? preferred!.counts.better - preferred!.counts.worse;

/** A range, where some runs are unsure. */
export function scoreText({ score, scoreAtMost }: Pick<Summary, "score" | "scoreAtMost">, t: Words): string {
  if (score === null || scoreAtMost === null) return "–";
  const [low, high] = [t.percent(score), t.percent(scoreAtMost)];
  return low === high ? low : t.review.range(low, high);
}

/** What stands beside a score where there are no controls to explain it. */
export function scoreFacts(variant: ReportedVariant, t: Words): string[] {
  const { results, stale, casesNotRun, passedEveryTime, tokensPerRun, score } = variant;
  const counts = shownCounts(variant.counts);
  const counted = casesIn(results).flatMap(([runs]) => runs!);
  return [
    stale && t.bench.stale,
    score !== null && `${counted.filter(isPass).length}/${counted.length}`,
    passedEveryTime !== undefined && t.report.everyTime(t.percent(passedEveryTime)),
    ...(["unsure", "wrong", "invalid", "unchecked", "error"] as const).map(
      (name) => counts[name] > 0 && t.bench.counts[name](counts[name]),
    ),
    casesNotRun > 0 && t.bench.counts.notRun(casesNotRun),
    tokensPerRun !== null && t.bench.tokensPerRun(t.number(tokensPerRun)),
  ].filter((fact) => typeof fact === "string");
}

/** Of a program whose calls were not seen, nothing says what answered. */
export const originText = (
  { engine, model, program }: Pick<ReportedVariant, "engine" | "model" | "program">,
  t: Words,
): string => (program && engine === UNSEEN_ENGINE ? t.report.unknownModel : t.run.origin(model, engine));

export const toMarkText = (replies: number, { review }: Words): string =>
  `${review.dependsOn(replies)} ${review.markThem(replies)}`;

const isAboutChoices = (versus: Versus): boolean => isByPreference(versus) || versus.p === null;

/** What a verdict rests on, in a few words. */
export const groundsText = (versus: Versus, t: Words): string =>
  isAboutChoices(versus)
    ? t.replies.preferredBriefly(versus.preferred!.counts.better, versus.preferred!.counts.worse)
    : t.bench.fixesAndBreaks(versus.fixed.length, versus.broke.length);

/** To follow those, where the user's choices have overruled the checks. */
export const overruledText = (name: string, versus: Versus, t: Words): string =>
  isByPreference(versus) && versus.p !== null ? t.replies.byChecks(name, versus.fixed.length, versus.broke.length) : "";

export const testText = (versus: Versus, t: Words): string =>
  versus.isSequential || isAboutChoices(versus)
    ? t.bench.sequentialHint
    : t.bench.testHint(t.probability(versus.pAdjusted!));

export function preferredSentence(
  name: string,
  base: string,
  { verdict, counts, isOpen, toSettle }: Preferred,
  t: Words,
): Sentence {
  const { replies } = t;
  const left = counts.unread + counts.notRun;
  const isNear = isOpen && counts.better !== counts.worse && toSettle > 0 && toSettle <= left;
  const lead =
    verdict !== "unclear"
      ? t.review.says[verdict](name, base)
      : isOpen
        ? replies.noVerdictYet
        : replies.noVerdict(name, base);
  const facts = [
    replies.preferred(name, counts.better, base, counts.worse),
    counts.bothGood > 0 && replies.bothGood(counts.bothGood),
    counts.bothBad > 0 && replies.bothBad(counts.bothBad),
    counts.identical > 0 && replies.alike(counts.identical),
    left > 0 && verdict === "unclear" && (isOpen ? replies.unread(left) : replies.cannotSettle),
    isNear && replies.couldSettle(toSettle, counts.better > counts.worse ? name : base),
  ];
  return [lead, facts.filter(Boolean).join(" ")];
}

/** The user's choices speak first once they are sure, or where nothing else compares the variants. */
export function verdictSentence(variants: readonly ReportedVariant[], t: Words, isRunning = false): Sentence {
  const current = variants.filter(({ stale }) => !stale);
  const compared = current
    .flatMap((each) =>
      [versusOf(each), each.versusFirstModel?.preferred && each.versusFirstModel]
        .filter(isCompared)
        .map((versus) => ({ name: each.name, ...versus })),
    )
    .filter(({ against }) => current.some(({ name }) => name === against))
    .toSorted(
      (a, b) =>
        interestOf(b) - interestOf(a) ||
        Number(isByPreference(b)) - Number(isByPreference(a)) ||
        Number(a.isEarlier ?? false) - Number(b.isEarlier ?? false) ||
        leadOf(b) - leadOf(a),
    );
  const [best] = compared;
  if (!best?.preferred) return scoreSentence(variants, best, t, isRunning);
  const [lead, rest] = preferredSentence(best.name, best.against, best.preferred, t);
  if (best.p === null) return [lead, rest];
  if (isByPreference(best)) return [lead, `${rest} ${overruledText(best.name, best, t)}`];
  const [ofScores, why] = scoreSentence(variants, best, t, isRunning);
  return [ofScores, `${why} ${rest}`];
}

/** `best` is the best variant that surely beats the baseline; failing that, the one that comes nearest. */
function scoreSentence(
  variants: readonly ReportedVariant[],
  best: (Versus & { name: string }) | undefined,
  t: Words,
  isRunning: boolean,
): Sentence {
  const { says } = t.review;
  const scored = variants.filter(({ score }) => score !== null);
  const current = scored.filter(({ stale }) => !stale);
  if (scored.length === 0 && variants.some(({ counts }) => counts.unchecked > 0))
    return variants.some(({ stale }) => stale) && !isRunning ? says.stale : t.replies.noScore;
  if (isRunning && !best) return says.running;
  if (scored.length === 0 && variants.some(({ seen }) => seen)) return says.onlySeen;
  if (scored.length === 0) return variants.some(({ counts }) => counts.error > 0) ? says.onlyErrors : says.notRun;
  if (current.length === 0) return says.stale;
  if (!best) {
    const { name, interval, results } = current[0]!;
    const [score, kind = "pass"] = [scoreText(current[0]!, t), passKindOfAll([{ results }])];
    const [lead, rest] = says.alone(name, score, t.percent(interval![0]), t.percent(interval![1]));
    return [kind === "pass" ? lead : t.replies.alone[kind](name, score), rest];
  }
  const { fixed, broke, moreCases, verdict, isSequential } = best;
  if (verdict === "identical") return says.identical(best.name, best.against);
  if (isRunning && verdict === "unclear") return says.noneYet(best.name, fixed.length, broke.length);
  if (best.toMark) return [says.open(best.name, best.against), toMarkText(best.toMark, t)];
  // Asking for more cases would mislead while some have only not been run, or where the checks say too little.
  const hasCasesLeft = current.some(
    ({ name, casesNotRun }) => [best.name, best.against].includes(name) && casesNotRun > 0,
  );
  const changes = says.changes(fixed.length, broke.length, verdict !== "unclear");
  return [
    says[verdict](best.name, best.against),
    moreCases === undefined || !isSequential || hasCasesLeft || passKindOfAll(current) !== "pass"
      ? changes
      : `${changes} ${t.review.moreCases(moreCases)}`,
  ];
}

export function causeText(cause: Cause, t: Words): string {
  if (cause.kind === "finding") return t.review.findings[cause.code];
  if (cause.kind !== "check") return t.review.causes[cause.kind];
  const { turn, kind, part } = partsOf(cause.key);
  const text = part === undefined ? t.checkFailure(kind) : t.review.wrongField(part);
  return turn > 1 ? t.review.inTurn(text, turn) : text;
}
