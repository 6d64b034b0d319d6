// The rows of the grid, and what they can be filtered by.
import { useDeferredValue } from "react";
import { memo } from "../../../core/base/memo";
import type { StoredResult } from "../../../core/bench/results";
import type { CaseResults, Standing } from "../../../core/bench/standings";
import type { Case } from "../../../core/lab/cases";
import { useLabView, useScreen } from "../../parts/session";
import type { Filter } from "../../state/session/screen";

const failingIn = memo((cells: CaseResults) =>
  [...cells.keys()].filter((id) => cells.get(id)!.some(({ result }) => result.outcome !== "pass")),
);

function among(cases: readonly Case[], ...lists: (readonly string[])[]): Case[] {
  const ids = new Set<string>();
  for (const list of lists) for (const id of list) ids.add(id);
  return cases.filter(({ id }) => ids.has(id));
}

const [amongFailing, amongChanged, amongFlaky] = [memo(among), memo(among), memo(among)];

export function useRowsByFilter(standings: readonly Standing[]): Record<Filter, readonly Case[]> {
  const { cases } = useLabView().cases;
  return {
    all: cases,
    failing: amongFailing(cases, ...standings.map(({ cells }) => failingIn(cells))),
    changed: amongChanged(cases, ...standings.flatMap(({ versus }) => (versus ? [versus.fixed, versus.broke] : []))),
    flaky: amongFlaky(cases, ...standings.map(({ summary }) => summary.flaky)),
  };
}

/** The text is looked for in the input, the id, the replies, the calls and the findings' codes. */
const mentioning = memo((rows: readonly Case[], wanted: string, ...variants: CaseResults[]) => {
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const mentions = ({ result: { reply, calls, findings } }: StoredResult) =>
    pattern.test(reply) ||
    (calls.length > 0 && pattern.test(JSON.stringify(calls))) ||
    findings.some(({ code }) => pattern.test(code));
  return rows.filter(
    ({ id, input }) =>
      pattern.test(input) || pattern.test(id) || variants.some((cells) => cells.get(id)?.some(mentions)),
  );
});

export function useShownRows(standings: readonly Standing[]): readonly Case[] {
  const filter = useScreen((state) => state.filter);
  // Deferred, so that the key shows before every reply has been searched.
  const wanted = useDeferredValue(useScreen((state) => state.search).trim());
  const narrowed = useScreen((state) => state.narrowed);
  const rows = useRowsByFilter(standings)[filter];
  const found = wanted === "" ? rows : mentioning(rows, wanted, ...standings.map(({ cells }) => cells));
  return narrowed ? among(found, narrowed.cases) : found;
}
