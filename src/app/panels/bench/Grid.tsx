import { useDeferredValue, useState } from "react";
import { among, casesByFilter, mentioning } from "../../../core/bench/filters";
import type { BenchView } from "../../../core/bench/model-axis";
import type { StoredResult } from "../../../core/bench/results";
import type { Standing } from "../../../core/bench/standings";
import type { Case } from "../../../core/lab/cases";
import { expectedText } from "../../../core/lab/checks";
import { reasonOf } from "../../../messages/reasons";
import { useLabView, useScreen } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { VirtualTable } from "../../ui/VirtualTable";
import { letterOf, OutcomeBadge } from "../../views/badges";
import { RunDialog } from "./RunDialog";

const ROW_HEIGHT = 24;

function useShownRows(standings: readonly Standing[]): readonly Case[] {
  const filter = useScreen((state) => state.filter);
  // Deferred, so that the key shows before every reply has been searched.
  const wanted = useDeferredValue(useScreen((state) => state.search).trim());
  const narrowed = useScreen((state) => state.narrowed);
  const rows = casesByFilter(useLabView().cases.cases, standings)[filter];
  const found = wanted === "" ? rows : mentioning(rows, wanted, ...standings.map(({ cells }) => cells));
  return narrowed ? among(found, narrowed.cases) : found;
}

function GridCell({
  cells,
  isStale,
  onOpen,
}: {
  cells: readonly StoredResult[];
  isStale: boolean;
  onOpen: (shown: StoredResult) => void;
}) {
  const t = useWords();
  const scored = cells.filter(({ result }) => result.outcome !== "error");
  // Of several repeats, the one that failed is the one worth reading.
  const shown = scored.find(({ result }) => result.outcome !== "pass") ?? scored[0] ?? cells[0];
  if (!shown) return null;
  const passes = scored.filter(({ result }) => result.outcome === "pass").length;
  const reason = reasonOf(shown.result, t);
  const { outcome } = shown.result;
  const name = passes > 0 && passes < scored.length ? t.bench.flaky : t.outcomes[outcome];
  return (
    <button className={isStale ? "grid-cell stale" : "grid-cell"} title={reason} onClick={() => onOpen(shown)}>
      <OutcomeBadge outcome={outcome} text={cells.length > 1 ? `${name} ${passes}/${scored.length}` : name} />
      {isStale && <span className="badge">{t.bench.stale}</span>}
      <span className="muted clip">{reason}</span>
    </button>
  );
}

export function Grid({ standings }: { standings: readonly Standing[] }) {
  const rows = useShownRows(standings);
  const t = useWords();
  const [open, setOpen] = useState<{ cells: readonly StoredResult[]; shown: StoredResult; view: BenchView } | null>(
    null,
  );
  const header = (
    <>
      <th className="case-column">{t.bench.case}</th>
      <th className="expected-column">{t.bench.expected}</th>
      {standings.map(({ view }) => (
        <th key={view.index} className="variant-column">
          {letterOf(view.index)} · {view.axes?.variant ?? view.spec.name}
        </th>
      ))}
    </>
  );
  function cellsOf(index: number) {
    const row = rows[index]!;
    const expected = expectedText(row.expect, t.checks);
    return (
      <>
        <th scope="row" title={row.input}>
          {row.input}
        </th>
        <td className="muted" title={expected}>
          {expected}
        </td>
        {standings
          .map(({ cells }) => cells.get(row.id) ?? [])
          .map((cells, column) => (
            <td key={column} className="outcome-cell">
              <GridCell
                cells={cells}
                isStale={cells.some((cell) => !standings[column]!.isCurrent(cell, row))}
                onOpen={(shown) => setOpen({ cells, shown, view: standings[column]!.view })}
              />
            </td>
          ))}
      </>
    );
  }
  return (
    <div className="card grid-card">
      <VirtualTable
        label={t.bench.grid}
        className="grid"
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        header={header}
        row={cellsOf}
      />
      {open && <RunDialog {...open} onClose={() => setOpen(null)} />}
    </div>
  );
}
