import "./exercise.css";
import { useState } from "react";
import { meetsGoal, type Goal } from "../../../core/lab/goal";
import type { Standing } from "../../../core/report/standings";
import { useAttainment } from "../../parts/goal";
import { useSelectedView } from "../../parts/session";
import { useStandings } from "../../parts/standings";
import { useWords } from "../../ui/page-hooks";
import { OutcomeBadge, VariantName } from "../../views/badges";
import { HandInDialog } from "./HandInDialog";

function Progress({ goal, standing }: { goal: Goal; standing: Standing }) {
  const t = useWords();
  const attainment = useAttainment(goal, standing);
  const { isWhole, promptTokens } = attainment;
  const { view, summary } = standing;
  const isMet = meetsGoal(goal, attainment);
  const figures = [
    ...(isWhole ? [t.percent(summary.score!)] : []),
    ...(goal.maxPromptTokens !== null && promptTokens !== null ? [t.run.tokens(promptTokens)] : []),
  ];
  return (
    <output className="row">
      <VariantName index={view.index} name={view.spec.name} />
      <span className="muted">{figures.join(" · ")}</span>
      {isMet === null ? (
        <span className="badge">{t.exercise.benchFirst}</span>
      ) : (
        <OutcomeBadge outcome={isMet ? "pass" : "wrong"} text={isMet ? t.exercise.met : t.exercise.notYet} />
      )}
    </output>
  );
}

/** What the learner is to reach, and how near the selected variant is. */
export function GoalNote({ goal }: { goal: Goal }) {
  const t = useWords();
  const [isHandingIn, setHandingIn] = useState(false);
  const standings = useStandings();
  const selected = useSelectedView();
  const standing = standings.find(({ view }) => view.index === selected?.index);
  return (
    <section className="card row wrap goal" aria-label={t.exercise.goal}>
      <p className="grow">
        <strong>{t.exercise.reach(t.percent(goal.score), goal.maxPromptTokens)}</strong>{" "}
        <span className="muted">{t.exercise.mayEdit(goal.edit, goal.variant)}</span>
      </p>
      {standing && <Progress goal={goal} standing={standing} />}
      <button className="button small" onClick={() => setHandingIn(true)}>
        {t.exercise.handIn}
      </button>
      {isHandingIn && standing && (
        <HandInDialog goal={goal} standings={standings} first={standing} onClose={() => setHandingIn(false)} />
      )}
    </section>
  );
}
