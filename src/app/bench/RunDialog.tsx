import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { eventsOf } from "../../core/loop/events";
import { newId } from "../lab/saving";
import { useOpenLab } from "../lab/store";
import { useLabView } from "../lab/view";
import { prefer } from "../preferences";
import { FindOut } from "../run/FindOut";
import { adoptTrial } from "../run/store";
import { Timeline } from "../run/Timeline";
import { Checks, ScoreBadge, useTotals } from "../run/Verdict";
import type { StoredCell } from "../storage/database";
import { VariantName } from "../ui/badges";
import { Choice } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAllWords } from "../words";
import { loadRun } from "./runs";

interface RunDialogProps {
  /** The repeats of one case by one variant. */
  cells: readonly StoredCell[];
  shown: StoredCell;
  index: number;
  onClose: () => void;
}

export function RunDialog({ cells, shown, index, onClose }: RunDialogProps) {
  const t = useAllWords();
  const { id } = useOpenLab();
  const [cell, setCell] = useState(shown);
  const { result, runKey, finished } = cell;
  const totals = useTotals(result);
  const { data: run } = useQuery({
    queryKey: ["run", id, runKey, finished],
    queryFn: async () => (await loadRun(id, runKey)) ?? null,
    gcTime: 0,
  });
  const variant = { name: cell.variant, schemaText: run?.schemaText ?? "" };
  const now = useLabView().variants[index]?.read?.variant;

  const given = eventsOf(run?.events ?? [], "started")[0]?.messages ?? [];

  function openInRun(): void {
    if (!run || !now) return;
    const { events, exchanges, schemaText } = run;
    const { variantHash, engine, model, setup } = cell;
    const trial = {
      id: newId(),
      variant: { ...now, schemaText },
      variantHash,
      engine,
      model,
      setup,
      events,
      exchanges,
      score: result,
    };
    adoptTrial({ ...trial, parent: null, continues: false, given: given.length }, result.input, result.case);
    prefer({ tab: "run" });
  }
  return (
    <Dialog wide title={t.run.of(cell.variant)} onClose={onClose}>
      <div className="row wrap">
        <VariantName index={index} name={cell.variant} />
        <ScoreBadge score={result} />
        {cells.length > 1 && (
          <Choice
            label={t.bench.repeats}
            value={runKey}
            options={cells.map((each) => [each.runKey, `${each.result.repeat} · ${t.outcomes[each.result.outcome]}`])}
            onChange={(key) => setCell(cells.find((each) => each.runKey === key) ?? cell)}
          />
        )}
        <span className="muted grow totals">
          {totals} · {t.run.origin(cell.model, cell.engine)}
        </span>
      </div>
      <pre className="well">{result.input}</pre>
      {run === null && <p className="muted">{t.bench.runGone}</p>}
      {run && <Timeline key={runKey} events={run.events} variant={variant} exchanges={() => run.exchanges} />}
      <Checks score={result} variant={variant} events={run?.events ?? []} />
      {run && now && (
        <div className="row">
          <FindOut variant={now} score={result} given={given} />
          <button className="button" title={t.bench.openInRunHint} onClick={openInRun}>
            {t.bench.openInRun}
          </button>
        </div>
      )}
    </Dialog>
  );
}
