import { withFile } from "../../../core/edits/edit";
import { editedText, isMade, type GuideEdit } from "../../../core/lab/guide-edits";
import { FileDiff } from "../../../display/FileDiff";
import { useOpenLab, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";

export function ProposedEdit({ edit }: { edit: GuideEdit }) {
  const t = useWords();
  const { lab } = useSession();
  const { files } = useOpenLab();
  const after = editedText(files, edit);
  const isDone = isMade(files, edit);
  const make = () => lab.edit((now) => withFile(now, edit.file, after), { label: t.guide.edited(edit.file) });
  return (
    <div className="guide-edit">
      <FileDiff path={edit.file} before={edit.removed ?? ""} after={edit.added} />
      {after === null ? (
        <p className="muted">{t.guide.cannotEdit}</p>
      ) : (
        <button className="button" aria-disabled={isDone} onClick={make}>
          {isDone ? t.guide.editIsMade : t.guide.makeEdit}
        </button>
      )}
    </div>
  );
}
