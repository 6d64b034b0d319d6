import { Plus } from "lucide-react";
import { useState, type ComponentProps } from "react";
import { fold } from "../../../core/base/text";
import type { CellPath } from "../../../core/cases/case-cells";
import { checkColumn, checkIn, columnNamer, fieldColumn, likelyChecks } from "../../../core/cases/column-names";
import { isVariableName, RESERVED_NAMES } from "../../../core/cases/variables";
import { EXPECT_KEYS } from "../../../core/checks/expect";
import { withVariables } from "../../../core/edits/edit-variables";
import { ANSWER_ROLE } from "../../../core/sheets/pasted-rows";
import { offersTools } from "../../../core/lab/read-lab";
import { capitalised } from "../../../messages/format/columns";
import { useLabView, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { FoldedItems, MenuItem, Popover } from "../../ui/Popover";

function Choices({ columns, onAdd }: { columns: readonly CellPath[]; onAdd: (name: string) => void }) {
  const t = useWords();
  const { lab } = useSession();
  const { cases, manifest } = useLabView();
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const nameOf = columnNamer(cases);
  const present = columns.map((path) =>
    path[0] === "expect" && path.length === 2 ? checkColumn(path[1]!) : nameOf(path.at(-1) ?? ""),
  );
  const isFree = (column: string) =>
    !present.some((other) => other === column || (checkIn(other) ?? "") === checkIn(column));
  const checks = EXPECT_KEYS.map((key) => checkColumn(key, cases.columns?.answer !== undefined));
  const answer = cases.hasSchema || cases.columns?.checks.length || cases.columns?.fields.length ? [] : [ANSWER_ROLE];
  const known = [...new Set([...answer, ...cases.properties.keys(), ...checks, "id", "history", "note"])].filter(
    isFree,
  );
  const textOf = (column: string) => (cases.properties.has(column) ? column : capitalised(t.cases.heading([column])));
  const likely = [...answer, ...cases.properties.keys(), ...likelyChecks(offersTools(manifest!)), "note"];
  const declare = () => lab.edit((files) => withVariables(files, [...cases.variables, name]));
  return (
    <>
      <input
        className="column-name"
        aria-label={t.cases.columnName}
        placeholder={t.cases.columnName}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {name !== "" && isFree(name) && !known.includes(name) && (
        <>
          {isVariableName(name) && !RESERVED_NAMES.includes(name) && (
            <MenuItem onClick={declare}>
              <code>{`{{${name}}}`}</code> <span className="muted">{t.cases.variableHint}</span>
            </MenuItem>
          )}
          <MenuItem onClick={() => onAdd(fieldColumn(name))}>
            <code>{name}</code> <span className="muted">{t.cases.fieldHint}</span>
          </MenuItem>
        </>
      )}
      <FoldedItems
        items={known.filter((column) => fold(`${column} ${textOf(column)}`).includes(fold(name)))}
        isShown={(column) => name !== "" || likely.includes(checkIn(column) ?? column)}
        more={t.cases.more}
        item={(column) => (
          <MenuItem key={column} onClick={() => onAdd(column)}>
            <span className="menu-name">{textOf(column)}</span>
            <span className="muted">{cases.properties.has(column) ? t.cases.fieldHint : t.columnHint(column)}</span>
          </MenuItem>
        )}
      />
    </>
  );
}

export function AddColumn(props: ComponentProps<typeof Choices>) {
  const t = useWords();
  const face = (
    <>
      <Plus size={13} aria-hidden /> {t.cases.column}
    </>
  );
  return (
    <Popover className="link" label={t.cases.addColumn} face={face}>
      <Choices {...props} />
    </Popover>
  );
}
