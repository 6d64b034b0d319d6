import { useState } from "react";
import { expectationColumns, whatHappened } from "../../../core/analysis/case-from-run";
import { wireMessage, type Message } from "../../../core/base/chat";
import { inputPathOf, withCaseCells } from "../../../core/lab/edit-cases";
import type { Variant } from "../../../core/lab/variant";
import { conversationIn } from "../../../core/run/conversation";
import type { Score } from "../../../core/score/score";
import { useLabView, useSession } from "../../parts/session";
import { notify } from "../../state/notices";
import { prefer } from "../../state/preferences";
import { Labelled } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

interface SaveCaseProps {
  variant: Variant;
  /** What the run started from. */
  messages: readonly Message[];
  score: Score | null;
  onClose: () => void;
}

export function SaveCaseDialog({ variant, messages, score, onClose }: SaveCaseProps) {
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const [columns] = useState(() => expectationColumns(view, variant));
  const [texts, setTexts] = useState(() => columns.map((path) => whatHappened(path, score)));
  const conversation = conversationIn(messages, variant);
  const inputAt = conversation.findLastIndex(({ role }) => role === "user");
  const input = conversation[inputAt]?.content ?? "";
  const history = conversation.slice(0, Math.max(0, inputAt));
  const canSave =
    input.trim() !== "" && view.cases.table && (variant.schema !== null || texts.some((text) => text.trim() !== ""));

  function save(): void {
    const row = view.cases.table?.rows.length ?? 0;
    const cells = [
      { path: inputPathOf(view), text: input },
      { path: ["history"], text: history.length > 0 ? JSON.stringify(history.map(wireMessage)) : "" },
      ...columns.map((path, index) => ({ path, text: texts[index] ?? "" })),
    ];
    const edits = cells.filter(({ text }) => text !== "").map((cell) => ({ ...cell, row }));
    if (!session.lab.edit((lab, now) => withCaseCells(lab, now, edits))) return;
    prefer({ view: "cases" });
    notify({ text: t.saveCase.saved(row + 1) });
    onClose();
  }
  return (
    <Dialog title={t.saveCase.title} onClose={onClose}>
      <pre className="well">{input}</pre>
      {history.length > 0 && <p className="muted">{t.saveCase.withHistory(history.length)}</p>}
      <p>{t.saveCase.hint}</p>
      {columns.map((path, index) => (
        <Labelled key={path.join()} label={path.at(-1) ?? ""} hint={t.columnHint(path.at(-1) ?? "")}>
          <input value={texts[index]} onChange={({ target }) => setTexts(texts.with(index, target.value))} />
        </Labelled>
      ))}
      <button className="button primary" disabled={!canSave} onClick={save}>
        {t.common.save}
      </button>
    </Dialog>
  );
}
