// What can be done about a run that has been read.
import { useState } from "react";
import type { Json } from "../../../core/base/json";
import type { BenchView } from "../../../core/bench/model-axis";
import type { StoredResult } from "../../../core/bench/results";
import type { Case } from "../../../core/cases/task";
import { exampleOf, expectingReply } from "../../../core/drafts/review";
import { caseDraft, withCaseDraft } from "../../../core/edits/case-draft";
import { isReadOnly } from "../../../core/edits/edit-cases";
import { messageList, withMessages } from "../../../core/edits/edit-messages";
import { messagesOf } from "../../../core/run/conversation";
import { eventsOf, type Run } from "../../../core/run/events";
import { FindOut } from "../../parts/FindOut";
import { MessagesForm } from "../../parts/forms/MessagesForm";
import { MarkButtons } from "../../parts/marking";
import { useLabView, useSession } from "../../parts/session";
import { notify } from "../../state/notices";
import { prefer } from "../../state/preferences";
import { newId } from "../../state/saving";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { letterOf } from "../../views/badges";

function ExampleDialog({ variant, draft, onClose }: { variant: string; draft: Json[]; onClose: () => void }) {
  const t = useWords();
  const { lab, variants } = useSession();
  const [messages, setMessages] = useState(draft);
  const file = useLabView().variants.find(({ spec }) => spec.name === variant)?.spec.files.examples;
  const text = lab.now().files.get(file ?? "") ?? "";
  const before = messageList(file ?? "new.json", text);

  function add(earlier: Json[]): void {
    const after = withMessages(file ?? "new.json", text, earlier, [...earlier, ...messages]);
    const said = t.review.addedExample(variant);
    if (!variants.change(variant, { type: "file", key: "examples", text: after }, said)) return;
    notify({ text: said });
    onClose();
  }
  return (
    <Dialog wide title={t.review.useAsExample} onClose={onClose}>
      <p>{before ? t.review.exampleHint(variant) : t.forms.mendJson}</p>
      <MessagesForm messages={messages} onChange={setMessages} />
      <button
        className="button primary"
        disabled={!before || messages.length === 0}
        onClick={() => before && add(before)}
      >
        {t.review.addExample}
      </button>
    </Dialog>
  );
}

interface CaseActionsProps {
  view: BenchView;
  case: Case;
  stored: StoredResult;
  run: (Run & { schemaText: string }) | null | undefined;
  isSeen: boolean;
}

export function CaseActions({ view, case: task, stored, run, isSeen }: CaseActionsProps) {
  const t = useWords();
  const { lab, runs, results, screen, stage } = useSession();
  const labView = useLabView();
  const [example, setExample] = useState<Json[] | null>(null);
  const { result } = stored;
  const name = view.axes?.variant ?? view.spec.name;
  const variant = labView.variants.find(({ spec }) => spec.name === name)?.read?.variant;
  const given = eventsOf(run?.events ?? [], "started")[0]?.messages ?? [];
  const draft = isReadOnly(labView) ? null : caseDraft(labView, task.row);
  const corrected = draft && result.caseHash === task.hash && expectingReply(draft, result);

  function correct(): void {
    if (
      !corrected ||
      !lab.edit((files, now) => withCaseDraft(files, now, task.row, corrected), { label: t.review.tookReply })
    )
      return;
    void results.rescore();
    notify({ text: t.review.tookReply });
  }

  function edit(): void {
    screen.setState({ editedCase: task.row });
    prefer({ view: "cases" });
  }

  function watch(): void {
    if (!run || !variant) return;
    const { events, exchanges, schemaText } = run;
    const { variantHash, engine, model, setup, address } = stored;
    const origin = { variantHash, engine, model, setup, address };
    const stageRun = {
      id: newId(),
      variant: { ...variant, schemaText },
      ...origin,
      events,
      exchanges,
      score: result,
      task,
      parent: null,
      continues: false,
      given: given.length,
    };
    runs.adopt(stageRun, task.id);
    screen.setState({ selected: name });
    stage.rewind(stageRun);
    prefer({ tab: "run" });
  }
  return (
    <div className="row wrap case-actions">
      {corrected && (
        <button className="button" title={t.review.takeReplyHint} onClick={correct}>
          {t.review.takeReply(letterOf(view.index))}
        </button>
      )}
      <button className="button" onClick={edit}>
        {t.review.editCase}
      </button>
      {run && variant && (
        <>
          {!isSeen && (
            <button
              className="button"
              onClick={() =>
                setExample(exampleOf(variant, task, result, run.events.flatMap(messagesOf).slice(given.length)))
              }
            >
              {t.review.useAsExample}
            </button>
          )}
          <button className="button" title={t.bench.openInRunHint} onClick={watch}>
            {t.bench.openInRun}
          </button>
          <FindOut variant={variant} score={result} given={given} />
        </>
      )}
      {!result.error && <MarkButtons case={task} said={result} />}
      {example && <ExampleDialog variant={name} draft={example} onClose={() => setExample(null)} />}
    </div>
  );
}
