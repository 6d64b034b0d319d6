// Ticks the steps of a guide that the user has done.
import { useEffect } from "react";
import type { Deed, GuideStep } from "../../../core/lab/guide";
import { editsIn, isMade } from "../../../core/lab/guide-edits";
import type { Standing } from "../../../core/report/standings";
import { useBench, useStandings } from "../../parts/bench";
import { useOwnGrade } from "../../parts/goal";
import { useGuideProgress } from "../../parts/guide";
import {
  useIsBusy,
  useLabView,
  useOpenLab,
  useRuns,
  useScreen,
  useSelectedView,
  useSession,
} from "../../parts/session";
import { advance } from "../../state/guide-progress";
import { usePreferences } from "../../ui/page-hooks";

interface Watched {
  steps: readonly GuideStep[];
  standings: readonly Standing[];
  /** The variant that the goal is about. */
  attempt: Standing;
}

function Watcher({ steps, standings, attempt }: Watched) {
  const { id } = useSession();
  const { step: current, ticked, choices } = useGuideProgress();
  const { files } = useOpenLab();
  const own = useOwnGrade(attempt.view);
  const { judge } = useBench().report;
  const isBusy = useIsBusy();
  const hasRun = useRuns(
    ({ stageRuns }) => stageRuns.every(({ stop }) => !stop) && stageRuns.some(({ score }) => !score?.error),
  );
  const isReviewing = useScreen(({ reviewed }) => reviewed !== null);
  const showsCode = useScreen(({ exported }) => exported !== null);
  const tab = usePreferences((state) => state.tab);
  const isBenched =
    !isBusy &&
    standings.every(({ isStale, summary }) => !isStale && (summary.score !== null || summary.counts.unchecked > 0));

  // What may be so by chance counts for the step that asks for it, and not for those to come.
  const tests: Record<Deed, (step: GuideStep, at: number) => boolean> = {
    choice: (_, at) => at in choices,
    run: (_, at) => at === current && hasRun,
    bench: () => isBenched,
    review: (_, at) => at === current && isReviewing,
    context: (_, at) => at === current && tab === "context",
    edit: ({ task }) => isBenched && editsIn(task).every((edit) => isMade(files, edit)),
    variant: (_, at) => at === current && isBenched && standings.length > 1,
    code: (_, at) => at === current && showsCode,
    program: (_, at) => at === current && tab === "program",
    marks: () => judge?.checked ?? false,
    goal: (_, at) => at === current && own?.grade.goalMet === true,
  };
  const byName = new Map(Object.entries(tests));
  const done = steps.flatMap((step, at) => (!ticked.includes(at) && byName.get(step.deed ?? "")?.(step, at) ? at : []));
  useEffect(() => {
    if (done.length > 0) advance(id, { ticked: [...ticked, ...done] });
  });
  return null;
}

export function Ticker({ steps }: { steps: readonly GuideStep[] }) {
  const standings = useStandings();
  const selected = useSelectedView()?.spec.name;
  const name = useLabView().manifest?.goal?.variant ?? selected;
  const attempt = standings.find(({ view }) => view.spec.name === name) ?? standings[0];
  return attempt && <Watcher steps={steps} standings={standings} attempt={attempt} />;
}
