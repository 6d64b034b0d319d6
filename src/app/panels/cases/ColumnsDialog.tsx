import { useState } from "react";
import { attempt, type Problem } from "../../../core/base/problem";
import { isAnswerName } from "../../../core/cases/column-names";
import { rowsOf, withAddedRows, withNamedColumns, type Preview } from "../../../core/sheets/column-preview";
import { INPUT_ROLE } from "../../../core/sheets/pasted-rows";
import { takesInput } from "../../../core/lab/variable-use";
import { ProblemNote } from "../../../display/ProblemNote";
import { useLabView, useScreen, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import type { Session } from "../../state/session/session";
import { currentWords } from "../../state/words";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { ColumnChoices, HeaderChoice } from "../../views/ColumnChoices";

/** Gives what is wrong with the rows, since a notice would be hidden behind the dialog. */
function apply({ lab, screen }: Session, preview: Preview): Problem | undefined {
  const isAdding = preview.source === "elsewhere";
  const { value: files, problem } = attempt(() =>
    (isAdding ? withAddedRows : withNamedColumns)(lab.now(), lab.view(), preview),
  );
  const label = isAdding ? currentWords().cases.added(rowsOf(preview).length) : undefined;
  if (problem || !lab.edit(() => files, { label })) return problem;
  screen.setState({ preview: null });
  if (isAdding) prefer({ view: "cases" });
  return undefined;
}

export function ColumnsDialog() {
  const t = useWords();
  const session = useSession();
  const preview = useScreen((state) => state.preview);
  const view = useLabView();
  const [refused, setRefused] = useState<{ preview: Preview; problem?: Problem }>();
  if (!preview) return null;
  const { roles, source } = preview;
  const onChange = (next: Preview) => session.screen.setState({ preview: next });
  const rows = rowsOf(preview);
  const hasInput = roles.includes(INPUT_ROLE) || !takesInput(view);
  const isReady = hasInput && rows.length > 0;
  const hint =
    source === "lab" ? t.cases.renames : roles.some(isAnswerName) && !view.cases.hasSchema && t.cases.answerRule;
  return (
    <Dialog title={t.cases.whichColumn} wide onClose={() => session.screen.setState({ preview: null })}>
      <ColumnChoices view={view} preview={preview} onChange={onChange} />
      {refused?.preview === preview && refused.problem && <ProblemNote problem={refused.problem} tone="bad" />}
      <div className="row wrap">
        <HeaderChoice preview={preview} onChange={onChange} />
        <span className="muted grow">{hasInput ? hint : t.cases.needsInput}</span>
        <button
          className="button primary"
          disabled={!isReady}
          onClick={() => setRefused({ preview, problem: apply(session, preview) })}
        >
          {source === "lab" ? t.common.apply : t.cases.addRows(rows.length)}
        </button>
      </div>
    </Dialog>
  );
}
