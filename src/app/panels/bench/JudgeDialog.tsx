// Measuring the judge: replies to mark, one at a time, and where it disagrees with the marks.
import { useState } from "react";
import { plain } from "../../../core/base/json";
import { hash, shorten } from "../../../core/base/text";
import { markOn } from "../../../core/cases/marks";
import { labelOf, needsJudge, turnsOf, type Case } from "../../../core/cases/task";
import type { JudgeFacts } from "../../../core/report/report";
import type { Standing } from "../../../core/report/standings";
import type { Result } from "../../../core/score/score";
import { judgeRemark } from "../../../messages/remarks";
import { MarkButtons } from "../../parts/marking";
import { useLabView } from "../../parts/session";
import { TableHead } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

interface JudgeProps {
  judge: JudgeFacts;
  standings: readonly Standing[];
  onClose: () => void;
}

/** In an order that owes nothing to the verdict, which would bias the two rates. */
function unmarked(
  cases: readonly Case[],
  standings: readonly Standing[],
): { key: string; case: Case; result: Result }[] {
  const all = cases.filter(needsJudge).flatMap((each) =>
    standings
      .flatMap(({ byCase }) => byCase.get(each.id) ?? [])
      .filter(({ result }) => (result.outcome === "pass" || result.outcome === "wrong") && !markOn(each.marks, result))
      .map(({ result }) => ({ key: hash(each.id + result.reply), case: each, result })),
  );
  return all.toSorted((a, b) => (a.key < b.key ? -1 : 1));
}

/** Neither the judge's verdict nor the variant is shown, so that the mark is the user's own. */
function Reply({ case: each, result }: { case: Case; result: Result }) {
  const t = useWords();
  const replies = [...(result.earlier ?? []), result.reply];
  return (
    <>
      {Object.entries(each.vars ?? {}).map(([name, value]) => (
        <p key={name} className="muted asked">
          <code>{name}</code> {plain(value)}
        </p>
      ))}
      {turnsOf(each).map(({ input, expect }, turn) => (
        <div key={turn} className="stack">
          <p className="asked">{input}</p>
          <pre className="well">{replies[turn]}</pre>
          {expect.rubric && <strong>{t.scoring.criterion(expect.rubric)}</strong>}
        </div>
      ))}
    </>
  );
}

export function JudgeDialog({ judge, standings, onClose }: JudgeProps) {
  const t = useWords();
  const { cases } = useLabView().cases;
  const [skipped, setSkipped] = useState<readonly string[]>([]);
  const next = unmarked(cases, standings).find(({ key }) => !skipped.includes(key));
  const labels = new Map(cases.map((each) => [each.id, labelOf(each)]));
  return (
    <Dialog wide title={t.scoring.checkJudge} onClose={onClose}>
      <output>{judgeRemark(judge, t)}</output>
      <hr />
      {next ? (
        <>
          <Reply case={next.case} result={next.result} />
          <div className="row wrap">
            <MarkButtons case={next.case} said={next.result} />
            <button className="link" onClick={() => setSkipped([...skipped, next.key])}>
              {t.scoring.skip}
            </button>
          </div>
        </>
      ) : (
        <p className="muted">{t.scoring.allMarked}</p>
      )}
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
