import "./bench.css";
import { benchWarnings } from "../../core/bench/bench";
import { warningsOf } from "../../core/bench/report";
import { Obstacle } from "../engine/Obstacle";
import { useLabView } from "../lab/view";
import { prefer, usePreferences } from "../preferences";
import { Empty } from "../ui/controls";
import { ProblemNote } from "../ui/ProblemNote";
import { useAllWords } from "../words";
import { Grid } from "./Grid";
import { ModelTable } from "./ModelTable";
import { ScoreCard } from "./ScoreCard";
import { useBenchStandings, useShownStandings } from "./standings";
import { useBench } from "./store";

export function BenchPanel() {
  const t = useAllWords();
  const { variants, cases } = useLabView();
  const repeats = usePreferences((state) => state.repeats);
  const problem = useBench((state) => state.problem);
  const all = useBenchStandings();
  const standings = useShownStandings(all);
  const model = standings[0]?.view.axes?.model;
  const [repeatWarning] = benchWarnings(
    variants.flatMap(({ read }) => read?.variant ?? []),
    repeats,
  );
  const warnings = [...cases.warnings, ...(repeatWarning ? [repeatWarning] : []), ...warningsOf(all)];
  const origins = new Set(
    standings.flatMap(({ scored: [cell] }) => (cell ? t.run.origin(cell.model, cell.engine) : [])),
  );
  return (
    <>
      {problem && <Obstacle problem={problem} />}
      {warnings.map((warning, index) => (
        <ProblemNote key={index} problem={warning} tone="warn" />
      ))}
      {cases.cases.length === 0 ? (
        <Empty title={t.bench.noCases}>
          <span>{t.bench.noCasesHint}</span>
          <button className="button" onClick={() => prefer({ view: "cases" })}>
            {t.bench.editCases}
          </button>
        </Empty>
      ) : (
        <>
          {model !== undefined ? (
            <ModelTable standings={all} shown={model} />
          ) : (
            <div className="columns score-cards">
              {standings.map((standing) => (
                <ScoreCard key={standing.view.spec.name} standing={standing} />
              ))}
            </div>
          )}
          <Grid standings={standings} />
          {origins.size > 0 && <p className="muted origin bench-origin">{[...origins].join(" · ")}</p>}
        </>
      )}
    </>
  );
}
