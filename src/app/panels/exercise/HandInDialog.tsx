import { useState } from "react";
import { forSharingWithRecording } from "../../../core/bench/kept-recording";
import { withoutWorkbooks } from "../../../core/exchange/file-text";
import { asHandIn, type NotebookLine } from "../../../core/exchange/hand-in";
import type { Goal } from "../../../core/lab/goal";
import type { VariantView } from "../../../core/lab/read-lab";
import type { NotebookEntry } from "../../../core/report/notebook";
import { summarise } from "../../../core/score/summary";
import { ProblemNote } from "../../../display/ProblemNote";
import { useOwnGrade } from "../../parts/goal";
import { useLabView, useSession, useShownVariants } from "../../parts/session";
import { SharingNotes } from "../../parts/SharingNotes";
import { downloadFiles } from "../../state/library/zip-download";
import { newId } from "../../state/saving";
import { Form, Labelled } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

const lineOf = ({ number, time, variants, note }: NotebookEntry): NotebookLine => ({
  run: number,
  time: new Date(time).toISOString(),
  scores: Object.fromEntries(
    variants.flatMap(({ name, results }) => {
      const { score } = summarise(results);
      return score === null ? [] : [[name, score]];
    }),
  ),
  note,
});

/** The same for each of this browser's hand-ins. Empty where nothing can be kept. */
function browserWord(): string {
  const key = "etabli.hand-ins";
  try {
    if (!localStorage.getItem(key)) localStorage.setItem(key, newId());
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

interface HandInProps {
  goal: Goal;
  first: VariantView;
  onClose: () => void;
}

export function HandInDialog({ goal, first, onClose }: HandInProps) {
  const t = useWords();
  const { lab, notebook } = useSession();
  const { manifest } = useLabView();
  const variants = useShownVariants();
  const [shared] = useState(() => forSharingWithRecording(lab.now()));
  const [name, setName] = useState("");
  const [variant, setVariant] = useState(first.spec.name);
  const view = variants.find(({ spec }) => spec.name === variant) ?? first;
  const { exercise, grade, leftOut } = useOwnGrade(view)!;
  const { score, missing, ranOn } = grade;
  const cases = exercise.view.cases.cases.length;
  const claimed = missing === 0 && score !== null ? { score, cases, model: ranOn!.model } : null;

  function save(): void {
    const stamp = { time: new Date().toISOString(), browser: browserWord() };
    const cover = { name: name.trim(), variant, ...stamp, claimed, notebook: notebook.getState().entries.map(lineOf) };
    void downloadFiles(`${cover.name} ${manifest?.title}`, () => asHandIn(withoutWorkbooks(shared), cover).files);
    onClose();
  }

  return (
    <Dialog title={t.exercise.handIn} onClose={onClose}>
      <Form className="form stack" onSend={save}>
        <Labelled label={t.exercise.yourName}>
          <input autoComplete="name" maxLength={100} value={name} onChange={({ target }) => setName(target.value)} />
        </Labelled>
        <Labelled label={t.variants.variant}>
          <select value={variant} onChange={({ target }) => setVariant(target.value)}>
            {variants.map(({ spec }) => (
              <option key={spec.name}>{spec.name}</option>
            ))}
          </select>
        </Labelled>
        {view.problem && <ProblemNote problem={view.problem} tone="warn" />}
        {leftOut.length > 0 && <p>{t.exercise.leftOut(leftOut)}</p>}
        <p>{claimed ? t.exercise.claims(t.percent(claimed.score), claimed.model) : t.exercise.claimsNothing}</p>
        <p className="muted">{t.exercise.holds(goal.edit)}</p>
        <SharingNotes lab={shared} />
        <button className="button primary" disabled={name.trim() === ""}>
          {t.exercise.save}
        </button>
      </Form>
    </Dialog>
  );
}
