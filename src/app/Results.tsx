import type { ComponentType } from "react";
import { StandInNote } from "./engine/StandInNote";
import { later, loadRest } from "./later";
import { RESULTS_TABS, type ResultsTab } from "./panels";
import { prefer, usePreferences } from "./preferences";
import { RunPanel } from "./run/RunPanel";
import { RunToolbar } from "./run/RunToolbar";
import { ServerWarnings } from "./servers/ServerWarnings";
import { Boundary } from "./ui/Boundary";
import { Choice } from "./ui/controls";
import { useWords } from "./words";

const BenchPanel = later((rest) => rest.BenchPanel);
const BenchToolbar = later((rest) => rest.BenchToolbar);
const ContextPanel = later((rest) => rest.ContextPanel);
const ContextToolbar = later((rest) => rest.ContextToolbar);
const ExperimentsPanel = later((rest) => rest.ExperimentsPanel);
const ExperimentsToolbar = later((rest) => rest.ExperimentsToolbar);
const LogPanel = later((rest) => rest.LogPanel);
const LogToolbar = later((rest) => rest.LogToolbar);
const NotebookPanel = later((rest) => rest.NotebookPanel);
const NotebookToolbar = later((rest) => rest.NotebookToolbar);

const TABS: Record<ResultsTab, [Toolbar: ComponentType, Panel: ComponentType]> = {
  run: [RunToolbar, RunPanel],
  bench: [BenchToolbar, BenchPanel],
  experiments: [ExperimentsToolbar, ExperimentsPanel],
  context: [ContextToolbar, ContextPanel],
  log: [LogToolbar, LogPanel],
  notebook: [NotebookToolbar, NotebookPanel],
};

export function runCurrentTab(): void {
  const isBench = usePreferences.getState().tab === "bench";
  void loadRest().then((rest) => (isBench ? rest.startBench() : rest.startRuns()));
}

export function Results() {
  const t = useWords();
  const tab = usePreferences((state) => state.tab);
  const [Toolbar, Panel] = TABS[tab];
  return (
    <section className="half" aria-label={t.tabs.label}>
      <div className="results-bar">
        <Choice
          look="tabs"
          label={t.tabs.label}
          value={tab}
          options={RESULTS_TABS.map((name) => [name, t.tabs[name]])}
          onChange={(name) => prefer({ tab: name })}
        />
        <Boundary key={tab}>
          <Toolbar />
        </Boundary>
      </div>
      <div className="results-body">
        <Boundary key={tab}>
          {(tab === "run" || tab === "bench") && (
            <>
              <StandInNote />
              <ServerWarnings />
            </>
          )}
          <Panel />
        </Boundary>
      </div>
    </section>
  );
}
