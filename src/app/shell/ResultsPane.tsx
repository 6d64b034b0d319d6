import { ChevronDown } from "lucide-react";
import type { ComponentType } from "react";
import { useStore } from "zustand";
import { expectsNoAnswer } from "../../core/cases/task";
import { RunPanel } from "../panels/run/RunPanel";
import { RunToolbar } from "../panels/run/RunToolbar";
import { useIsGoalDue } from "../parts/guide";
import { useLab, useResults, useSelectedView } from "../parts/session";
import { prefer, RESULTS_TABS, type ResultsTab } from "../state/preferences";
import { program } from "../state/program";
import { Boundary } from "../ui/Boundary";
import { usePreferences, useWords } from "../ui/page-hooks";
import { MenuItem, Popover } from "../ui/Popover";
import {
  BenchPanel,
  BenchToolbar,
  ClassPanel,
  ClassToolbar,
  ContextPanel,
  ContextToolbar,
  ExperimentsPanel,
  ExperimentsToolbar,
  GoalNote,
  LogPanel,
  LogToolbar,
  NotebookPanel,
  NotebookToolbar,
  ProgramPanel,
  ProgramToolbar,
  RepliesPanel,
  RepliesToolbar,
  ServerWarnings,
} from "./lazy-panels";
import { StandInNote } from "./StandInNote";

const TABS: Record<ResultsTab, [Toolbar: ComponentType, Panel: ComponentType]> = {
  run: [RunToolbar, RunPanel],
  bench: [BenchToolbar, BenchPanel],
  replies: [RepliesToolbar, RepliesPanel],
  program: [ProgramToolbar, ProgramPanel],
  experiments: [ExperimentsToolbar, ExperimentsPanel],
  context: [ContextToolbar, ContextPanel],
  log: [LogToolbar, LogPanel],
  notebook: [NotebookToolbar, NotebookPanel],
  class: [ClassToolbar, ClassPanel],
};

/** Replies stays off a lesson's first screen, where there is nothing to read yet. Without answers, it is the way in. */
function useMainTabs(): ResultsTab[] {
  const hasResults = useResults(({ results }) => results.size > 0);
  const lacksAnswers = useLab(({ view }) => view.cases.cases.some(expectsNoAnswer));
  const hasProgram = useStore(program, ({ relay, conversations }) => relay !== "none" || conversations.length > 0);
  return [
    "run",
    "bench",
    ...(hasResults || lacksAnswers ? (["replies"] as const) : []),
    ...(hasProgram ? (["program"] as const) : []),
  ];
}

export function ResultsPane() {
  const t = useWords();
  const tab = usePreferences((state) => state.tab);
  const [Toolbar, Panel] = TABS[tab];
  const goal = useLab(({ view }) => view.manifest?.goal);
  const selected = useSelectedView();
  const isGoalDue = useIsGoalDue();
  const mainTabs = useMainTabs();
  const isMain = mainTabs.includes(tab);
  return (
    <section className="half" aria-label={t.tabs.label}>
      <div className="results-bar">
        <fieldset className="tabs" aria-label={t.tabs.label}>
          {mainTabs.map((name) => (
            <button key={name} aria-pressed={name === tab} onClick={() => prefer({ tab: name })}>
              {t.tabs[name]}
            </button>
          ))}
          <Popover
            className={isMain ? "row" : "row current"}
            label={isMain ? t.tabs.more : t.tabs.more + t.colon + t.tabs[tab]}
            face={
              <>
                {isMain ? t.tabs.more : t.tabs[tab]} <ChevronDown size={13} aria-hidden />
              </>
            }
          >
            {RESULTS_TABS.filter((name) => !mainTabs.includes(name)).map((name) => (
              <MenuItem key={name} aria-pressed={name === tab} onClick={() => prefer({ tab: name })}>
                {t.tabs[name]}
              </MenuItem>
            ))}
          </Popover>
        </fieldset>
        <Boundary key={tab}>
          <Toolbar />
        </Boundary>
      </div>
      <div className="results-body">
        <Boundary key={tab}>
          {isMain && tab !== "program" && (
            <>
              <StandInNote />
              <ServerWarnings />
              {goal && isGoalDue && tab !== "replies" && selected && <GoalNote view={selected} />}
            </>
          )}
          <Panel />
        </Boundary>
      </div>
    </section>
  );
}
