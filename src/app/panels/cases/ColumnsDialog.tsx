import { useState } from "react";
import { flushSync } from "react-dom";
import { attempt, type Problem } from "../../../core/base/problem";
import "./cases.css";
import { checkIn, isAnswerName } from "../../../core/cases/column-names";
import { isVariableName } from "../../../core/cases/variables";
import { rowsOf, withAddedRows, withNamedColumns, type Preview } from "../../../core/edits/column-preview";
import { ANSWER_ROLE, INPUT_ROLE, likelyRoles, rolesFor, VARIABLE_ROLE } from "../../../core/edits/pasted-rows";
import { takesInput } from "../../../core/lab/variable-use";
import { ProblemNote } from "../../../display/ProblemNote";
import { capitalised } from "../../../messages/format/columns";
import { useLabView, useScreen, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import type { Session } from "../../state/session/session";
import { currentWords } from "../../state/words";
import { Checkbox } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

const SHOWN_ROWS = 6;
/** No heading has a line break. */
const MORE = "\n";

function RoleChoice({ preview, column }: { preview: Preview; column: number }) {
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const { cases } = view;
  const [showsAll, setShowsAll] = useState(false);
  const { header, hasHeader, roles, source } = preview;
  const written = hasHeader ? (header[column]?.trim() ?? "") : "";
  // With no schema, any column may be an expected field under its own name.
  const choices = new Set([
    ...likelyRoles(view),
    roles[column] ?? "",
    ...(cases.properties.size === 0 && written && source !== "lab" ? [written] : []),
    ...(showsAll ? rolesFor(cases) : []),
  ]);
  if (isAnswerName(roles[column] ?? "") && roles[column] !== ANSWER_ROLE && !cases.hasSchema)
    choices.delete(ANSWER_ROLE);
  for (const role of [INPUT_ROLE, VARIABLE_ROLE, ""]) choices.delete(role);
  const textOf = (role: string) =>
    cases.variables.includes(role)
      ? `{{${role}}}`
      : checkIn(role)
        ? t.checkLabel(checkIn(role)!)
        : isAnswerName(role) && !cases.hasSchema
          ? t.cases.answer
          : cases.properties.has(role) || role === written
            ? role
            : capitalised(t.cases.heading([role]));
  const choose = (role: string) =>
    session.screen.setState({
      preview: {
        ...preview,
        roles: roles.map((other, index) =>
          index === column ? role : other === role && role !== VARIABLE_ROLE ? "" : other,
        ),
      },
    });
  function showAll(menu: HTMLSelectElement): void {
    flushSync(() => setShowsAll(true));
    // Where the browser does not let a page open a menu, the next click shows them.
    attempt(() => menu.showPicker());
  }
  return (
    <th>
      <div className="clip">{written}</div>
      <select
        aria-label={t.cases.roleOf(written || String(column + 1))}
        value={roles[column]}
        onChange={({ target }) => (target.value === MORE ? showAll(target) : choose(target.value))}
      >
        <option value="">{source === "lab" ? t.cases.asItIs : t.cases.leftOut}</option>
        <option value={INPUT_ROLE}>{t.run.input}</option>
        {isVariableName(written) && !cases.variables.includes(written) && (
          <option value={VARIABLE_ROLE}>{t.cases.newVariable(written)}</option>
        )}
        {[...choices].map((role) => (
          <option key={role} value={role}>
            {textOf(role)}
          </option>
        ))}
        {!showsAll && <option value={MORE}>{t.cases.more}</option>}
      </select>
    </th>
  );
}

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
  const { roles, source, hasHeader } = preview;
  const rows = rowsOf(preview);
  const hasInput = roles.includes(INPUT_ROLE) || !takesInput(view);
  const isReady = hasInput && rows.length > 0;
  const hint =
    source === "lab" ? t.cases.renames : roles.some(isAnswerName) && !view.cases.hasSchema && t.cases.answerRule;
  return (
    <Dialog title={t.cases.whichColumn} wide onClose={() => session.screen.setState({ preview: null })}>
      {preview.foreign?.map((format) => (
        <ProblemNote key={format} problem={{ code: "recognised", format }} />
      ))}
      <div className="scroll">
        <table className="table preview">
          <thead>
            <tr>
              {roles.map((_, column) => (
                <RoleChoice key={column} preview={preview} column={column} />
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, SHOWN_ROWS).map((cells, row) => (
              <tr key={row}>
                {roles.map((role, column) => (
                  <td key={column} className={role === "" ? "muted" : undefined}>
                    {cells[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {refused?.preview === preview && refused.problem && <ProblemNote problem={refused.problem} tone="bad" />}
      <div className="row wrap">
        {preview.mayLackHeader && (
          <Checkbox
            label={t.cases.hasHeader}
            checked={hasHeader}
            onChange={(checked) => session.screen.setState({ preview: { ...preview, hasHeader: checked } })}
          />
        )}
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
