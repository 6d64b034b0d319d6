// The marks that decide scores, each given to its case.
import { canonical, type Json } from "../base/json";
import { memo } from "../base/memo";
import { hash } from "../base/text";
import { groupsOf } from "../cases/copies";
import { askedIn, expectationsKey, turnsOf, type Case, type Task } from "../cases/task";
import { ANSWER, keysIn } from "../checks/answer-check";
import { checksIn } from "../checks/expect";
import { markLine, NO_FAULTS, type MarkRow, type MarksFile } from "./marks-file";

/** Rules, such as a criterion, a length or whatever every case gets, are left out: marks are how the user finds a better one. */
export function answerHashOf(task: Task): string {
  const answers = turnsOf(task).map(({ expect }, turn) =>
    checksIn(expect).filter(({ key, entry }) => entry.role === "answer" && !(turn === 0 && task.shared?.includes(key))),
  );
  // Converting an imported set renames its `states` as `answer`, and changes no answer.
  const named = ({ key, value }: { key: string; value: unknown }) =>
    key === ANSWER ? ["states", keysIn(value as Json)] : [key, value];
  return hash(canonical(answers.map((checks) => Object.fromEntries(checks.map(named)))));
}

/** A mark lapses with the question that it answered. What a row does not say is taken to be unchanged. */
export function holdsFor({ asked, expected, question: { criterion, earlier = [] } }: MarkRow, each: Case): boolean {
  if (asked !== null && asked !== each.askedHash) return false;
  if (criterion !== undefined) return turnsOf(each)[earlier.length]?.expect.rubric === criterion;
  return expected === null || expected === answerHashOf(each);
}

/** It changes only when a score may. */
export const decisionsIn = memo(({ marks }: MarksFile): string =>
  marks.flatMap((row) => (row.right === null ? [] : markLine({ ...row, ...NO_FAULTS }))).join("\n"),
);

/** A case with no mark stays the same object. */
export function withMarks(cases: Case[], rows: readonly MarkRow[]): Case[] {
  if (rows.every(({ right }) => right === null)) return cases;
  const byCase = new Map(groupsOf(rows, (row) => row.case).map((own) => [own[0]!.case, own]));
  return cases.map((each) => {
    const marks = byCase
      .get(each.id)
      ?.flatMap((row) => (row.right !== null && holdsFor(row, each) ? { ...row.question, right: row.right } : []));
    return marks?.length ? { ...each, marks, hash: hash(askedIn(each) + expectationsKey({ ...each, marks })) } : each;
  });
}
