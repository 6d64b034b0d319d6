import "./cases.css";
import { CircleAlert, Plus, Trash2 } from "lucide-react";
import { useMemo, useState, type ClipboardEvent } from "react";
import { attempt } from "../../../core/base/problem";
import { shorten } from "../../../core/base/text";
import { cellColumns, cellText, type CellPath } from "../../../core/lab/case-cells";
import type { CaseRows } from "../../../core/lab/case-rows";
import { namerFor } from "../../../core/lab/cases";
import { uncheckedCases } from "../../../core/lab/check-lab";
import { EXPECT_KEYS } from "../../../core/lab/checks";
import { previewOwnColumns, previewRows } from "../../../core/lab/column-preview";
import { inputPathOf, rowKeys, withCaseCells, withoutCase } from "../../../core/lab/edit-cases";
import { useLabView, useSession } from "../../parts/session";
import { notifyProblem } from "../../state/notices";
import type { Session } from "../../state/session/session";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { ProblemNote } from "../../ui/ProblemNote";
import { VirtualTable } from "../../ui/VirtualTable";

const ROW_HEIGHT = 27;

interface CellProps {
  label: string;
  text: string;
  placeholder?: string;
  isLocked: boolean;
  /** In the row that adds a case. */
  isNew: boolean;
  onChange: (text: string) => void;
}

/** Several cells from a spreadsheet are new cases. A text with tabs or lines in it, pasted into a case, is only a text. */
function pasteRows({ lab, screen }: Session, event: ClipboardEvent, isNew: boolean): void {
  const text = event.clipboardData.getData("text/plain");
  const isTable = /<table/i.test(event.clipboardData.getData("text/html"));
  if (!/[\t\n]/.test(text.trim()) || !(isNew || isTable)) return;
  event.preventDefault();
  const { problem } = attempt(() => screen.setState({ preview: previewRows(lab.view(), "", text) }));
  if (problem) notifyProblem(problem);
}

/** Shows what is typed until the focus goes, since a stored value may come back spelt otherwise. A text area keeps line breaks. */
function Cell({ label, text, placeholder, isLocked, isNew, onChange }: CellProps) {
  const session = useSession();
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <textarea
      rows={1}
      aria-label={label}
      placeholder={placeholder}
      spellCheck={false}
      readOnly={isLocked}
      onPaste={(event) => pasteRows(session, event, isNew)}
      value={draft ?? text}
      onChange={({ target }) => {
        setDraft(target.value);
        onChange(target.value);
      }}
      onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && event.preventDefault()}
      onBlur={() => setDraft(null)}
    />
  );
}

const NO_ROWS: CaseRows["rows"] = [];

/** A key for each row and for the one that adds a case, so that the cell being typed in stays with its case when rows move. */
function useRowKeys(rows: CaseRows["rows"], input: CellPath): number[] {
  const [known, setKnown] = useState(() => ({ rows, keys: [...rows.keys(), rows.length] }));
  if (known.rows === rows) return known.keys;
  const keys = rowKeys(known, rows, input);
  setKnown({ rows, keys });
  return keys;
}

export function CasesTable() {
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const { table, cases, warnings, properties } = view.cases;
  const input = useMemo(() => inputPathOf(view), [view]);
  const isInput = (path: CellPath) => path.join() === input.join();
  const present = useMemo(() => (table ? cellColumns(table) : []), [table]);
  // A column stays in its place while it is empty, and a new one exists only here until a cell is filled.
  const [kept, setKept] = useState<CellPath[]>(present);
  const columns = [...new Map([...kept, ...present].map((path) => [path.join("\0"), path])).values()];
  if (!columns.some(isInput)) columns.unshift(input);
  const nameOf = namerFor({ chosenInput: view.manifest?.input ?? null, properties });
  const addable = [...properties.keys(), ...EXPECT_KEYS, "id", "history", "note"].filter(
    (name, index, all) => all.indexOf(name) === index && !columns.some((path) => nameOf(path.at(-1) ?? "") === name),
  );
  const problems = [
    ...view.cases.problems,
    ...uncheckedCases(
      cases,
      view.variants.flatMap(({ read }) => read?.variant ?? []),
    ),
  ];
  const problemAt = new Map(problems.map((problem) => [problem.at?.line, problem]));
  const rows = table?.rows ?? NO_ROWS;
  const keys = useRowKeys(rows, input);
  const isLocked = view.manifest?.lockCases ?? false;
  const shown = problems[0] ?? warnings[0];

  const header = (
    <>
      <th className="row-number">#</th>
      {columns.map((path) => (
        <th key={path.join()} className={isInput(path) ? "input-column" : "check-column"}>
          {path.at(-1)}
        </th>
      ))}
      <th className="row-actions">
        {!isLocked && (
          <Popover
            className="link"
            label={t.cases.addColumn}
            face={
              <>
                <Plus size={13} aria-hidden /> {t.cases.column}
              </>
            }
          >
            {addable.map((name) => (
              <MenuItem key={name} onClick={() => setKept([...columns, [name]])}>
                <code>{name}</code>
                <span className="muted">{properties.has(name) ? t.cases.fieldHint : t.columnHint(name)}</span>
              </MenuItem>
            ))}
          </Popover>
        )}
      </th>
    </>
  );

  function cellsOf(index: number) {
    const row = rows[index];
    const problem = row && problemAt.get(row.line);
    const title = shorten(cellText(row?.values ?? {}, input), 40);
    return (
      <>
        <td className={problem ? "row-number faulty" : "row-number"} title={problem && t.problem(problem)}>
          {problem && <CircleAlert size={13} aria-label={t.problem(problem)} />} {row ? index + 1 : "+"}
        </td>
        {columns.map((path) => (
          <td key={path.join()}>
            <Cell
              label={t.cases.cell(path.at(-1) ?? "", index + 1)}
              text={cellText(row?.values ?? {}, path)}
              placeholder={!row && isInput(path) ? t.cases.addHint : undefined}
              isLocked={isLocked}
              isNew={!row}
              onChange={(text) => session.lab.edit((lab, now) => withCaseCells(lab, now, [{ row: index, path, text }]))}
            />
          </td>
        ))}
        <td className="row-actions">
          {row && !isLocked && (
            <IconButton
              icon={Trash2}
              label={t.cases.remove(index + 1)}
              onClick={() => session.lab.remove(title, (lab, now) => withoutCase(lab, now, index))}
            />
          )}
        </td>
      </>
    );
  }

  return (
    <section className="card" aria-label={t.views.cases}>
      {table && (
        <VirtualTable
          label={t.views.cases}
          className="cases"
          count={rows.length + Number(!isLocked)}
          rowHeight={ROW_HEIGHT}
          header={header}
          row={cellsOf}
          keyOf={(index) => keys[index]!}
        />
      )}
      {shown && (
        <ProblemNote problem={shown} tone={problems[0] ? "bad" : "warn"}>
          {!table && t.cases.mendInFiles}
          {["no-input", "several-inputs", "unused-column", "unknown-field"].includes(shown.code) && (
            <button className="link" onClick={() => session.screen.setState({ preview: previewOwnColumns(view) })}>
              {t.cases.whichColumn}
            </button>
          )}
        </ProblemNote>
      )}
    </section>
  );
}
