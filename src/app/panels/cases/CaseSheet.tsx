import { caseDraft, withCaseDraft } from "../../../core/edits/case-draft";
import { isReadOnly } from "../../../core/edits/edit-cases";
import { Note } from "../../../display/ProblemNote";
import { CaseForm } from "../../parts/forms/CaseForm";
import { useDraft } from "../../parts/forms/draft";
import { useLabView, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { Sheet } from "./Sheet";

/** One past the last row is the case that typing adds. */
export function CaseSheet({ row }: { row: number }) {
  const t = useWords();
  const { lab } = useSession();
  const view = useLabView();
  const [draft, change] = useDraft(caseDraft(view, row), (next) => {
    if (next) lab.edit((files, now) => withCaseDraft(files, now, row, next));
    return caseDraft(lab.view(), row);
  });
  if (!draft) return null;
  return (
    <Sheet
      isLocked={isReadOnly(view)}
      title={row < (view.cases.table?.rows.length ?? 0) ? t.cases.number(row + 1) : t.cases.newCase}
    >
      {draft.labelledBy !== "" && (
        <Note tone="warn">
          {t.cases.labelledBy(draft.labelledBy)}{" "}
          <button className="link" onClick={() => change({ ...draft, labelledBy: "" })}>
            {t.cases.confirm}
          </button>
        </Note>
      )}
      <CaseForm draft={draft} onChange={change} />
    </Sheet>
  );
}
