import { lazy, type ComponentType } from "react";
import { RunPanel } from "../panels/run/RunPanel";
import { RunToolbar } from "../panels/run/RunToolbar";
import { ServerWarnings } from "../parts/ServerWarnings";
import { RESULTS_TABS, type ResultsTab } from "../state/places";
import { prefer } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { Choice } from "../ui/controls";
import { usePreferences, useWords } from "../ui/page-hooks";
import { StandInNote } from "./StandInNote";

const BenchPanel = lazy(() => import("../panels/bench/BenchPanel").then((panel) => ({ default: panel.BenchPanel })));
const BenchToolbar = lazy(() =>
  import("../panels/bench/BenchToolbar").then((panel) => ({ default: panel.BenchToolbar })),
);
const ContextPanel = lazy(() =>
  import("../panels/context/ContextPanel").then((panel) => ({ default: panel.ContextPanel })),
);
const ContextToolbar = lazy(() =>
  import("../panels/context/ContextPanel").then((panel) => ({ default: panel.ContextToolbar })),
);
const ExperimentsPanel = lazy(() =>
  import("../panels/experiments/ExperimentsPanel").then((panel) => ({ default: panel.ExperimentsPanel })),
);
const ExperimentsToolbar = lazy(() =>
  import("../panels/experiments/ExperimentsPanel").then((panel) => ({ default: panel.ExperimentsToolbar })),
);
const LogPanel = lazy(() => import("../panels/log/LogPanel").then((panel) => ({ default: panel.LogPanel })));
const LogToolbar = lazy(() => import("../panels/log/LogPanel").then((panel) => ({ default: panel.LogToolbar })));
const NotebookPanel = lazy(() =>
  import("../panels/notebook/NotebookPanel").then((panel) => ({ default: panel.NotebookPanel })),
);
const NotebookToolbar = lazy(() =>
  import("../panels/notebook/NotebookPanel").then((panel) => ({ default: panel.NotebookToolbar })),
);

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
