// What a reader must know before trusting a bench's scores. The page, its reports and the command say the same.
import { isObject, plain, type Json } from "../core/base/json";
import { shorten } from "../core/base/text";
import { NO_RULES } from "../core/checks/compare";
import type { Observed } from "../core/checks/definition";
import { checkValue } from "../core/checks/expect";
import { programFaults } from "../core/report/causes";
import type { JudgeFacts, Report, ReportedVariant, VariantResults } from "../core/report/report";
import { isCrash, type Finding } from "../core/run/findings/finding";
import { MARKS_NEEDED, type Rate } from "../core/score/agreement";
import { commonCause, type CommonCause } from "../core/score/common-cause";
import { againstFloor } from "../core/score/floor";
import { loosenings, withRules, type Loosening } from "../core/score/looser";
import { casesByPassKind, passKindOfAll, type Summary } from "../core/score/summary";
import type { Words } from "./languages";

type Benched = Pick<VariantResults, "name" | "results">;

function withCure(finding: Finding, t: Words): string {
  const { what, next } = t.finding(finding);
  return `${what}${what.includes("\n") ? "\n" : " "}${next}`;
}

function causeText(cause: CommonCause, t: Words): string {
  if ("failed" in cause) return t.scoring.toolGives(cause.failed.tool, cause.failed.reason);
  if ("error" in cause) return t.problem(cause.error);
  if ("finding" in cause) return withCure(cause.finding, t);
  const { key, expected, actual } = cause.check;
  const brief = (value: Json) => shorten(checkValue(key, value, t.checks), 80);
  return cause.isConstant && actual !== null && brief(actual) !== ""
    ? t.scoring.alwaysGives(t.checks.name(key), brief(actual))
    : t.scoring.alwaysFails(t.checks.name(key), t.checks.mismatch(key, brief(expected), brief(actual)));
}

function kindOf(cause: CommonCause): string {
  if ("failed" in cause) return `${cause.failed.tool} ${cause.failed.reason}`;
  return "error" in cause ? cause.error.code : "finding" in cause ? cause.finding.code : cause.check.key;
}

/** Variants that fail alike share a sentence. */
export function causeRemarks(variants: readonly Benched[], t: Words): string[] {
  const groups = new Map<string, { cause: CommonCause; names: string[] }>();
  for (const { name, results } of variants) {
    const cause = commonCause(results);
    if (!cause) continue;
    const kind = kindOf(cause);
    (groups.get(kind) ?? groups.set(kind, { cause, names: [] }).get(kind)!).names.push(name);
  }
  const remarks = [...groups.values()].map(
    ({ cause, names }) =>
      `${t.scoring["failed" in cause ? "callsKeepFailing" : "everyRunFails"](names)} ${causeText(cause, t)}`,
  );
  // One leak casts doubt on every score.
  const leak = variants.map(({ results }) => results.find(({ error }) => error?.code === "state-leaked")).find(Boolean);
  return leak && !groups.has("state-leaked") ? [t.problem(leak.error!), ...remarks] : remarks;
}

/** The faults of a program's loop, and one of its crashes, unless that is the cause that all its runs share. */
export function programRemarks({ results, program }: ReportedVariant, t: Words): string[] {
  if (!program) return [];
  const crashes = commonCause(results) ? [] : results.flatMap(({ findings }) => findings.filter(isCrash));
  return [...programFaults({ results }), ...crashes.slice(0, 1)].map((finding) => withCure(finding, t));
}

export const failedCallLines = ({ failedCalls }: Pick<Summary, "failedCalls">, t: Words): string[] =>
  failedCalls.map(({ tool, count, reason }) => t.scoring.failedCallsTo(tool, count, reason));

function answerText({ json, text, validCalls }: Observed): string {
  const parts = [...validCalls.map(({ tool }) => tool), ...(isObject(json) ? Object.values(json).map(plain) : [text])];
  return parts.filter(Boolean).join(" · ") || "…";
}

type Bars = Pick<Report, "floor" | "lookup">;

/** The floor is worth a word where a variant is near it, or beside the lookup. */
export function floorRemark(
  variants: readonly (Parameters<typeof againstFloor>[0] & { name: string })[],
  { floor, lookup }: Bars,
  t: Words,
): string | null {
  const named = (verdict: string) =>
    variants.filter((each) => againstFloor(each, floor?.score) === verdict).map(({ name }) => name);
  const [notAbove, unclear] = [named("notAbove"), named("unclear")];
  const sentences = [
    floor &&
      (lookup !== null || notAbove.length + unclear.length > 0) &&
      t.scoring.floor(shorten(answerText(floor.answer), 80), t.percent(floor.score)),
    notAbove.length > 0 && t.scoring.notAbove(notAbove),
    unclear.length > 0 && t.scoring.notClearlyAbove(unclear),
    lookup !== null && t.scoring.lookup(t.percent(lookup)),
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

type Scored = Pick<Benched, "results"> & Parameters<typeof floorRemark>[0][number];

/** What the scores are worth. Where few cases expect an answer there is no floor, which any harmless text would reach. */
export function scoreRemarks(variants: readonly Scored[], bars: Bars, t: Words): string[] {
  const ofKinds = (["noFault", "valid"] as const).flatMap((kind) => {
    const cases = Math.max(0, ...variants.map(({ results }) => casesByPassKind(results)[kind]));
    return cases > 0 ? t.replies.onlyKnown[kind](cases) : [];
  });
  const ofFloor = (passKindOfAll(variants) ?? "pass") === "pass" && floorRemark(variants, bars, t);
  return ofFloor ? [...ofKinds, ofFloor] : ofKinds;
}

function readingRemarks({ name, score, counts, faults }: ReportedVariant, t: Words): string[] {
  const named = faults.map(({ fault, count }) => `${fault} (${count})`);
  return [
    score !== null && counts.unchecked > 0 ? t.replies.leftOut(name, counts.unchecked) : [],
    named.length > 0 ? t.replies.faultCounts(name, named) : [],
  ].flat();
}

export function judgeRemark({ model, checked, right, wrong }: JudgeFacts, t: Words): string {
  const rate = ({ agreed, total, interval }: Rate) => t.scoring.rate(agreed, total, interval?.map(t.percent) ?? []);
  return checked
    ? t.scoring.agreement(model, rate(right), rate(wrong))
    : t.scoring.unchecked(model, right.total, wrong.total, MARKS_NEEDED);
}

/** As a manifest would have them. */
export const rulesText = (rules: Loosening["rules"]): string =>
  [...withRules(NO_RULES, rules)]
    .map(
      ([path, rule]) =>
        `${path}: { ${Object.entries(rule)
          .map((entry) => entry.join(": "))
          .join(", ")} }`,
    )
    .join(", ");

export const looseningRemark = ({ field, failures, rules }: Loosening, t: Words): string =>
  t.scoring.looser(field, failures, [
    ...new Set(
      rules.map(([, { tolerance, order }]) =>
        tolerance ? t.scoring.rounding(t.decimal(tolerance)) : order ? t.scoring.order : t.scoring.letterCase,
      ),
    ),
  ]);

/** All but the causes, which come first, for a report that has no controls. With no `labels`, a case goes by its id. */
export function labRemarks(
  { variants, floor, lookup, judge, compare }: Report,
  t: Words,
  labels?: ReadonlyMap<string, string>,
): string[] {
  const looser = loosenings(
    variants.flatMap(({ results }) => results),
    compare,
  );
  return [
    variants.flatMap((each) => readingRemarks(each, t)),
    scoreRemarks(variants, { floor, lookup }, t),
    looser.map((each) => `${looseningRemark(each, t)} ${t.scoring.addToCompare(rulesText(each.rules))}`),
    judge ? judgeRemark(judge, t) : [],
    (judge?.checked ? judge.disagreements : []).map(
      (each) =>
        `${shorten(labels?.get(each.case) ?? each.case, 80)}${t.colon}${t.scoring.disagrees[each.mark]} ${JSON.stringify(shorten(each.reply, 80))}. ${each.reason}`,
    ),
  ].flat();
}
