import "./exercise.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Standing } from "../../../core/bench/standings";
import { meetsGoal, type Goal } from "../../../core/lab/goal";
import { countText, writtenText } from "../../../core/run/tokens";
import { useSelectedView } from "../../parts/session";
import { useStandings } from "../../parts/standings";
import { useTarget } from "../../parts/targets";
import { afterTyping, targetKey } from "../../parts/TokenCount";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { OutcomeBadge, VariantName } from "../../views/badges";
import { HandInDialog } from "./HandInDialog";
import { isWholeScore } from "./whole-score";

function usePromptTokens({ view }: Standing, isWanted: boolean): number | null {
  const target = useTarget(view.spec.settings, view.spec.name).value;
  const text = view.read && writtenText(view.read.variant);
  const { data } = useQuery({
    queryKey: ["tokens", ...targetKey(target), text],
    queryFn: ({ signal }) => afterTyping(signal).then(() => countText(target!, text!, signal)),
    enabled: isWanted && target !== undefined && text !== undefined,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return data?.tokens ?? null;
}

function Progress({ goal, standing }: { goal: Goal; standing: Standing }) {
  const t = useWords();
  const repeats = usePreferences((state) => state.repeats);
  const promptTokens = usePromptTokens(standing, goal.maxPromptTokens !== null);
  const { view, summary } = standing;
  const isWhole = isWholeScore(standing, repeats);
  const isMet = meetsGoal(goal, { score: summary.score, isWhole, promptTokens });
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
