// What a good reply can become: its case's expected answer, or an example.
import { isReadOnly } from "../../../core/edits/edit-cases";
import { useState } from "react";
import type { Json } from "../../../core/base/json";
import type { BenchView } from "../../../core/bench/model-axis";
import type { StoredResult } from "../../../core/bench/results";
import type { Case } from "../../../core/cases/task";
import { exampleOf, expectingReply } from "../../../core/drafts/review";
import { caseDraft, withCaseDraft } from "../../../core/edits/case-draft";
import { messageList, withMessages } from "../../../core/edits/edit-messages";
import { variantName } from "../../../core/report/rule";
import { messagesOf } from "../../../core/run/conversation";
import type { Result } from "../../../core/score/score";
import { Choice } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { useStoredRun } from "../bench";
import { useLabView, useSession } from "../session";
import { MessagesForm } from "./MessagesForm";

/** Undefined where the case cannot be edited, or the reply cannot stand for what it expects. */
export function useExpectReply(task: Case, result: Result): (() => void) | undefined {
  const t = useWords();
  const { lab, results } = useSession();
  const view = useLabView();
  const draft = isReadOnly(view) ? null : caseDraft(view, task.row);
  const corrected = draft && result.caseHash === task.hash && expectingReply(draft, result);
  if (!corrected) return undefined;
  return () => {
    if (lab.edit((files, now) => withCaseDraft(files, now, task.row, corrected), { label: t.review.tookReply }))
      void results.rescore();
  };
}

interface ExampleProps {
  /** The variant that gave the reply. */
  from: BenchView;
  case: Case;
  stored: StoredResult;
  /** The variant that is first offered must then not tell whose the reply is. */
  isBlind?: boolean;
  onClose: () => void;
}

export function ExampleDialog({ from, case: task, stored, isBlind, onClose }: ExampleProps) {
  const t = useWords();
  const { lab, variants } = useSession();
  const all = useLabView().variants;
  const [name, setName] = useState(
    isBlind ? all.at(-1)!.spec.name : variantName({ name: from.spec.name, axes: from.axes }),
  );
  const [edited, setEdited] = useState<Json[] | null>(null);
  const { spec, read } = all.find((view) => view.spec.name === name) ?? all[0]!;
  const events = useStoredRun(stored)?.events ?? [];
  const answered = events.flatMap((event) => (event.type === "started" ? [] : messagesOf(event)));
  const messages = edited ?? (read ? exampleOf(read.variant, task, stored.result, answered) : []);
  const file = spec.files.examples ?? "new.json";
  const text = lab.now().files.get(spec.files.examples ?? "") ?? "";
  const before = messageList(file, text);

  function add(earlier: Json[]): void {
    const after = withMessages(file, text, earlier, [...earlier, ...messages]);
    if (variants.change(name, { type: "file", key: "examples", text: after }, t.review.addedExample(name))) onClose();
  }
  return (
    <Dialog wide title={t.review.useAsExample} onClose={onClose}>
      {isBlind && all.length > 1 && (
        <Choice
          label={t.replies.exampleFor}
          value={name}
          options={all.map((view) => [view.spec.name, view.spec.name])}
          onChange={setName}
        />
      )}
      <p>{before ? t.review.exampleHint(name) : t.forms.mendJson}</p>
      <MessagesForm messages={messages} onChange={setEdited} />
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
