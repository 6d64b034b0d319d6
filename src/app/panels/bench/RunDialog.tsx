import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { BenchView } from "../../../core/bench/model-axis";
import type { StoredResult } from "../../../core/bench/results";
import { eventsOf } from "../../../core/run/events";
import { totalsText } from "../../../messages/steps";
import { FindOut } from "../../parts/FindOut";
import { useLabView, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { newId } from "../../state/saving";
import type { BrokenRules } from "../../state/session/screen";
import { Choice } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { VariantName } from "../../views/badges";
import { Timeline } from "../../views/Timeline";
import { Checks, ScoreBadge } from "../../views/Verdict";

interface RunDialogProps {
  /** The repeats of one case by one variant. */
  cells: readonly StoredResult[];
  shown: StoredResult;
  view: BenchView;
  onClose: () => void;
}

export function RunDialog({ cells, shown, view, onClose }: RunDialogProps) {
  const t = useWords();
  const { id, results, runs, screen } = useSession();
  const [cell, setCell] = useState(shown);
  const { result, runKey, finished } = cell;
  const totals = totalsText(result, t);
  const { data: run } = useQuery({
    queryKey: ["run", id, runKey, finished],
    queryFn: async () => (await results.loadRun(runKey)) ?? null,
    gcTime: 0,
  });
  const name = view.axes?.variant ?? view.spec.name;
  const variant = { schemaText: run?.schemaText ?? "", showRule: (rules: BrokenRules) => screen.showRule(name, rules) };
  const now = useLabView().variants.find(({ spec }) => spec.name === name)?.read?.variant;

  const given = eventsOf(run?.events ?? [], "started")[0]?.messages ?? [];

  function openInRun(): void {
    if (!run || !now) return;
    const { events, exchanges, schemaText } = run;
    const { variantHash, engine, model, setup, file } = cell;
    const trial = {
      id: newId(),
      variant: { ...now, schemaText },
      variantHash,
      engine,
      model,
      setup,
      file,
      events,
      exchanges,
      score: result,
    };
    runs.adopt({ ...trial, parent: null, continues: false, given: given.length }, result.input, result.case);
    prefer({ tab: "run" });
  }
  return (
    <Dialog wide title={t.run.of(view.spec.name)} onClose={onClose}>
      <div className="row wrap">
        <VariantName index={view.index} name={view.spec.name} />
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
      {run && <Timeline key={runKey} events={run.events} variant={variant} exchanges={run.exchanges} />}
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
