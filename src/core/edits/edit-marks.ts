// Edits of the file of marks. Lines that they are not about stay as they are written.
import { attempt } from "../base/problem";
import { isSameQuestion, isSameSaid, saidIn, type Said, type Question } from "../cases/marks";
import type { Case } from "../cases/task";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import type { LabView } from "../lab/read-lab";
import { answerHashOf, holdsFor } from "../marks/marked-cases";
import {
  markLine,
  NO_FAULTS,
  preferenceLine,
  readMarks,
  type Faults,
  type MarkRow,
  type MarksFile,
  type PairChoice,
} from "../marks/marks-file";
import { isBetween } from "../marks/opinions";
import type { Span } from "../schema/locate";
import { freePath, withFile, withManifestValue } from "./edit";

type LineEdit = Span & { line: string | null };

function withLineEdits(text: string, edits: readonly LineEdit[]): string {
  let [edited, from] = ["", 0];
  for (const { start, end, line } of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(from, start) + (line ?? "");
    from = line === null ? end + /^\r?\n?/.exec(text.slice(end, end + 2))![0].length : end;
  }
  return edited + text.slice(from);
}

const removed = ({ start, end }: Span): LineEdit => ({ start, end, line: null });

/** The file is made if the lab has none. */
function withLines(
  start: LabFiles,
  change: (file: MarksFile) => { edits: readonly LineEdit[]; added?: string | null },
): LabFiles {
  const named = manifestOf(start).marks;
  const path = named ?? freePath(start, "", "marks", "jsonl");
  const lab = named === null ? withManifestValue(start, ["marks"], path) : start;
  const before = lab.files.get(path) ?? "";
  const { edits, added } = change(readMarks(path, before));
  const text = withLineEdits(before, edits);
  return withFile(lab, path, added ? `${text.replace(/(?<=[^\n])$/, "\n")}${added}\n` : text);
}

/** Whether a reply meets a criterion does not depend on the answer that is expected. */
const pinsOf = (each: Case, { criterion }: Question) => ({
  case: each.id,
  asked: each.askedHash,
  expected: criterion === undefined ? answerHashOf(each) : null,
});

const isAbout = (row: Pick<MarkRow, "case" | "asked">, each: Case): boolean =>
  row.asked === null ? row.case === each.id : row.asked === each.askedHash;

/** For a case and its copies. With `right` null, the question has no mark any more. The reply keeps its faults. */
export const withMark = (lab: LabFiles, copies: readonly Case[], question: Question, right: boolean | null): LabFiles =>
  withLines(lab, ({ marks }) => {
    const ids = new Set(copies.map(({ id }) => id));
    const replaced = marks.filter(
      (row) =>
        ids.has(row.case) && (row.asked === null || isAbout(row, copies[0]!)) && isSameQuestion(row.question, question),
    );
    const byCase = new Map(replaced.map((row) => [row.case, row]));
    const lines = copies.flatMap((each) => {
      const { faults, passages } = byCase.get(each.id) ?? NO_FAULTS;
      return markLine({ ...pinsOf(each, question), question, right, faults, passages }) ?? [];
    });
    return { edits: replaced.map(removed), added: lines.join("\n") };
  });

/** In place of those that the reply had. It keeps its mark. */
export const withFaults = (lab: LabFiles, each: Case, said: Said, faults: Faults): LabFiles =>
  withLines(lab, ({ marks }) => {
    const rows = marks.filter((row) => isAbout(row, each) && isSameSaid(row.question, said));
    const holder = rows.findLast(({ question }) => question.criterion === undefined);
    const alone = { case: each.id, asked: each.askedHash, expected: null, question: saidIn(said), right: null };
    return {
      edits: rows.map((row) => ({ ...row, line: markLine({ ...row, ...(row === holder ? faults : NO_FAULTS) }) })),
      added: holder ? null : markLine({ ...alone, ...faults }),
    };
  });

/** Under the name of another fault, the two become one. */
export const withFaultRenamed = (lab: LabFiles, fault: string, name: string): LabFiles =>
  withLines(lab, ({ marks }) => ({
    edits: marks
      .filter(({ faults }) => faults.includes(fault))
      .map((row) => {
        const faults = [...new Set(row.faults.map((each) => (each === fault ? name : each)))];
        const passages = Object.entries(row.passages).map(([each, text]) => [each === fault ? name : each, text]);
        return { ...row, line: markLine({ ...row, faults, passages: Object.fromEntries(passages) }) };
      }),
  }));

/** With `prefer` null, the choice is taken back. */
export const withPreference = (lab: LabFiles, each: Case, replies: [Said, Said], prefer: PairChoice | null): LabFiles =>
  withLines(lab, ({ preferences }) => ({
    edits: preferences.filter((row) => isAbout(row, each) && isBetween(row, ...replies)).map(removed),
    added: prefer && preferenceLine(each, { replies, prefer }),
  }));

/**
 * A mark that does not say what its case asked or expected would outlive an edit of either. That edit is the last moment
 * at which it is known, so it is written in then, and the mark holds again if the case is changed back.
 */
export function withMarksPinned(
  lab: LabFiles,
  start: LabFiles,
  before: LabView,
  viewOf: (lab: LabFiles) => LabView,
): LabFiles {
  const path = before.manifest?.marks;
  // An edit of the marks themselves, such as an undo, may bring back some that were not made on these cases.
  if (!path || lab.files.get(path) !== start.files.get(path)) return lab;
  const marked = new Map(before.cases.cases.filter(({ marks }) => marks).map((each) => [each.id, each]));
  const now = marked.size > 0 ? viewOf(lab).cases : before.cases;
  if (now === before.cases) return lab;
  const pinOf = (each: Case) => each.askedHash + answerHashOf(each);
  for (const each of now.cases)
    if (marked.has(each.id) && pinOf(marked.get(each.id)!) === pinOf(each)) marked.delete(each.id);
  const text = lab.files.get(path) ?? "";
  const edits = (attempt(() => readMarks(path, text)).value?.marks ?? []).flatMap((row) => {
    const was = marked.get(row.case);
    const isLoose = row.asked === null || (row.expected === null && row.question.criterion === undefined);
    return was && row.right !== null && isLoose && holdsFor(row, was)
      ? { ...row, line: markLine({ ...row, ...pinsOf(was, row.question) }) }
      : [];
  });
  return edits.length === 0 ? lab : withFile(lab, path, withLineEdits(text, edits));
}
