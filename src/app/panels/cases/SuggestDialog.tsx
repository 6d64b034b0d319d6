// Asks the current model for more cases, which wait in the table for the user to confirm them.
import { useEffect, useState } from "react";
import { fail, toProblem, type Problem } from "../../../core/base/problem";
import { shorten } from "../../../core/base/text";
import { suggestCase } from "../../../core/drafts/suggest";
import { caseDraft, withCaseDraft } from "../../../core/edits/case-draft";
import { casesByFilter } from "../../../core/report/filters";
import { useBench } from "../../parts/bench";
import { useLabView, useSession } from "../../parts/session";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { ProblemNote } from "../../ui/ProblemNote";

const WANTED = 3;
/** A small model often repeats a case. */
const MOST_ATTEMPTS = 2 * WANTED;

type Kind = "failing" | "changed";

export function SuggestDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const { lab, host, services, screen } = useSession();
  const like = casesByFilter(useLabView().cases.cases, useBench().onModel);
  const [running, setRunning] = useState<AbortController | null>(null);
  const [outcome, setOutcome] = useState<{ added: string[]; problem?: Problem } | null>(null);
  useEffect(() => () => running?.abort(), [running]);

  async function suggest(kind: Kind, signal: AbortSignal, added: string[]): Promise<void> {
    if (lab.view().cases.table?.foreign) fail({ code: "foreign-cases" });
    const rowCount = () => lab.view().cases.table?.rows.length ?? 0;
    const lines = new Set(like[kind].map(({ at }) => at.line));
    const models = (lab.view().cases.table?.rows ?? []).flatMap(
      ({ line }, row) => (lines.has(line) && caseDraft(lab.view(), row)) || [],
    );
    const target = await host.findTarget();
    // Asked again, it starts from other cases.
    const first = rowCount();
    for (let attempt = 0; attempt < MOST_ATTEMPTS && added.length < WANTED; attempt++) {
      const draft = await suggestCase({ ...services, view: lab.view(), models, target, signal }, first + attempt);
      if (!draft || !lab.edit((files, view) => withCaseDraft(files, view, rowCount(), draft))) continue;
      added.push(draft.input || Object.values(draft.vars).join(" · "));
      screen.setState({ editedCase: first });
      setOutcome({ added: [...added] });
    }
  }

  function start(kind: Kind): void {
    const [controller, added] = [new AbortController(), new Array<string>()];
    setRunning(controller);
    setOutcome({ added: [] });
    void suggest(kind, controller.signal, added)
      .catch((error: unknown) => controller.signal.aborted || setOutcome({ added, problem: toProblem(error) }))
      .finally(() => setRunning(null));
  }

  return (
    <Dialog title={t.suggest.title} onClose={onClose}>
      <p>{like.failing.length + like.changed.length > 0 ? t.suggest.hint(WANTED) : t.suggest.needsBench}</p>
      {(["failing", "changed"] as const).map((kind) => (
        <button
          key={kind}
          className="button"
          disabled={running !== null || like[kind].length === 0}
          onClick={() => start(kind)}
        >
          {t.suggest.like[kind](like[kind].length)}
        </button>
      ))}
      {outcome?.added.map((input, index) => (
        <pre key={index} className="well">
          {shorten(input, 240)}
        </pre>
      ))}
      {running && (
        <div className="row muted">
          <progress aria-label={t.suggest.title} /> <span className="grow">{t.suggest.writing}</span>
          <button className="button" onClick={() => running.abort()}>
            {t.run.stop}
          </button>
        </div>
      )}
      {outcome?.problem && <ProblemNote problem={outcome.problem} />}
      {outcome && !running && !outcome.problem && <output>{t.suggest.added(outcome.added.length)}</output>}
    </Dialog>
  );
}
