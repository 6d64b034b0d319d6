// Measuring the judge: replies to mark, one at a time, and where it disagrees with the marks.
import { useState } from "react";
import { plain } from "../../../core/base/json";
import { hash, shorten } from "../../../core/base/text";
import { criteriaOf, markOn } from "../../../core/cases/marks";
import { labelOf, needsJudge, turnsOf, type Case } from "../../../core/cases/task";
import type { JudgeFacts } from "../../../core/report/report";
import type { Standing } from "../../../core/report/standings";
import { judgeQuestion } from "../../../core/score/judge";
import { judgeRemark } from "../../../messages/remarks";
import { MarkButtons, onOnePress, toggleMark } from "../../parts/marking";
import { useLabView, useSession } from "../../parts/session";
import { TableHead } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

interface JudgeProps {
  judge: JudgeFacts;
  standings: readonly Standing[];
  onClose: () => void;
}

type Asked = { key: string; case: Case; question: ReturnType<typeof criteriaOf>[number]; isMarked: boolean };

/** In an order that owes nothing to the verdict, which would bias the two rates. Copies of a case are asked about once. */
function unmarked(cases: readonly Case[], standings: readonly Standing[]): Asked[] {
  const all = cases.filter(needsJudge).flatMap((each) =>
    standings
      .flatMap(({ byCase }) => byCase.get(each.id) ?? [])
      .filter(({ result }) => result.outcome === "pass" || result.outcome === "wrong")
      .flatMap(({ result }) =>
        criteriaOf(each, result).map((question) => ({
          key: hash(judgeQuestion(each, [...question.earlier, question.reply], question.criterion)),
          case: each,
          question,
          isMarked: [result, question].some((marked) => markOn(each.marks, marked)),
        })),
      ),
  );
  const done = new Set(all.filter(({ isMarked }) => isMarked).map(({ key }) => key));
  return all.filter(({ key }) => !done.has(key)).toSorted((a, b) => a.key.localeCompare(b.key));
}

/** Neither the judge's verdict nor the variant is shown, so that the mark is the user's own. */
function Reply({ case: each, question }: Pick<Asked, "case" | "question">) {
  const t = useWords();
  const replies = [...question.earlier, question.reply];
  return (
    <>
      {Object.entries(each.vars ?? {}).map(([name, value]) => (
        <p key={name} className="muted asked">
          <code>{name}</code> {plain(value)}
        </p>
      ))}
      {replies.map((reply, turn) => (
        <div key={turn} className="stack">
          <p className="asked">{turnsOf(each)[turn]!.input}</p>
          <pre className="well">{reply}</pre>
        </div>
      ))}
      <strong>{t.scoring.criterion(question.criterion)}</strong>
    </>
  );
}

export function JudgeDialog({ judge, standings, onClose }: JudgeProps) {
  const t = useWords();
  const { cases } = useLabView().cases;
  const session = useSession();
  const [past, setPast] = useState<readonly Asked[]>([]);
  const next = unmarked(cases, standings).find(({ key }) => !past.some((each) => each.key === key));
  const goOn = () => setPast([...past, next!]);
  function goBack(): void {
    const last = past.at(-1);
    const each = cases.find(({ id }) => id === last?.case.id);
    const mark = last && markOn(each?.marks, last.question);
    if (each && mark) toggleMark(session, each, last.question, mark.right);
    setPast(past.slice(0, -1));
  }
  const labels = new Map(cases.map((each) => [each.id, labelOf(each)]));
  return (
    <Dialog wide title={t.scoring.checkJudge} onClose={onClose}>
      <output>{judgeRemark(judge, t)}</output>
      <hr />
      {next ? <Reply case={next.case} question={next.question} /> : <p className="muted">{t.scoring.allMarked}</p>}
      <div className="row wrap">
        {next && (
          <>
            <MarkButtons case={next.case} said={next.question} onMark={goOn} />
            <button className="link" {...onOnePress(goOn)}>
              {t.scoring.skip}
            </button>
          </>
        )}
        <button className="link" aria-disabled={past.length === 0} {...onOnePress(goBack)}>
          {t.scoring.back}
        </button>
      </div>
      {judge.checked && judge.disagreements.length > 0 && (
        <table className="differences" aria-label={t.scoring.disagreements(judge.disagreements.length)}>
          <TableHead titles={t.scoring.disagreementColumns} />
          <tbody>
            {judge.disagreements.map(({ case: id, reply, mark, reason }, index) => (
              <tr key={index} className="same">
                <td>{shorten(labels.get(id) ?? id, 120)}</td>
                <td>{shorten(reply, 300)}</td>
                <th scope="row">{t.scoring.marks[mark]}</th>
                <td>{reason}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Dialog>
  );
}
