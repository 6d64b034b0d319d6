import "./bench.css";
import { memo } from "../../../core/base/memo";
import { isRemark } from "../../../core/base/problem";
import { benchWarnings } from "../../../core/bench/cells";
import { warningsOf } from "../../../core/bench/report";
import type { Standing } from "../../../core/bench/standings";
import { labWarnings } from "../../../core/lab/check-lab";
import { doubtfulPasses } from "../../../core/score/doubtful";
import type { Result } from "../../../core/score/score";
import { useJob, useLabView } from "../../parts/session";
import { useBenchStandings, useShownStandings } from "../../parts/standings";
import { prefer } from "../../state/preferences";
import { Empty } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { ProblemNote } from "../../ui/ProblemNote";
import { Obstacle } from "../../views/Obstacle";
import { Filters } from "./Filters";
import { ModelTable } from "./ModelTable";
import { Causes, Remarks, useLabFacts } from "./Remarks";
import { Review } from "./Review";
import { Scores } from "./Scores";

const doubtfulOf = memo((results: readonly Result[], name: string) => doubtfulPasses(name, results));
const doubtful = (standings: readonly Standing[]) =>
  standings.flatMap(({ view, results }) => doubtfulOf(results, view.spec.name));

export function BenchPanel() {
  const t = useWords();
  const view = useLabView();
  const { variants, cases } = view;
  const repeats = usePreferences((state) => state.repeats);
  const problem = useJob(({ failure }) => failure?.kind === "bench" && failure.problem);
  const all = useBenchStandings();
  const standings = useShownStandings(all);
  const facts = useLabFacts(standings);
  const model = standings[0]?.view.axes?.model;
  const [repeatWarning] = benchWarnings(
    variants.flatMap(({ read }) => read?.variant ?? []),
    repeats,
  );
  const warnings = [
    ...labWarnings(view).filter((warning) => !isRemark(warning)),
    ...doubtful(standings),
    ...(repeatWarning ? [repeatWarning] : []),
    ...warningsOf(all),
  ];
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
            <Scores standings={standings} isJudgeChecked={facts?.judge?.checked} />
          )}
          <Causes standings={standings} />
          {facts && <Remarks standings={standings} facts={facts} />}
          {facts && <Filters standings={standings} />}
          <Review standings={standings} />
          {origins.size > 0 && <p className="muted origin bench-origin">{[...origins].join(" · ")}</p>}
        </>
      )}
    </>
  );
}
