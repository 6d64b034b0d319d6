import type { ComponentType } from "react";
import { RunPanel } from "../panels/run/RunPanel";
import { RunToolbar } from "../panels/run/RunToolbar";
import { ServerWarnings } from "../parts/ServerWarnings";
import { prefer, RESULTS_TABS, type ResultsTab } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { Choice } from "../ui/controls";
import { usePreferences, useWords } from "../ui/page-hooks";
import {
  BenchPanel,
  BenchToolbar,
  ContextPanel,
  ContextToolbar,
  ExperimentsPanel,
  ExperimentsToolbar,
  LogPanel,
  LogToolbar,
  NotebookPanel,
  NotebookToolbar,
} from "./lazy-panels";
import { StandInNote } from "./StandInNote";

const TABS: Record<ResultsTab, [Toolbar: ComponentType, Panel: ComponentType]> = {
  run: [RunToolbar, RunPanel],
  bench: [BenchToolbar, BenchPanel],
  experiments: [ExperimentsToolbar, ExperimentsPanel],
  context: [ContextToolbar, ContextPanel],
  log: [LogToolbar, LogPanel],
  notebook: [NotebookToolbar, NotebookPanel],
};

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
