// The first rows of a sheet, under a menu for the meaning of each column.
import { useState } from "react";
import { flushSync } from "react-dom";
import "./columns.css";
import { attempt } from "../../core/base/problem";
import { BOOKKEEPING, checkIn, isAnswerName } from "../../core/cases/column-names";
import { isVariableName } from "../../core/cases/variables";
import { ownColumns, rowsOf, type Preview } from "../../core/sheets/column-preview";
import { ANSWER_ROLE, INPUT_ROLE, likelyRoles, rolesFor, VARIABLE_ROLE } from "../../core/sheets/pasted-rows";
import type { LabView } from "../../core/lab/read-lab";
import { ProblemNote } from "../../display/ProblemNote";
import { capitalised } from "../../messages/format/columns";
import { Checkbox } from "../ui/controls";
import { useWords } from "../ui/page-hooks";

const SHOWN_ROWS = 6;
/** No heading has a line break. */
const MORE = "\n";

interface PreviewProps {
  preview: Preview;
  onChange: (preview: Preview) => void;
}

function RoleChoice({ view, preview, onChange, column }: PreviewProps & { view: LabView; column: number }) {
  const t = useWords();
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
  function textOf(role: string): string {
    if (cases.variables.includes(role)) return `{{${role}}}`;
    if (checkIn(role)) return t.checkLabel(checkIn(role)!);
    if (isAnswerName(role) && !cases.hasSchema) return t.cases.answer;
    if (cases.properties.has(role)) return role;
    if (role !== written || BOOKKEEPING.includes(role)) return capitalised(t.cases.heading([role]));
    return ownColumns(preview).records.includes(role) ? t.cases.record : t.cases.field(role);
  }
  const choose = (role: string) =>
    onChange({
      ...preview,
      roles: roles.map((other, index) =>
        index === column ? role : other === role && role !== VARIABLE_ROLE ? "" : other,
      ),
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

export function ColumnChoices(props: PreviewProps & { view: LabView }) {
  const { preview } = props;
  const { roles } = preview;
  return (
    <>
      {preview.foreign?.map((format) => (
        <ProblemNote key={format} problem={{ code: "recognised", format }} />
      ))}
      <div className="scroll">
        <table className="table preview">
          <thead>
            <tr>
              {roles.map((_, column) => (
                <RoleChoice key={column} {...props} column={column} />
              ))}
            </tr>
          </thead>
          <tbody>
            {rowsOf(preview)
              .slice(0, SHOWN_ROWS)
              .map((cells, row) => (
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
    </>
  );
}

export function HeaderChoice({ preview, onChange }: PreviewProps) {
  const t = useWords();
  return (
    preview.mayLackHeader && (
      <Checkbox
        label={t.cases.hasHeader}
        checked={preview.hasHeader}
        onChange={(hasHeader) => onChange({ ...preview, hasHeader })}
      />
    )
  );
}
