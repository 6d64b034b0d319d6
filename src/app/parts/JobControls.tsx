import { useWords } from "../ui/page-hooks";
import { useIsBusy, useJob, useSession } from "./session";

export function ProgressBar() {
  const t = useWords();
  const progress = useJob((state) => state.progress);
  if (!progress) return null;
  const { done, total, leftMs, isWaiting } = progress;
  return (
    <span className="row">
      <progress aria-label={t.bench.progress} value={total > 0 ? done : undefined} max={total || 1} />
      {isWaiting && <output className="muted">{t.notices.otherTab}</output>}
      {total > 0 && (
        <span className="muted">
          {t.bench.done(done, total)}
          {leftMs !== null && ` · ${t.bench.left(t.duration(Math.ceil(leftMs / 1000) * 1000))}`}
        </span>
      )}
    </span>
  );
}

/** Starts a job, and stops whichever is running. The second click of a double click would undo the first. */
export function JobButton({ label, onStart }: { label: string; onStart: () => Promise<void> }) {
  const t = useWords();
  const { job } = useSession();
  const isBusy = useIsBusy();
  return (
    <button className="button primary" onClick={({ detail }) => void (detail > 1 || (isBusy ? job.stop() : onStart()))}>
      {isBusy ? t.run.stop : label}
    </button>
  );
}
