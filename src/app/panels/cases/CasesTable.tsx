import "./cases.css";
import { CircleAlert, Trash2 } from "lucide-react";
import { useMemo, useState, type ClipboardEvent, type KeyboardEvent } from "react";
import { memo } from "../../../core/base/memo";
import { isRemark } from "../../../core/base/problem";
import { shorten } from "../../../core/base/text";
import { cellText, type CellPath } from "../../../core/cases/case-cells";
import type { CaseRows } from "../../../core/cases/case-rows";
import { UNCONFIRMED } from "../../../core/cases/column-names";
import { toldApart } from "../../../core/cases/labels";
import { previewOwnColumns } from "../../../core/sheets/column-preview";
import {
  inputPathOf,
  isReadOnly,
  pathNamed,
  rowKeys,
  withCaseCells,
  withConvertedCases,
  withoutCase,
} from "../../../core/edits/edit-cases";
import { columnsToFill } from "../../../core/sheets/pasted-cells";
import { isCallWarning } from "../../../core/lab/check-calls";
import { caseProblems } from "../../../core/lab/check-lab";
import { columnsIn, variableWarnings } from "../../../core/lab/variable-use";
import { ProblemNote } from "../../../display/ProblemNote";
import { OF_COLUMNS } from "../../../messages/on-screen";
import { useCallProblems, useLabView, useScreen, useSession } from "../../parts/session";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { useTyped } from "../../ui/typed";
import { VirtualTable } from "../../ui/VirtualTable";
import { AddColumn } from "./AddColumn";
import { CaseSheet } from "./CaseSheet";
import { pasteCells } from "./paste-cells";
import { ScoringSheet } from "./ScoringSheet";

const ROW_HEIGHT = 27;
const CELL_CHARACTERS = 80;

interface CellProps {
  label: string;
  text: string;
  /** Stands for the text until the cell is entered. */
  line: string;
  placeholder?: string;
  isLocked: boolean;
  takesFocus: boolean;
  onPaste: (event: ClipboardEvent<HTMLTextAreaElement>) => void;
  onFocus: () => void;
  onChange: (text: string) => void;
}

/** As in a spreadsheet. Shift+Enter is a line break. */
function moveDown(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  const cell = event.currentTarget.closest("td");
  cell?.parentElement?.nextElementSibling?.children[cell.cellIndex]?.querySelector("textarea")?.focus();
}

const focus = (cell: HTMLElement | null) => cell?.focus();

/** A text area keeps line breaks. */
function Cell({ label, text, line, placeholder, isLocked, takesFocus, onPaste, onFocus, onChange }: CellProps) {
  const typed = useTyped(text, onChange);
  return (
    <>
      <textarea
        rows={1}
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        readOnly={isLocked}
        ref={takesFocus ? focus : undefined}
        onPaste={onPaste}
        {...typed}
        onKeyDown={moveDown}
        onFocus={onFocus}
      />
      {line !== text && (
        <span className="clip cell-line" aria-hidden>
          {line}
        </span>
      )}
    </>
  );
}

const linesByColumn = memo((_rows: CaseRows["rows"]) => new Map<string, (text: string) => string>());

/** A column is gone through only once it shows a text that needs it, since every keystroke makes new rows. */
function cellLine(rows: CaseRows["rows"], index: number, path: CellPath): string {
  const [text, known, key] = [cellText(rows[index]?.values ?? {}, path), linesByColumn(rows), path.join("\0")];
  if (text.length <= CELL_CHARACTERS && !text.includes("\n")) return text;
  if (!known.has(key)) known.set(key, toldApart(rows.map(({ values }) => cellText(values, path))));
  return known.get(key)!(text);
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
  const { table, warnings, variables } = view.cases;
  const edited = useScreen((state) => state.editedCase);
  const isAdding = useScreen((state) => state.isAddingCase);
  const input = useMemo(() => inputPathOf(view), [view]);
  const isInput = (path: CellPath) => path.join() === input.join();
  const declared = variables.flatMap((name) => (pathNamed(view.cases, name) ? [] : [[name]]));
  const present = [...columnsIn(view.cases), ...declared].filter((path) => path.join() !== UNCONFIRMED);
  // A column stays in its place while it is empty, and a new one exists only here until a cell is filled.
  const [kept, setKept] = useState<CellPath[]>(present);
  const own = [...new Map([...kept, ...present].map((path) => [path.join("\0"), path])).values()];
  if (!own.some(isInput)) own.unshift(input);
  const isLocked = isReadOnly(view);
  const columns = isLocked ? own : [...own, ...columnsToFill(view.cases, own)];
  const ofCases = useMemo(
    () =>
      caseProblems(
        view,
        view.variants.flatMap(({ read }) => read?.variant ?? []),
      ),
    [view],
  );
  const ofCalls = useCallProblems();
  const problems = [...ofCases, ...ofCalls.filter((problem) => !isCallWarning(problem))];
  const problemAt = new Map(
    problems.filter(({ at }) => at?.file === view.manifest?.cases).map((problem) => [problem.at?.line, problem]),
  );
  const rows = table?.rows ?? NO_ROWS;
  const keys = useRowKeys(rows, input);
  const shown =
    problems[0] ?? ofCalls[0] ?? warnings.find((warning) => !isRemark(warning)) ?? variableWarnings(view)[0];

  const header = (
    <>
      <th className="row-number">#</th>
      {columns.map((path) => (
        <th key={path.join()} className={isInput(path) ? "input-column" : "check-column"}>
          {t.cases.heading(path)}
        </th>
      ))}
      <th className="row-actions">
        {!isLocked && <AddColumn columns={columns} onAdd={(name) => setKept([...own, [name]])} />}
      </th>
    </>
  );

  function cellsOf(index: number) {
    const row = rows[index];
    const problem = row && problemAt.get(row.line);
    const title = shorten(cellText(row?.values ?? {}, input), 40);
    return (
      <>
        <td
          className={problem ? "row-number faulty" : "row-number"}
          aria-current={index === edited}
          title={problem && t.problem(problem)}
        >
          {row?.values[UNCONFIRMED] && <span className="badge wrong">{t.cases.toConfirm}</span>}
          {problem && <CircleAlert size={13} aria-label={t.problem(problem)} />} {row ? index + 1 : "+"}
        </td>
        {columns.map((path, column) => (
          <td key={path.join()}>
            <Cell
              label={t.cases.cell(t.cases.heading(path), index + 1)}
              text={cellText(row?.values ?? {}, path)}
              line={cellLine(rows, index, path)}
              placeholder={!row && isInput(path) ? t.cases.addHint : undefined}
              isLocked={isLocked}
              takesFocus={isAdding && !row && isInput(path)}
              onPaste={(event) => pasteCells(event, session, index, columns.slice(column))}
              onFocus={() => session.screen.setState({ editedCase: index, isAddingCase: false })}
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
    <div className="cases-view">
      <section className="card" aria-label={t.views.cases}>
        {table && (
          <VirtualTable
            label={t.views.cases}
            className="cases"
            count={rows.length + Number(!isLocked)}
            rowHeight={ROW_HEIGHT}
            header={header}
            row={cellsOf}
            inView={isAdding ? rows.length : undefined}
            keyOf={(index) => keys[index]!}
          />
        )}
        {shown && (
          <ProblemNote problem={shown} tone={problems[0] ? "bad" : "warn"}>
            {!table && t.cases.mendInFiles}
            {OF_COLUMNS.includes(shown.code) && (
              <button className="link" onClick={() => session.screen.setState({ preview: previewOwnColumns(view) })}>
                {t.cases.whichColumn}
              </button>
            )}
          </ProblemNote>
        )}
        {table?.foreign && (
          <ProblemNote problem={{ code: "recognised", format: table.foreign.at(-1)! }}>
            <button
              className="link quiet"
              disabled={view.manifest?.lockCases}
              onClick={() => session.lab.edit(withConvertedCases, { label: t.cases.converted })}
            >
              {t.cases.convert}
            </button>
          </ProblemNote>
        )}
      </section>
      {edited === "all" && <ScoringSheet />}
      {typeof edited === "number" && edited < rows.length + Number(!isLocked) && (
        <CaseSheet key={keys[edited]} row={edited} />
      )}
    </div>
  );
}
