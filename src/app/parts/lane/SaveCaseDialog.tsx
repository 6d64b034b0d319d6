import { useState } from "react";
import { caseFromRuns } from "../../../core/drafts/case-from-run";
import { filledChecks, withCaseDraft } from "../../../core/edits/case-draft";
import { CaseForm } from "../forms/CaseForm";
import { useLabView, useSession } from "../session";
import { notify } from "../../state/notices";
import { prefer } from "../../state/preferences";
import type { StageRun } from "../../state/stage/stage-run";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

/** `chain` is a run and those that continue it. */
export function SaveCaseDialog({ chain, onClose }: { chain: readonly StageRun[]; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const first = chain[0]!;
  const [draft, setDraft] = useState(() => caseFromRuns(view, chain, (first.parent === null && first.task) || null));
  const hasCheck = [draft, ...draft.turns].some(({ expect }) => Object.keys(filledChecks(expect)).length > 0);
  const isChecked = hasCheck || first.variant.schema !== null || view.manifest?.checks.isSet;

  function save(): void {
    const row = view.cases.table?.rows.length ?? 0;
    if (!session.lab.edit((lab, now) => withCaseDraft(lab, now, row, draft))) return;
    prefer({ view: "cases" });
    notify({ text: t.saveCase.saved(row + 1) });
    onClose();
  }

  return (
    <Dialog wide title={t.saveCase.title} onClose={onClose}>
      <p>{t.saveCase.hint}</p>
      <CaseForm draft={draft} onChange={setDraft} />
      <button className="button primary" disabled={!view.cases.table || !isChecked} onClick={save}>
        {t.common.save}
      </button>
    </Dialog>
  );
}
