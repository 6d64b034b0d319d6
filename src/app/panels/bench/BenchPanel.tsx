import "../../../display/score-bar.css";
import "./bench.css";
import { memo } from "../../../core/base/memo";
import { isRemark } from "../../../core/base/problem";
import { benchWarnings } from "../../../core/bench/plan";
import { labWarnings } from "../../../core/lab/check-lab";
import { warningsOf } from "../../../core/report/report";
import type { Standing } from "../../../core/report/standings";
import { doubtfulPasses } from "../../../core/score/doubtful";
import type { Result } from "../../../core/score/score";
import { ProblemNote } from "../../../display/ProblemNote";
import { useBench } from "../../parts/bench";
import { useCallProblems, useJob, useLabView } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { Empty } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Obstacle } from "../../views/Obstacle";
import { Filters } from "./Filters";
import { ModelTable } from "./ModelTable";
import { NextStep, useNextSteps } from "./NextStep";
import { Causes, Remarks } from "./Remarks";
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
  const { report, standings: all, onModel: standings } = useBench();
  const next = useNextSteps(report);
  const [best] = next.steps;
  // A step that mends the form of every reply has said what they have in common.
  const explained = best?.derived && best.runs.length === best.total ? best.variant.name : undefined;
  const hasResults = standings.some(({ results }) => results.length > 0);
  const model = standings[0]?.view.axes?.model;
  const [repeatWarning] = benchWarnings(
    variants.flatMap(({ read }) => read?.variant ?? []),
    repeats,
  );
  const [ofCalls] = useCallProblems();
  const warnings = [
    ...(ofCalls && !problem ? [ofCalls] : []),
    ...labWarnings(view).filter((warning) => !isRemark(warning)),
    ...doubtful(standings),
    ...(repeatWarning ? [repeatWarning] : []),
    ...warningsOf(all),
  ];
  const origins = new Set(
    standings.flatMap(({ scored: [first] }) => (first ? t.run.origin(first.model, first.engine) : [])),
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
            <ModelTable report={report} standings={all} shown={model} />
          ) : (
            <Scores report={report} standings={standings} />
          )}
          <Causes standings={standings.filter(({ view: { spec } }) => spec.name !== explained)} />
          {hasResults && <Remarks standings={standings} report={report} />}
          {best && <NextStep key={`${best.variant.name} ${best.kind}`} {...next} />}
          {hasResults && <Filters standings={standings} />}
          <Review standings={standings} />
          {origins.size > 0 && <p className="muted origin bench-origin">{[...origins].join(" · ")}</p>}
        </>
      )}
    </>
  );
}
