import { useMemo } from "react";
import { useStore } from "zustand";
import "./new-lab.css";
import { rowsOf } from "../../../core/sheets/column-preview";
import { INPUT_ROLE } from "../../../core/sheets/pasted-rows";
import { hasMaterial, textsOf } from "../../../core/start/draft";
import { ProblemNote } from "../../../display/ProblemNote";
import { picked } from "../../platform/dropped";
import { addOwnLab } from "../../state/library/library";
import {
  addToOpenLab,
  canAddToOpenLab,
  changeDraft,
  closeNewLab,
  newLab,
  promptOf,
  start,
  takeFiles,
  takePasted,
} from "../../state/library/new-lab";
import { STARTERS } from "../../state/shipped";
import { useLabView } from "../../parts/session";
import { FileButton } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Material } from "./Material";

const onPick = (files: FileList) => void takeFiles(picked(files));

/** With no case to run, the first reply waits for a message. */
const startAndFocus = () => start(() => document.querySelector<HTMLElement>(".run-input")?.focus());

function Starters() {
  const t = useWords();
  const language = usePreferences((state) => state.language);
  return (
    <p className="row wrap starters">
      <span className="muted">{t.newLab.examples}</span>
      {[...STARTERS].map(([name, lab]) => (
        <button key={name} className="link" onClick={() => addOwnLab(lab[language])}>
          {t.newLab.starters[name]}
        </button>
      ))}
    </p>
  );
}

function Question() {
  const t = useWords();
  const { draft, refused, reading } = useStore(newLab);
  const openTitle = useLabView().manifest?.title;
  const prompt = useMemo(() => promptOf(draft), [draft]);
  const isGiven = hasMaterial(draft);
  const preview = draft.sheet?.preview;
  const cases = (preview ? rowsOf(preview).length : 0) + textsOf(draft).length;
  const lacksInput = preview !== undefined && !preview.roles.includes(INPUT_ROLE);
  const isReady = reading === null && !lacksInput;
  const action = cases > 0 ? t.newLab.run(cases) : isGiven || prompt.trim() ? t.newLab.start : t.newLab.empty;
  return (
    <Dialog title={t.labs.add} wide={isGiven} onClose={closeNewLab}>
      <Material draft={draft} />
      {refused.length > 0 && (
        <div className="stack refused">
          {refused.map((problem, index) => (
            <ProblemNote key={index} problem={problem} />
          ))}
        </div>
      )}
      <label className="stack new-lab">
        <strong>{isGiven ? t.newLab.what : t.newLab.ask}</strong>
        <textarea
          data-focus
          rows={isGiven ? 3 : 6}
          placeholder={isGiven ? undefined : t.newLab.hint}
          value={prompt}
          onChange={({ target }) => changeDraft((now) => ({ ...now, prompt: target.value }))}
          onPaste={(event) => takePasted(event.clipboardData.getData("text/plain")) && event.preventDefault()}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && isReady) void startAndFocus();
          }}
        />
      </label>
      <div className="row wrap">
        <FileButton label={t.newLab.pickFiles} multiple onPick={onPick} />
        <FileButton label={t.newLab.pickFolder} folder onPick={onPick} />
        <output className="muted grow clip">
          {reading === null ? lacksInput && t.cases.needsInput : reading ? t.newLab.reading(reading) : t.common.loading}
        </output>
        {openTitle && canAddToOpenLab(draft) && (
          <button className="button" disabled={!isReady} onClick={() => void addToOpenLab()}>
            {t.newLab.addTo(openTitle)}
          </button>
        )}
        <button className="button primary" disabled={!isReady} onClick={() => void startAndFocus()}>
          {action}
        </button>
      </div>
      {!isGiven && <Starters />}
    </Dialog>
  );
}

export const NewLabDialog = () => useStore(newLab, ({ isOpen }) => isOpen) && <Question />;
