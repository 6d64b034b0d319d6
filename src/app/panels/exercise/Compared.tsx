import { useState } from "react";
import { writtenText } from "../../../core/run/tokens";
import { compare, verdictOf } from "../../../core/score/summary";
import { scoreText } from "../../../messages/verdict";
import { useClassroom, useSession } from "../../parts/session";
import { putOnStage } from "../../state/library/grading";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import type { GradeRow } from "./grades";

function Work({ row }: { row: GradeRow }) {
  const { label, score, graded, received } = row;
  const t = useWords();
  const hidesNames = useClassroom((state) => state.hidesNames);
  const notebook = hidesNames ? [] : received.value!.notebook;
  return (
    <section className="stack" aria-label={label}>
      <h3>{score === null ? label : `${label} · ${scoreText(row, t)}`}</h3>
      <pre className="well" tabIndex={0} data-focus>
        {writtenText(graded!.variant)}
      </pre>
      {notebook.length > 0 && <h4>{t.tabs.notebook}</h4>}
      {notebook.map(({ run, scores, note }, at) => (
        <p key={at} className="notebook-line">
          <span className="muted">
            {[
              t.notebook.entry(run),
              ...Object.entries(scores).map(([name, each]) => `${name} ${t.percent(each)}`),
            ].join(" · ")}
          </span>{" "}
          {note}
        </p>
      ))}
    </section>
  );
}

function Difference({ first, second }: { first: GradeRow; second: GradeRow }) {
  const t = useWords();
  const [comparison] = compare(first.results, [second.results]);
  if (first.missing + second.missing > 0) return null;
  const { fixed, broke, toMark } = comparison!;
  if (toMark) return <p>{`${t.review.says.open(first.label, second.label)} ${t.review.dependsOn(toMark)}`}</p>;
  return (
    <p>
      {t.exercise.differ(first.label, broke.length, second.label, fixed.length, verdictOf(comparison!) !== "unclear")}
    </p>
  );
}

/** The work of the one or two learners who are ticked. */
export function Compared({ rows }: { rows: readonly GradeRow[] }) {
  const t = useWords();
  const session = useSession();
  const picked = useClassroom((state) => state.picked);
  const [isOpen, setOpen] = useState(false);
  const chosen = rows.filter(({ received, graded }) => graded && picked.includes(received));
  const [first, second] = chosen;
  if (!first) return null;
  const title = chosen.map(({ label }) => label).join(" · ");
  return (
    <div className="card row wrap compared">
      <strong className="clip grow">{title}</strong>
      <button className="button" onClick={() => setOpen(true)}>
        {second ? t.exercise.sideBySide : t.exercise.read}
      </button>
      <button
        className="button"
        onClick={() =>
          putOnStage(
            session,
            chosen.map(({ label, received }) => ({ label, handIn: received.value! })),
          )
        }
      >
        {t.exercise.onStage}
      </button>
      {isOpen && (
        <Dialog title={title} wide onClose={() => setOpen(false)}>
          {second && <Difference first={first} second={second} />}
          <div className="works">
            {chosen.map((row, at) => (
              <Work key={at} row={row} />
            ))}
          </div>
        </Dialog>
      )}
    </div>
  );
}
