import { useState } from "react";
import { withoutTypedSecrets } from "../../../core/edits/typed-secrets";
import { withoutWorkbooks } from "../../../core/exchange/file-text";
import { asHandIn, type NotebookLine } from "../../../core/exchange/hand-in";
import type { Goal } from "../../../core/lab/goal";
import type { NotebookEntry } from "../../../core/report/notebook";
import type { Standing } from "../../../core/report/standings";
import { summarise } from "../../../core/score/summary";
import { isWholeScore } from "../../parts/goal";
import { useLabView, useSession } from "../../parts/session";
import { downloadFiles } from "../../state/library/zip-download";
import { Form, Labelled } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { ProblemNote } from "../../ui/ProblemNote";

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

interface HandInProps {
  goal: Goal;
  standings: readonly Standing[];
  first: Standing;
  onClose: () => void;
}

export function HandInDialog({ goal, standings, first, onClose }: HandInProps) {
  const t = useWords();
  const { lab, notebook } = useSession();
  const { manifest } = useLabView();
  const repeats = usePreferences((state) => state.repeats);
  const [name, setName] = useState("");
  const [variant, setVariant] = useState(first.view.spec.name);
  const standing = standings.find(({ view }) => view.spec.name === variant) ?? first;
  const { summary, byCase, scored, view } = standing;
  const claimed = isWholeScore(standing, repeats)
    ? { score: summary.score!, cases: byCase.size, model: scored[0]!.model }
    : null;

  function save(): void {
    const cover = { name: name.trim(), variant, claimed, notebook: notebook.getState().entries.map(lineOf) };
    void downloadFiles(
      `${cover.name} ${manifest?.title}`,
      () => asHandIn(withoutTypedSecrets(withoutWorkbooks(lab.now())), cover).files,
    );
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
            {standings.map(({ view: { spec } }) => (
              <option key={spec.name}>{spec.name}</option>
            ))}
          </select>
        </Labelled>
        {view.problem && <ProblemNote problem={view.problem} tone="warn" />}
        <p>{claimed ? t.exercise.claims(t.percent(claimed.score), claimed.model) : t.exercise.claimsNothing}</p>
        <p className="muted">{t.exercise.holds(goal.edit)}</p>
        <button className="button primary" disabled={name.trim() === ""}>
          {t.exercise.save}
        </button>
      </Form>
    </Dialog>
  );
}
