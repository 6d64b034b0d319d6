import "./bench.css";
import { benchWarnings } from "../../../core/bench/cells";
import { warningsOf } from "../../../core/bench/report";
import { useJob, useLabView } from "../../parts/session";
import { useBenchStandings, useShownStandings } from "../../parts/standings";
import { prefer } from "../../state/preferences";
import { Empty } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { ProblemNote } from "../../ui/ProblemNote";
import { Obstacle } from "../../views/Obstacle";
import { Grid } from "./Grid";
import { ModelTable } from "./ModelTable";
import { ScoreCard } from "./ScoreCard";

export function BenchPanel() {
  const t = useWords();
  const { variants, cases } = useLabView();
  const repeats = usePreferences((state) => state.repeats);
  const problem = useJob(({ failure }) => failure?.kind === "bench" && failure.problem);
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
