// What fails a regression run. The command line and the Playwright helper share it.
import * as z from "zod/mini";
import { jsonText, type Json } from "../base/json";
import { fail, type Problem } from "../base/problem";
import { shorten } from "../base/text";
import { groupsOf } from "../cases/copies";
import { withModelName } from "../engines/engine-info";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { readShaped } from "../files/stored-json";
import { isCrash } from "../run/findings/finding";
import { isCounted, isPass, withoutMemorised } from "../score/changes";
import { isFailure, shownOutcome, type Result } from "../score/score";
import { FAILURE_TEXT } from "./failure-text";
import { REPORT_VERSION, type WordedResult, type WordedVariant } from "./worded";

interface EarlierCase {
  hash: string;
  wasScored: boolean;
  alwaysPassed: boolean;
}

/** Variant name to case id. */
export type Baseline = ReadonlyMap<string, ReadonlyMap<string, EarlierCase>>;

const REPORT = z.object({
  variants: z.array(
    z.object({
      name: z.string(),
      results: z.array(
        z.object({ case: z.string(), caseHash: z.string(), outcome: z.string(), seen: z.optional(z.boolean()) }),
      ),
    }),
  ),
});

export function parseBaseline(file: string, text: string): Baseline {
  const { variants } = readShaped(new Field(parseJsonFile(file, text)), REPORT, REPORT_VERSION);
  return new Map(
    variants.map(({ name, results }) => {
      const cases = new Map<string, EarlierCase>();
      for (const { case: id, caseHash, outcome, seen } of results) {
        const known = cases.get(id) ?? { hash: caseHash, wasScored: false, alwaysPassed: false };
        const alwaysPassed = outcome === "pass" && !seen && (known.alwaysPassed || !known.wasScored);
        cases.set(
          id,
          outcome === "error" || outcome === "unchecked" ? known : { ...known, wasScored: true, alwaysPassed },
        );
      }
      return [withModelName(name), cases];
    }),
  );
}

/** Throws if the baseline is not about these cases: deleting or editing a case must not pass for a fix. New cases are fine. */
export function checkBaseline(
  baseline: Baseline,
  variants: readonly string[],
  cases: readonly { id: string; hash: string }[],
): void {
  const common = variants.filter((name) => baseline.has(name));
  if (common.length === 0) fail({ code: "baseline-unrelated", known: [...baseline.keys()] });
  const unscored = common.find((name) => ![...baseline.get(name)!.values()].some(({ wasScored }) => wasScored));
  if (unscored !== undefined) fail({ code: "baseline-unscored", variant: unscored });
  const hashes = new Map(cases.map(({ id, hash }) => [id, hash]));
  const ids = new Set(
    common.flatMap((name) =>
      [...baseline.get(name)!].filter(([id, { hash }]) => hashes.get(id) !== hash).map(([id]) => id),
    ),
  );
  if (ids.size > 0)
    fail({
      code: "baseline-cases-differ",
      missing: [...ids].filter((id) => !hashes.has(id)),
      edited: [...ids].filter((id) => hashes.has(id)),
    });
}

/** What the baseline says nothing about, and so cannot guard. */
export const baselineGaps = (
  baseline: Baseline,
  variants: readonly string[],
  cases: readonly { id: string }[],
): Problem[] =>
  variants.flatMap((variant): Problem[] => {
    const count = cases.filter(({ id }) => !baseline.get(variant)?.get(id)?.wasScored).length;
    return count > 0 ? [{ code: "baseline-gap", variant, cases: count }] : [];
  });

/** The cases that now pass every time and did not in the baseline, and those that did and are now known to fail. */
export function sinceBaseline({ name, results }: { name: string; results: readonly Result[] }, baseline: Baseline) {
  const cases = groupsOf(results.filter(isCounted), (result) => result.case);
  const before = ([first]: readonly Result[]) => baseline.get(name)?.get(first!.case);
  const idsOf = (isAmong: (runs: readonly Result[]) => boolean | undefined) =>
    cases.filter(isAmong).map(([first]) => first!.case);
  return {
    fixed: idsOf((runs) => before(runs)?.wasScored && !before(runs)!.alwaysPassed && runs.every(isPass)),
    broke: idsOf((runs) => before(runs)?.alwaysPassed && runs.some(isFailure)),
  };
}

/** Why a run did not pass, with what was expected and what came. */
export function whyFailed(
  { outcome, error, checks, findings, reply, mark }: WordedResult,
  words = FAILURE_TEXT,
): string {
  if (error) return error.message;
  // Its checks have all failed, and say nothing.
  if (findings.some(isCrash)) return findings.map(({ message }) => message).join("; ");
  const brief = (value: Json) => shorten(jsonText(value), 200);
  const failed = checks
    .filter(({ pass }) => !pass)
    .map(({ key, expected, actual, reason, read, unsure, mark: own }) => {
      const why = own ? words.markedWrong : unsure ? words.unsure : read ? words.readAs(read) : reason;
      return `${words.mismatch(key, brief(expected), brief(actual))}${why ? ` (${why})` : ""}`;
    });
  if (mark === "wrong") failed.push(words.markedWrong);
  const found = findings.map(({ message }) => message);
  return [...failed, ...found, ...(outcome === "invalid" && reply ? [words.reply(brief(reply))] : [])].join("; ");
}

export const caseLine = (result: WordedResult, label = result.input): string =>
  [`${result.case} (${shorten(JSON.stringify(label), 80)}) is ${shownOutcome(result)}`, whyFailed(result)]
    .filter(Boolean)
    .join(": ");

export interface Gates {
  minScore?: number;
  baseline?: Baseline;
}

export interface GateFailure {
  gate: keyof Gates | "unchecked";
  message: string;
  /** One failing run of each case concerned. */
  results: WordedResult[];
}

const MOST_LISTED = 5;

/** A score is a mean of fractions, so an equal one may come out a hair lower. */
const ROUNDING = 1e-9;

export const TO_SETTLE =
  "Mark those replies right or wrong: open the lab's folder with `etabli FOLDER`, and choose Unsure under Replies";

/** An unsure run shows no regression, and cannot show that there is none. It fails a gate in words of its own. */
export function failedGates(
  { name, score, scoreAtMost, counts, seen, results: all }: WordedVariant,
  { minScore, baseline }: Gates,
): GateFailure[] {
  const results = withoutMemorised(all);
  const failing = groupsOf(
    results.filter(({ outcome }) => outcome === "wrong" || outcome === "invalid"),
    (result) => result.case,
  ).map((runs) => runs.findLast(({ unsure }) => !unsure) ?? runs[0]!);
  const guarded = failing.filter((result) => baseline?.get(name)?.get(result.case)?.alwaysPassed);
  const [regressed, open] = [guarded.filter(({ unsure }) => !unsure), guarded.filter(({ unsure }) => unsure)];
  const failures: GateFailure[] = [];
  // Or a column of answers that was left blank would pass a build.
  const isGated = minScore !== undefined || baseline !== undefined;
  const unchecked = results.filter(({ outcome, unscoredChecks }) => outcome === "unchecked" && !unscoredChecks);
  if (unchecked.length > 0 && isGated) {
    const message = `${name} has ${unchecked.length} unchecked run(s), so it passes no gate. Give those cases an expected answer or a check, or mark their replies:`;
    failures.push({ gate: "unchecked", message, results: unchecked.slice(0, MOST_LISTED) });
  }
  const unscored = results.filter(({ unscoredChecks }) => unscoredChecks);
  if (unscored.length > 0 && isGated) {
    const message = `${name} has ${unscored.length} run(s) with a check that could not be scored, so it passes no gate.`;
    failures.push({ gate: "unchecked", message, results: [] });
  }
  if (minScore !== undefined && score === null && seen)
    failures.push({
      gate: "minScore",
      message: `${name} has no score: all its cases are among its examples.`,
      results: [],
    });
  if (minScore !== undefined && score !== null && score < minScore - ROUNDING) {
    const range = score.toFixed(3) + (counts.unsure > 0 ? ` to ${scoreAtMost!.toFixed(3)}` : "");
    const message =
      scoreAtMost! < minScore - ROUNDING
        ? `${name} scored ${range}, under the minimum of ${minScore}.`
        : `${name} scored ${range}: the minimum of ${minScore} depends on ${counts.unsure} unsure run(s). ${TO_SETTLE}.`;
    failures.push({ gate: "minScore", message, results: failing });
  }
  if (regressed.length > 0) {
    const message = `${name} no longer passes ${regressed.length} case(s) that always passed in the baseline:`;
    failures.push({ gate: "baseline", message, results: regressed });
  }
  if (open.length > 0) {
    const message = `Code cannot tell whether ${name} still passes ${open.length} case(s) that always passed in the baseline. ${TO_SETTLE}, then save the baseline again:`;
    failures.push({ gate: "baseline", message, results: open });
  }
  return failures;
}
