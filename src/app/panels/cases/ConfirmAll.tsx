import { confirmations, withCaseCells } from "../../../core/edits/edit-cases";
import { useLabView, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";

export function ConfirmAll({ onDone }: { onDone?: () => void }) {
  const t = useWords();
  const { lab } = useSession();
  const edits = confirmations(useLabView().cases);
  const confirm = () =>
    lab.edit((files, view) => withCaseCells(files, view, edits), { label: t.suggest.confirmed(edits.length) });
  if (edits.length === 0) return null;
  return (
    <button className="button primary" onClick={() => confirm() && onDone?.()}>
      {t.suggest.confirmAll(edits.length)}
    </button>
  );
}
