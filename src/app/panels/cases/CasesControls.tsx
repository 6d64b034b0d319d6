import { Lock } from "lucide-react";
import { useState } from "react";
import { kindsAmong } from "../../../core/cases/answer-column";
import { CASES_EXTENSIONS } from "../../../core/cases/case-files";
import { withManifestValue } from "../../../core/edits/edit";
import { useLabView, useSession } from "../../parts/session";
import { picked } from "../../platform/dropped";
import { takeFiles } from "../../state/library/new-lab";
import { FileButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { ConfirmAll } from "./ConfirmAll";
import { SuggestDialog } from "./SuggestDialog";

export function CasesControls() {
  const t = useWords();
  const session = useSession();
  const [isSuggesting, setSuggesting] = useState(false);
  const { manifest, cases } = useLabView();
  const kinds = kindsAmong(cases.cases);
  const openRules = () => session.screen.setState({ editedCase: "all" });
  const answers = kinds.length > 0 && (
    <button
      className="link quiet clip"
      title={kinds.map((kind) => t.answers.rules[kind]).join("\n")}
      onClick={openRules}
    >
      {t.answers.are(kinds.map((kind) => t.answers.kinds[kind]))}
    </button>
  );
  if (!manifest?.lockCases) {
    return (
      <>
        {answers || <span className="muted clip hint">{t.views.hints.cases}</span>}
        <button className="link" onClick={openRules}>
          {t.cases.everyCase}
        </button>
        <button className="link" onClick={() => setSuggesting(true)}>
          {t.suggest.title}
        </button>
        {isSuggesting ? <SuggestDialog onClose={() => setSuggesting(false)} /> : <ConfirmAll />}
        <FileButton
          label={t.cases.addFile}
          multiple
          accept={[...CASES_EXTENSIONS, "pdf", "txt", "md"].map((extension) => `.${extension}`).join()}
          onPick={(files) => void takeFiles(picked(files))}
        />
      </>
    );
  }
  return (
    <>
      {answers}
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
