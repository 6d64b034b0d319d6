import { jsonText } from "../base/json";
import { attempt } from "../base/problem";
import { answerHashOf, holdsFor, isSameQuestion, readMarks, saidIn, type Mark, type Question } from "../cases/marks";
import type { Case } from "../cases/task";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import type { LabView } from "../lab/read-lab";
import { freePath, withFile, withManifestValue } from "./edit";

/** Whether a reply meets a criterion does not depend on the answer that is expected. */
function lineOf(each: Case, { right, criterion, faults, ...said }: Mark): string {
  const expected = criterion === undefined ? answerHashOf(each) : undefined;
  return jsonText({ case: each.id, asked: each.askedHash, expected, criterion, right, ...saidIn(said), faults });
}

/** With `right` null, the question has no mark any more. Other lines stay as they are written. */
export function withMark(start: LabFiles, each: Case, question: Question, right: boolean | null): LabFiles {
  const named = manifestOf(start).marks;
  const path = named ?? freePath(start, "", "marks", "jsonl");
  const lab = named === null ? withManifestValue(start, ["marks"], path) : start;
  const before = lab.files.get(path) ?? "";
  const replaced = readMarks(path, before).filter((row) => row.case === each.id && isSameQuestion(row.mark, question));
  const others = replaced.reduceRight(
    (text, { start: from, end }) => text.slice(0, from) + text.slice(end).replace(/^\r?\n/, ""),
    before,
  );
  if (right === null) return withFile(lab, path, others);
  const { faults } = replaced.at(-1)?.mark ?? {};
  const line = lineOf(each, { ...saidIn(question), criterion: question.criterion, right, faults });
  return withFile(lab, path, `${others.replace(/(?<=[^\n])$/, "\n")}${line}\n`);
}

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
  const marked = new Map(before.cases.cases.filter(({ marks }) => marks).map((each) => [each.id, each]));
  // An edit of the marks themselves, such as an undo, may bring back some that were not made on these cases.
  if (!path || marked.size === 0 || lab.files.get(path) !== start.files.get(path)) return lab;
  const now = viewOf(lab).cases;
  if (now === before.cases) return lab;
  const pinOf = (each: Case) => each.askedHash + answerHashOf(each);
  for (const each of now.cases)
    if (marked.has(each.id) && pinOf(marked.get(each.id)!) === pinOf(each)) marked.delete(each.id);
  const text = lab.files.get(path) ?? "";
  const pinned = (attempt(() => readMarks(path, text)).value ?? []).reduceRight((rest, row) => {
    const was = marked.get(row.case);
    const isLoose = row.asked === null || (row.expected === null && row.mark.criterion === undefined);
    return was && isLoose && holdsFor(row, was)
      ? rest.slice(0, row.start) + lineOf(was, row.mark) + rest.slice(row.end)
      : rest;
  }, text);
  return pinned === text ? lab : withFile(lab, path, pinned);
}
