import { useState } from "react";
import { usePreferences } from "../preferences";
import type { StoredCell } from "../storage/database";
import { letterOf, OutcomeBadge } from "../ui/badges";
import { VirtualTable } from "../ui/VirtualTable";
import { useAllWords } from "../words";
import { expectedText, reasonOf } from "./reasons";
import { repeatsOf, useShownRows } from "./rows";
import { RunDialog } from "./RunDialog";
import type { Standing } from "./standings";

const ROW_HEIGHT = 24;

function GridCell({
  cells,
  isStale,
  onOpen,
}: {
  cells: readonly StoredCell[];
  isStale: boolean;
  onOpen: (shown: StoredCell) => void;
}) {
  const t = useAllWords();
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
  const repeats = usePreferences((state) => state.repeats);
  const t = useAllWords();
  const [open, setOpen] = useState<{ cells: StoredCell[]; shown: StoredCell; index: number } | null>(null);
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
    const expected = expectedText(row.expect, t);
    return (
      <>
        <th scope="row" title={row.input}>
          {row.input}
        </th>
        <td className="muted" title={expected}>
          {expected}
        </td>
        {standings
          .map(({ cells }) => repeatsOf(cells, row.id, repeats))
          .map((cells, column) => (
            <td key={column} className="outcome-cell">
              <GridCell
                cells={cells}
                isStale={cells.some((cell) => !standings[column]!.isCurrent(cell, row))}
                onOpen={(shown) => setOpen({ cells, shown, index: column })}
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
