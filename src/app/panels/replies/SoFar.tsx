// What the user's answers come to, while they read.
import { useState } from "react";
import { shorten } from "../../../core/base/text";
import { answerTo, itemAt } from "../../../core/reading/queue";
import type { JudgeFacts } from "../../../core/report/report";
import type { Sentence } from "../../../messages/beats";
import type { Words } from "../../../messages/languages";
import { judgeRemark } from "../../../messages/remarks";
import { preferredSentence, verdictSentence } from "../../../messages/verdict";
import { useIsBusy, useLabView } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import type { Replies } from "./use-reading";

/** Whose the replies were, now that it can no longer sway the answer. */
function LastAnswer({ replies: { queue, position, all, answer: present } }: { replies: Replies }) {
  const t = useWords();
  const last = itemAt(queue, position.trail.at(-1));
  const { opinions } = useLabView();
  const answer = last && answerTo(last, opinions);
  if (!answer || present || all.length === 1) return null;
  const names = last.replies.map(({ standing }) => standing.view.spec.name);
  return <p className="muted">{t.replies.last[answer](names)}</p>;
}

function sentenceOf(
  { report, topic, pair, versus }: Replies,
  t: Words,
  isRunning: boolean,
  hasChosen: boolean,
): Sentence {
  if (topic !== "pairs") {
    const isUnread = report.variants.every(({ score }) => score === null);
    return isUnread ? t.replies.noScoreYet : verdictSentence(report.variants, t, isRunning);
  }
  const name = pair!.rival.view.spec.name;
  const { preferred, against } = versus ?? {};
  if (!preferred) return hasChosen ? t.replies.newReplies : t.replies.noChoiceYet;
  return preferredSentence(name, against!, preferred, t);
}

function Judge({ judge }: { judge: JudgeFacts }) {
  const t = useWords();
  return (
    <>
      <output>{judgeRemark(judge, t)}</output>
      {judge.checked && judge.disagreements.length > 0 && (
        <ul className="checks" aria-label={t.scoring.disagreements(judge.disagreements.length)}>
          {judge.disagreements.map(({ reply, mark, reason }, index) => (
            <li key={index}>
              <strong>{t.scoring.disagrees[mark] + t.colon}</strong>
              {shorten(reply, 300)}
              <p className="muted">{t.scoring.judge + t.colon + reason}</p>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function SoFar({ replies }: { replies: Replies }) {
  const t = useWords();
  const { report, topic, versus, item, answer, position } = replies;
  const isSettled = topic === "pairs" && versus?.preferred?.isOpen === false;
  const mayStop = isSettled && item && !answer;
  const now = sentenceOf(replies, t, useIsBusy(), useLabView().opinions.preferences.size > 0);
  // What one reply to a case did to the scores, or whose it was, would tell whose the next one is.
  const isMidCase = item !== undefined && !answer && position.trail.at(-1)?.id === item.id;
  const [[lead, rest], setShown] = useState(now);
  if (!isMidCase && (now[0] !== lead || now[1] !== rest)) setShown(now);
  return (
    <section className="card so-far" aria-label={t.replies.soFar}>
      {topic !== "judge" && (
        <output className="stack">
          <strong className="lead">{lead}</strong> {rest} {mayStop && <strong>{t.replies.mayStop}</strong>}
        </output>
      )}
      {report.judge && topic !== "pairs" && <Judge judge={report.judge} />}
      {!isMidCase && <LastAnswer replies={replies} />}
    </section>
  );
}
