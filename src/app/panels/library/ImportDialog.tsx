import { useState } from "react";
import { toProblem, type Problem } from "../../../core/base/problem";
import { ProblemNote } from "../../../display/ProblemNote";
import { picked } from "../../platform/dropped";
import { importFiles, importText } from "../../state/library/importing";
import { FileButton } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<Problem | null>(null);
  const [isBusy, setBusy] = useState(false);
  async function run(work: Promise<void>): Promise<void> {
    setBusy(true);
    const failure = await work.then(() => null, toProblem);
    setBusy(false);
    if (failure) setProblem(failure);
    else onClose();
  }
  const onPick = (files: FileList) => void run(importFiles(picked(files)));
  return (
    <Dialog title={t.share.open} onClose={onClose}>
      <div className="row wrap">
        <FileButton label={t.share.pickZip} accept=".zip" onPick={onPick} />
        <FileButton label={t.share.pickFolder} folder onPick={onPick} />
        <span className="muted">{t.share.orDrop}</span>
      </div>
      <textarea
        className="code"
        rows={6}
        aria-label={t.share.paste}
        placeholder={t.share.paste}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {problem && <ProblemNote problem={problem} />}
      <button
        className="button primary"
        disabled={isBusy || text.trim() === ""}
        onClick={() => void run(importText(text))}
      >
        {isBusy ? t.common.loading : t.share.openPasted}
      </button>
      <p className="muted">{t.share.asCopy}</p>
    </Dialog>
  );
}
