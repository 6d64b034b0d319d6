// What is said of a run as a whole, on the stage and in its one-line summary.
import type { VariantView } from "../../../core/lab/read-lab";
import { eventsOf } from "../../../core/run/events";
import { underMarks } from "../../../core/score/score";
import { useRuns, useRunSubject } from "../session";
import { useOrigin } from "../targets";
import { stalenessOf, type StageRun } from "../../state/stage/stage-run";
import { useWords } from "../../ui/page-hooks";
import { ScoreBadge } from "../../views/Verdict";

/** A reply is shown under its marks while it is the answer to a case, as the case and the variant are now. */
export function useStanding(run: StageRun, view: VariantView | undefined) {
  const subject = useRunSubject();
  const stageRuns = useRuns((state) => state.stageRuns);
  const now = useOrigin(view);
  const staleness = view ? stalenessOf(run, stageRuns, now, subject) : null;
  const { parent, score } = run;
  const isOfCase = "id" in subject && !staleness && parent === null;
  return { staleness, score: isOfCase && score ? underMarks(score, subject, run.variant.schema !== null) : score };
}

export function Status({ run, view }: { run: StageRun; view?: VariantView }) {
  const t = useWords();
  const { staleness, score } = useStanding(run, view);
  const { variant, events, stop, pause } = run;
  const state = pause ? "waiting" : !stop ? "stopped" : eventsOf(events, "asked").length > 0 ? "running" : "queued";
  return (
    <>
      <output aria-label={variant.name}>
        {score ? (
          <ScoreBadge score={score} hasSchema={variant.schema !== null} isStale={staleness !== null} />
        ) : (
          <span className={pause ? "badge asking" : "badge"}>{t.run[state]}</span>
        )}
      </output>
      {staleness && (
        <span className="badge" title={t.run.staleHints[staleness]}>
          {t.run.stale[staleness]}
        </span>
      )}
    </>
  );
}
