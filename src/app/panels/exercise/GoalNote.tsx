import "./exercise.css";
import { useState } from "react";
import type { VariantView } from "../../../core/lab/read-lab";
import { OutcomeBadge, VariantName } from "../../../display/badges";
import { scoreText } from "../../../messages/verdict";
import { useOwnGrade } from "../../parts/goal";
import { useIsBusy, useJob, useSession } from "../../parts/session";
import { gradeOwn } from "../../state/library/grading";
import { prefer } from "../../state/preferences";
import { useWords } from "../../ui/page-hooks";
import { Obstacle } from "../../views/Obstacle";
import { HandInDialog } from "./HandInDialog";

/** What the learner is to reach, and how near the instructor will find this variant. */
export function GoalNote({ view }: { view: VariantView }) {
  const t = useWords();
  const session = useSession();
  const [isHandingIn, setHandingIn] = useState(false);
  const isBusy = useIsBusy();
  const failure = useJob((state) => (state.failure?.kind === "goal" ? state.failure.problem : undefined));
  const own = useOwnGrade(view);
  if (!own) return null;
  const { exercise, leftOut, grade } = own;
  const { score, missing, promptTokens, goalMet } = grade;
  const goal = exercise.view.manifest!.goal!;
  const figures = [
    ...(missing === 0 && score !== null ? [scoreText(grade, t)] : []),
    ...(goal.maxPromptTokens !== null && promptTokens !== null ? [t.run.tokens(promptTokens)] : []),
  ];
  const needsGrading = leftOut.length > 0 && missing > 0;
  // The page starts a server only as the lab has it now.
  const canGrade = !leftOut.includes("servers");
  // The bench shows the faults of the learner's own variant.
  const problem = failure ?? (leftOut.length > 0 || (view.read && !grade.graded) ? grade.problem : undefined);

  function start(): void {
    // That tab has the progress, and Stop.
    prefer({ tab: "bench" });
    void gradeOwn(session, own!);
  }

  return (
    <section className="card row wrap goal" aria-label={t.exercise.goal}>
      <p className="grow">
        <strong>{t.exercise.reach(t.percent(goal.score), goal.maxPromptTokens)}</strong>{" "}
        <span className="muted">{t.exercise.mayEdit(goal.edit, goal.variant)}</span>
      </p>
      <output className="row">
        <VariantName index={view.index} name={view.spec.name} />
        <span className="muted">{figures.join(" · ")}</span>
        {goalMet === null ? (
          !needsGrading && <span className="badge">{t.exercise.benchFirst}</span>
        ) : (
          <OutcomeBadge outcome={goalMet ? "pass" : "wrong"} text={goalMet ? t.exercise.met : t.exercise.notYet} />
        )}
      </output>
      <button className="button small" onClick={() => setHandingIn(true)}>
        {t.exercise.handIn}
      </button>
      {leftOut.length > 0 && (
        <p className="left-out">
          {t.exercise.leftOut(leftOut)} {needsGrading && !canGrade && t.exercise.undoServers}
          {needsGrading && canGrade && (
            <button className="button small" disabled={isBusy} onClick={start}>
              {t.exercise.gradeOwn}
            </button>
          )}
        </p>
      )}
      {problem && <Obstacle problem={problem} tone="warn" />}
      {isHandingIn && <HandInDialog goal={goal} first={view} onClose={() => setHandingIn(false)} />}
    </section>
  );
}
