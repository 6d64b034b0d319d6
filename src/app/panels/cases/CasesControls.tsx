import { Lock } from "lucide-react";
import { withManifestValue } from "../../../core/lab/edit";
import { useLabView, useSession } from "../../parts/session";
import { picked } from "../../platform/dropped";
import { importFiles, reported } from "../../state/importing";
import { FileButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

export function CasesControls() {
  const t = useWords();
  const session = useSession();
  if (!useLabView().manifest?.lockCases) {
    return (
      <>
        <span className="muted clip hint">{t.views.hints.cases}</span>
        <FileButton
          label={t.cases.addFile}
          accept=".csv,.tsv,.json,.jsonl"
          onPick={(files) => void reported(importFiles(picked(files)))}
        />
      </>
    );
  }
  return (
    <>
      <span className="muted row">
        <Lock size={13} aria-hidden /> {t.cases.locked}
      </span>
      <button
        className="button"
        onClick={() => session.lab.edit((lab) => withManifestValue(lab, ["lockCases"], undefined))}
      >
        {t.cases.unlock}
      </button>
    </>
  );
}
