import { useState } from "react";
import type { Standing } from "../../../core/report/standings";
import { scoreText } from "../../../messages/verdict";
import { useJob } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";

const STEPS = 4;

/** For a screen reader: the bench's progress by quarters, and then its scores. */
export function Announcer({ standings }: { standings: readonly Standing[] }) {
  const t = useWords();
  const share = useJob(
    ({ progress }) => progress && Math.floor((STEPS * progress.done) / (progress.total || 1)) / STEPS,
  );
  const [hasRun, setHasRun] = useState(false);
  if (share !== null && !hasRun) setHasRun(true);
  const scores = standings.flatMap(({ view, summary }) =>
    summary.score === null ? [] : `${view.spec.name} ${scoreText(summary, t)}`,
  );
  return (
    <output className="unseen">
      {share !== null ? t.bench.running(t.percent(share)) : hasRun && t.bench.ended(scores)}
    </output>
  );
}
