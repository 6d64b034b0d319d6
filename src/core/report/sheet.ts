// A report as a sheet: a row for each run, with the user's own columns and the fields of the reply.
import { isObject, jsonText, own, plain, type Json } from "../base/json";
import { LIMITS } from "../base/limits";
import { fold, freeName } from "../base/text";
import { columnsOf } from "../cases/case-rows";
import type { CasesView } from "../lab/read-lab";
import { findJson } from "../run/findings/json-reply";
import { isReadable } from "../score/preferences";
import type { Result } from "../score/score";
import { csvHeader, csvLine, keptAsText, keptUsable, type Cell } from "./csv";
import { FAILURE_TEXT } from "./failure-text";
import { whyFailed } from "./gates";
import type { Report } from "./report";
import type { WordedReport, WordedResult, WordedVariant } from "./worded";

export const expectedIn = ({ checks }: Pick<Result, "checks">, words = FAILURE_TEXT): string =>
  checks.map(({ key, expected }) => words.expects(key, plain(expected))).join(" · ");

/** Among several models, the one on the same model if there is one. */
const shownVersus = ({ versusFirstVariant, versusFirstModel, versusBaseline }: WordedVariant) =>
  versusFirstVariant ?? versusFirstModel ?? versusBaseline;

/** A public contract: these keep their names and their places. */
const COLUMNS: Record<string, (result: WordedResult, variant: WordedVariant, words: typeof FAILURE_TEXT) => Cell> = {
  variant: (_, { name }) => name,
  engine: (_, { engine }) => engine,
  model: (_, { model }) => model,
  case: (result) => result.case,
  repeat: ({ repeat }) => repeat,
  input: ({ input }) => input,
  outcome: ({ outcome }) => outcome,
  repaired: ({ repaired }) => repaired,
  why: (result, _, words) => (["wrong", "invalid", "error"].includes(result.outcome) ? whyFailed(result, words) : ""),
  reply: ({ reply }) => reply,
  calls: ({ calls }) => (calls.length > 0 ? jsonText(calls) : ""),
  findings: ({ findings }) => findings.map(({ code }) => code).join(" "),
  promptTokens: ({ tokens }) => tokens.prompt,
  completionTokens: ({ tokens }) => tokens.completion,
  ms: ({ ms }) => ms,
  expected: (result, _, words) => expectedIn(result, words),
  stale: (_, { stale = false }) => stale,
  partial: (_, { casesNotRun }) => casesNotRun > 0,
  against: (_, variant) => shownVersus(variant)?.against,
  verdict: (_, variant) => shownVersus(variant)?.verdict,
  unsure: ({ unsure = false }) => unsure,
};

/** Each is there only if some row has it. */
function addedColumns({
  preferences = [],
}: WordedReport): Record<string, (result: WordedResult, variant: WordedVariant) => string> {
  const choices = new Map(
    preferences.flatMap(({ variant, against, choices: own }) =>
      own.map((each) => [jsonText([variant, against, each.case]), each.choice] as const),
    ),
  );
  return {
    read: ({ checks }) => checks.flatMap(({ read }) => read ?? []).join(" · "),
    choice: (result, variant) =>
      (result.repeat === 1 &&
        choices.get(jsonText([variant.name, shownVersus(variant)?.against ?? "", result.case]))) ||
      "",
    faults: ({ faults = [] }) => faults.join(" · "),
    seen: ({ seen }) => (seen ? "true" : ""),
  };
}

/** A list stays whole. A key with a dot in it is quoted, or it would pass for a path. */
function fieldsIn(value: Json, path: string): [path: string, text: string][] {
  if (path.length > LIMITS.sheetPathCharacters) return [];
  if (!isObject(value) || Object.keys(value).length === 0) return [[path, plain(value)]];
  return Object.entries(value).flatMap(([key, member]) =>
    fieldsIn(member, /^[^.[]+$/.test(key) ? `${path}.${key}` : `${path}[${jsonText(key)}]`),
  );
}

/** JSON amid other text may be a draft, or a piece of a reply that was cut off. */
function fieldsOf({ reply }: WordedResult): Map<string, string> {
  const { json, finding } = findJson(reply);
  const hasFields = isObject(json?.value) && Object.keys(json.value).length > 0;
  return new Map(hasFields && finding?.code !== "text-around-json" ? fieldsIn(json!.value, "reply") : []);
}

/** In the order in which they are met. Past the limit the rarest go, which are those that a model made up. */
function commonest(paths: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  const ranked = [...counts.keys()].toSorted((a, b) => counts.get(b)! - counts.get(a)!);
  const kept = new Set(ranked.slice(0, LIMITS.sheetFields));
  return [...counts.keys()].filter((path) => kept.has(path));
}

/** A spreadsheet's look-ups ignore letter case, so headings must differ by more. */
function headingsOf(theirs: readonly string[], added: readonly string[]): string[] {
  const keyOf = (heading: string) => fold(String(keptUsable(heading))).trim();
  const taken = new Set<string>();
  const isTaken = (heading: string) => taken.has(keyOf(heading));
  function take(wanted: string): string {
    const heading = freeName(wanted, isTaken);
    taken.add(keyOf(heading));
    return heading;
  }
  const fixed = Object.keys(COLUMNS).map(take);
  // Those that are free are taken first, so that none is lost to a column that had to be renamed.
  const kept = theirs.map((heading) => (isTaken(heading) ? null : take(heading)));
  return [...fixed, ...kept.map((heading, at) => heading ?? take(`case.${theirs[at]}`)), ...added.map(take)];
}

/** Replies that wait for their new checks, or for a judge, are the user's to take all the same. */
export const withUnscored = (report: Report): Report => ({
  ...report,
  variants: report.variants.map(({ results, unscored = [], ...variant }) => ({
    ...variant,
    results: [
      ...results,
      ...unscored
        .filter(isReadable)
        .map((result): Result => ({ ...result, outcome: "unchecked", checks: [], unsure: undefined })),
    ],
  })),
});

/** It comes in lines, since a whole sheet may be longer than a string can be. */
export function* toCsv(report: WordedReport, { cases, table }: CasesView, words = FAILURE_TEXT) {
  const written = table?.written ?? table;
  const theirs = written ? columnsOf(written) : [];
  const places = new Map(cases.map(({ id, row }) => [id, row]));
  const runs = report.variants.flatMap((variant) =>
    variant.results
      .map((result) => ({ variant, result, place: places.get(result.case) ?? Infinity, fields: fieldsOf(result) }))
      .toSorted((a, b) => a.place - b.place || a.result.repeat - b.result.repeat),
  );
  const turnCount = runs.reduce((most, { result }) => Math.max(most, result.earlier?.length ?? 0), 0);
  const turns = Array.from({ length: turnCount }, (_, turn) => `turn${turn + 1}.reply`);
  const paths = commonest(runs.flatMap(({ fields }) => [...fields.keys()]));
  const added = Object.entries(addedColumns(report)).filter(([, cellOf]) =>
    runs.some(({ result, variant }) => cellOf(result, variant) !== ""),
  );

  yield csvHeader(headingsOf(theirs, [...turns, ...paths, ...added.map(([heading]) => heading)]));
  for (const { variant, result, place, fields } of runs)
    yield csvLine([
      ...Object.values(COLUMNS).map((cellOf) => keptAsText(cellOf(result, variant, words))),
      ...theirs.map((column) => keptUsable(plain(own(written?.rows[place]?.values, column) ?? ""))),
      ...turns.map((_, turn) => keptAsText(result.earlier?.[turn])),
      ...paths.map((path) => keptUsable(fields.get(path) ?? "")),
      ...added.map(([, cellOf]) => keptUsable(cellOf(result, variant))),
    ]);
}
