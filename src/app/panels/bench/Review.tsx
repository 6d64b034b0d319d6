// The grid of results, and beside it the case that is being read.
import { useDeferredValue, type KeyboardEvent } from "react";
import type { Case } from "../../../core/cases/task";
import { among, casesByFilter, mentioning } from "../../../core/report/filters";
import type { ComparedStanding } from "../../../core/report/stored-bench";
import { useLabView, useScreen, useSession } from "../../parts/session";
import { CasePane } from "./CasePane";
import { Grid } from "./Grid";

function useShownRows(standings: readonly ComparedStanding[]): readonly Case[] {
  const filter = useScreen((state) => state.filter);
  // Deferred, so that the key shows before every reply has been searched.
  const wanted = useDeferredValue(useScreen((state) => state.search).trim());
  const narrowed = useScreen((state) => state.narrowed);
  const rows = casesByFilter(useLabView().cases.cases, standings)[filter];
  const found = wanted === "" ? rows : mentioning(rows, wanted, ...standings.map(({ byCase }) => byCase));
  return narrowed ? among(found, narrowed.cases) : found;
}

export function Review({ standings }: { standings: readonly ComparedStanding[] }) {
  const { screen } = useSession();
  const rows = useShownRows(standings);
  const { cases } = useLabView().cases;
  const reviewed = useScreen((state) => state.reviewed);
  const standing = standings.find(({ view }) => view.spec.name === reviewed?.variant);
  // A case that was put right leaves the filter, and stays open all the same.
  const task = standing && cases.find(({ id }) => id === reviewed?.id);
  const place = task ? rows.indexOf(task) : -1;

  function move(by: number): void {
    if (!task || !reviewed) return;
    const from = cases.indexOf(task);
    const listed = new Set(rows);
    const next =
      by > 0
        ? cases.slice(from + 1).find((each) => listed.has(each))
        : cases.slice(0, from).findLast((each) => listed.has(each));
    if (next) screen.setState({ reviewed: { ...reviewed, id: next.id } });
  }

  function onKey(event: KeyboardEvent): void {
    if (event.target instanceof Element && event.target.closest("dialog, input, textarea, select")) return;
    const beside = standings[standings.indexOf(standing!) + (event.key === "ArrowLeft" ? -1 : 1)];
    if (event.key === "ArrowUp" || event.key === "ArrowDown") move(event.key === "ArrowUp" ? -1 : 1);
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      if (beside && task) screen.setState({ reviewed: { id: task.id, variant: beside.view.spec.name } });
    } else if (event.key === "Escape") screen.setState({ reviewed: null });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- The keys come from the controls inside, which have buttons for the same.
    <div className={task ? "review with-case" : "review"} onKeyDown={task && onKey}>
      <Grid standings={standings} rows={rows} open={task && { row: place, standing }} />
      {task && <CasePane standing={standing} case={task} place={place} count={rows.length} onMove={move} />}
    </div>
  );
}
