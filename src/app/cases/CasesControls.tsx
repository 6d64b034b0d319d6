import { Lock } from "lucide-react";
import { withManifestValue } from "../../core/lab/edit";
import { edit } from "../lab/editing";
import { useLabView } from "../lab/view";
import { picked } from "../share/dropped";
import { importFiles, reported } from "../share/importing";
import { FileButton } from "../ui/controls";
import { useAllWords } from "../words";

export function CasesControls() {
  const t = useAllWords();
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
      <button className="button" onClick={() => edit((lab) => withManifestValue(lab, ["lockCases"], undefined))}>
        {t.cases.unlock}
      </button>
    </>
  );
}
