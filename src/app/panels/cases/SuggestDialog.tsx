// Asks the current model for more cases, which wait in the table for the user to confirm them.
import { useEffect, useState } from "react";
import { jsonText } from "../../../core/base/json";
import { fail, toProblem, type Problem } from "../../../core/base/problem";
import { shorten } from "../../../core/base/text";
import { suggestCase, type Suggesting } from "../../../core/drafts/suggest";
import { suggestForTool, toolsOfLab } from "../../../core/drafts/suggest-for-tool";
import { caseDraft, filledChecks, withCaseDraft, type CaseDraft } from "../../../core/edits/case-draft";
import { casesByFilter } from "../../../core/report/filters";
import { ProblemNote } from "../../../display/ProblemNote";
import { useBench } from "../../parts/bench";
import { useLabView, useSession } from "../../parts/session";
import { Dialog } from "../../ui/Dialog";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { ConfirmAll } from "./ConfirmAll";

const WANTED = 3;
/** For each case that is wanted. A small model often repeats itself. */
const MOST_ATTEMPTS = 2;

type Kind = "tools" | "failing" | "changed";
type Writer = (suggesting: Suggesting, attempt: number) => Promise<CaseDraft | null>;

export function SuggestDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const { lab, host, services, screen } = useSession();
  const view = useLabView();
  const language = usePreferences((state) => state.language);
  const like = casesByFilter(view.cases.cases, useBench().onModel);
  const unlisted = view.variants.flatMap(({ read }) => read?.unlisted ?? []);
  const [running, setRunning] = useState<AbortController | null>(null);
  const [outcome, setOutcome] = useState<{ added: CaseDraft[]; problem?: Problem } | null>(null);
  useEffect(() => () => running?.abort(), [running]);

  async function writersOf(kind: Kind, stopping: AbortController): Promise<Writer[]> {
    if (kind === "tools") {
      const [problem] = (await host.hostFor(stopping).startServers(unlisted)).problems.values();
      if (problem) fail(problem);
      return [...toolsOfLab(lab.view()), null].map(
        (tool) => (suggesting, attempt) => suggestForTool(suggesting, tool, language, attempt),
      );
    }
    const lines = new Set(like[kind].map(({ at }) => at.line));
    const models = (view.cases.table?.rows ?? []).flatMap(
      ({ line }, row) => (lines.has(line) && caseDraft(view, row)) || [],
    );
    return [(suggesting, attempt) => suggestCase(suggesting, models, attempt)];
  }

  async function suggest(kind: Kind, stopping: AbortController, added: CaseDraft[]): Promise<void> {
    if (view.cases.table?.foreign) fail({ code: "foreign-cases" });
    const rowCount = () => lab.view().cases.table?.rows.length ?? 0;
    const target = await host.findTarget();
    // Asked again, it starts from other cases.
    const first = rowCount();
    for (const write of await writersOf(kind, stopping)) {
      const wanted = added.length + WANTED;
      for (let attempt = 0; attempt < MOST_ATTEMPTS * WANTED && added.length < wanted; attempt++) {
        const draft = await write({ ...services, view: lab.view(), target, signal: stopping.signal }, first + attempt);
        if (!draft || !lab.edit((files, now) => withCaseDraft(files, now, rowCount(), draft))) continue;
        added.push(draft);
        screen.setState({ editedCase: first });
        setOutcome({ added: [...added] });
      }
    }
  }

  function start(kind: Kind): void {
    const [controller, added] = [new AbortController(), new Array<CaseDraft>()];
    setRunning(controller);
    setOutcome({ added: [] });
    void suggest(kind, controller, added)
      .catch((error: unknown) => controller.signal.aborted || setOutcome({ added, problem: toProblem(error) }))
      .finally(() => setRunning(null));
  }

  return (
    <Dialog title={t.suggest.title} onClose={onClose}>
      <p>{t.suggest.hint}</p>
      {unlisted.length + toolsOfLab(view).length > 0 && (
        <button className="button" disabled={running !== null} onClick={() => start("tools")}>
          {t.suggest.forTools(WANTED)}
        </button>
      )}
      {like.failing.length + like.changed.length === 0 ? (
        <p className="muted">{t.suggest.needsBench}</p>
      ) : (
        (["failing", "changed"] as const).map((kind) => (
          <button
            key={kind}
            className="button"
            disabled={running !== null || like[kind].length === 0}
            onClick={() => start(kind)}
          >
            {t.suggest.like[kind](like[kind].length)}
          </button>
        ))
      )}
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
      {outcome && !running && <ConfirmAll onDone={onClose} />}
      {outcome?.added.map(({ input, vars, expect }, index) => (
        <pre key={index} className="well">
          {shorten(input || Object.values(vars).join(" · "), 240)}
          <div className="muted">{shorten(jsonText(filledChecks(expect)), 240)}</div>
        </pre>
      ))}
    </Dialog>
  );
}
