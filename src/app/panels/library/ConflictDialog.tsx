import { withFile } from "../../../core/edits/edit";
import { FileDiff } from "../../../display/FileDiff";
import { Prose } from "../../../display/ProblemNote";
import { useOpenLab, useSession } from "../../parts/session";
import { savedLabs } from "../../state/saving";
import { Dialog } from "../../ui/Dialog";
import { useSavedLabs, useWords } from "../../ui/page-hooks";

export function ConflictDialog() {
  const t = useWords();
  const session = useSession();
  const { id, files } = useOpenLab();
  const conflict = useSavedLabs(({ conflicts }) => conflicts.find(({ lab }) => lab === id));
  if (!conflict) return null;
  const { path, copy } = conflict;
  const mine = files.get(copy) ?? "";
  const close = () =>
    savedLabs.setState(({ conflicts }) => ({ conflicts: conflicts.filter((each) => each !== conflict) }));
  function keep(text: string | null): void {
    if (session.lab.edit((lab) => withFile(withFile(lab, copy, null), path, text), { label: t.history.settled(path) }))
      close();
  }
  return (
    <Dialog key={copy} title={t.share.conflict.title} wide onClose={close}>
      <Prose text={t.share.conflict.explain(path, copy)} />
      <FileDiff path={path} before={files.get(path) ?? ""} after={mine} />
      <div className="row wrap">
        <button className="button" onClick={() => keep(mine)}>
          {t.share.conflict.mine}
        </button>
        <button className="button" onClick={() => keep(files.get(path) ?? null)}>
          {t.share.conflict.theirs}
        </button>
        <button className="button" onClick={close}>
          {t.share.conflict.both}
        </button>
      </div>
    </Dialog>
  );
}
