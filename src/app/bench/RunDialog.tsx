import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useOpenLab } from "../lab/store";
import { FindingNote } from "../run/FindingNote";
import { Timeline } from "../run/Timeline";
import { Checks, ScoreBadge, useTotals } from "../run/Verdict";
import type { StoredCell } from "../storage/database";
import { VariantName } from "../ui/badges";
import { Choice } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../words";
import { loadRun } from "./running";

interface RunDialogProps {
  /** The repeats of one case by one variant. */
  cells: readonly StoredCell[];
  shown: StoredCell;
  index: number;
  onClose: () => void;
}

export function RunDialog({ cells, shown, index, onClose }: RunDialogProps) {
  const t = useWords();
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
  // A case that checks fields asks for JSON even where the loop, with no schema, did not.
  const fromScoring =
    run?.events.findLast((event) => event.type === "replied")?.findings.length === 0 && result.outcome === "invalid";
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
      {fromScoring &&
        result.findings
          .filter(({ decisive, code }) => decisive && code !== "context-overflow")
          .map((finding) => <FindingNote key={finding.code} finding={finding} variant={variant} />)}
      <Checks score={result} />
    </Dialog>
  );
}
