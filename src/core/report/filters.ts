// The cases that a filter or a search leaves. Each step is remembered, since a lab may have 50,000.
import { jsonText } from "../base/json";
import { memo } from "../base/memo";
import type { StoredResult } from "../bench/results";
import { detailsOf } from "../cases/labels";
import type { Case } from "../cases/task";
import { isFailure, type Result } from "../score/score";
import { compare, type Comparison } from "../score/summary";
import type { CaseResults } from "./standings";
import type { ComparedStanding } from "./stored-bench";

export type Filter = "all" | "failing" | "changed" | "flaky" | "unsure";

const casesWith = (isWanted: (result: Result) => boolean) =>
  memo((byCase: CaseResults) =>
    [...byCase.keys()].filter((id) => byCase.get(id)!.some(({ result }) => isWanted(result))),
  );

const failingIn = casesWith((result) => isFailure(result) || result.outcome === "error");
const unsureIn = casesWith(({ unsure }) => unsure === true);

export function among(cases: readonly Case[], ...lists: (readonly string[])[]): Case[] {
  const ids = new Set<string>();
  for (const list of lists) for (const id of list) ids.add(id);
  return cases.filter(({ id }) => ids.has(id));
}

const [amongFailing, amongChanged, amongFlaky, amongUnsure] = [memo(among), memo(among), memo(among), memo(among)];

export const casesByFilter = (
  cases: readonly Case[],
  standings: readonly ComparedStanding[],
): Record<Filter, readonly Case[]> => ({
  all: cases,
  failing: amongFailing(cases, ...standings.map(({ byCase }) => failingIn(byCase))),
  changed: amongChanged(cases, ...standings.flatMap(({ versus }) => (versus ? [versus.fixed, versus.broke] : []))),
  flaky: amongFlaky(cases, ...standings.map(({ summary }) => summary.flaky)),
  unsure: amongUnsure(cases, ...standings.map(({ byCase }) => unsureIn(byCase))),
});

/** The cases that the variant's last change has fixed and broken. */
export const sinceLastChange = ({ isStale, earlier, results }: ComparedStanding): Comparison | undefined =>
  isStale ? undefined : compare(earlier.results, [results])[0];

/** The text is looked for in all that a case sends, its id, the replies, the calls and the findings' codes. */
export const mentioning = memo((rows: readonly Case[], wanted: string, ...variants: CaseResults[]) => {
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const mentions = ({ result: { reply, calls, findings } }: StoredResult) =>
    pattern.test(reply) ||
    (calls.length > 0 && pattern.test(jsonText(calls))) ||
    findings.some(({ code }) => pattern.test(code));
  return rows.filter(
    (row) =>
      [row.input, row.id, ...detailsOf(row)].some((text) => pattern.test(text)) ||
      variants.some((byCase) => byCase.get(row.id)?.some(mentions)),
  );
});
