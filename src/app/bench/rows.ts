// The rows of the grid, and what they can be filtered by.
import { useDeferredValue } from "react";
import type { Case } from "../../core/lab/cases";
import { memo } from "../../core/memo";
import { useLabView } from "../lab/view";
import { usePreferences } from "../preferences";
import type { StoredCell } from "../storage/database";
import type { Standing } from "./standings";
import { useBench, type Filter, type VariantCells } from "./store";

export const repeatsOf = (cells: VariantCells, id: string, repeats: number): StoredCell[] =>
  (cells.get(id) ?? []).filter(({ result }) => result.repeat <= repeats);

const failingIn = memo((cells: VariantCells, repeats: number) =>
  [...cells.keys()].filter((id) =>
    cells.get(id)!.some(({ result }) => result.outcome !== "pass" && result.repeat <= repeats),
  ),
);

function among(cases: readonly Case[], ...lists: (readonly string[])[]): Case[] {
  const ids = new Set<string>();
  for (const list of lists) for (const id of list) ids.add(id);
  return cases.filter(({ id }) => ids.has(id));
}

const [amongFailing, amongChanged, amongFlaky] = [memo(among), memo(among), memo(among)];

export function useRowsByFilter(standings: readonly Standing[]): Record<Filter, readonly Case[]> {
  const { cases } = useLabView().cases;
  const repeats = usePreferences((state) => state.repeats);
  return {
    all: cases,
    failing: amongFailing(cases, ...standings.map(({ cells }) => failingIn(cells, repeats))),
    changed: amongChanged(cases, ...standings.flatMap(({ versus }) => (versus ? [versus.fixed, versus.broke] : []))),
    flaky: amongFlaky(cases, ...standings.map(({ summary }) => summary.flaky)),
  };
}

/** The text is looked for in the input, the id, the replies, the calls and the findings' codes. */
const mentioning = memo((rows: readonly Case[], wanted: string, repeats: number, ...variants: VariantCells[]) => {
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const mentions = ({ result: { repeat, reply, calls, findings } }: StoredCell) =>
    repeat <= repeats &&
    (pattern.test(reply) ||
      (calls.length > 0 && pattern.test(JSON.stringify(calls))) ||
      findings.some(({ code }) => pattern.test(code)));
  return rows.filter(
    ({ id, input }) =>
      pattern.test(input) || pattern.test(id) || variants.some((cells) => cells.get(id)?.some(mentions)),
  );
});

export function useShownRows(standings: readonly Standing[]): readonly Case[] {
  const filter = useBench((state) => state.filter);
  // Deferred, so that the key shows before every reply has been searched.
  const wanted = useDeferredValue(useBench((state) => state.search).trim());
  const narrowed = useBench((state) => state.narrowed);
  const repeats = usePreferences((state) => state.repeats);
  const rows = useRowsByFilter(standings)[filter];
  const found = wanted === "" ? rows : mentioning(rows, wanted, repeats, ...standings.map(({ cells }) => cells));
  return narrowed ? among(found, narrowed.cases) : found;
}
