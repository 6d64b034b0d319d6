// The user's own verdicts on replies. Each holds for that exact reply to that case, and for no other.
import { canonical, plain, sameJson, type Json } from "../base/json";
import { isNumeric } from "../base/numbers";
import { hash } from "../base/text";
import { ANSWER, keysIn } from "../checks/answer-check";
import { checksIn } from "../checks/expect";
import { Field } from "../files/field";
import { parseJsonLines } from "../files/json-lines";
import { turnsOf, type Case, type Task } from "./task";

/** What the model said in a run. */
export interface Said {
  reply: string;
  /** The final replies to the turns before the last. */
  earlier?: string[];
  calls?: Json[];
}

/** Whether the whole reply is right, or else whether it meets one criterion. */
export interface Question extends Said {
  criterion?: string;
}

export interface Mark extends Question {
  right: boolean;
  /** What is wrong with the reply, in the user's words. No score depends on it. */
  faults?: string[];
}

export interface MarkRow {
  case: string;
  /** A hash of what the case asked, so that the mark does not outlive an edit of a case that keeps its id. */
  asked: string | null;
  /** The same for the answer that it expected. */
  expected: string | null;
  mark: Mark;
  start: number;
  end: number;
}

export const saidIn = ({ reply, earlier = [], calls = [] }: Said): Said => ({
  reply,
  ...(earlier.length > 0 && { earlier }),
  ...(calls.length > 0 && { calls }),
});

/** The judge sees no call, so none bears on a criterion. */
export const isSameQuestion = (a: Question, b: Question): boolean =>
  a.reply === b.reply &&
  a.criterion === b.criterion &&
  sameJson(a.earlier ?? [], b.earlier ?? []) &&
  (a.criterion !== undefined || sameJson(a.calls ?? [], b.calls ?? []));

export const markOn = (marks: readonly Mark[] | undefined, question: Question): Mark | undefined =>
  marks?.findLast((mark) => isSameQuestion(mark, question));

/** What the judge is asked of a run. Each question is about one turn's reply, after those before it. */
export function criteriaOf(task: Task, { earlier = [], reply }: Said): Required<Omit<Question, "calls">>[] {
  const replies = [...earlier, reply];
  return turnsOf(task).flatMap(({ expect: { rubric } }, turn) =>
    rubric === undefined || turn >= replies.length
      ? []
      : { criterion: rubric, earlier: replies.slice(0, turn), reply: replies[turn]! },
  );
}

/** Rules, such as a criterion or a length, are left out: marks are how the user finds a better one. */
export function answerHashOf(task: Task): string {
  const answers = turnsOf(task).map(({ expect }) => checksIn(expect).filter(({ entry }) => entry.role === "answer"));
  // Converting an imported set renames its `states` as `answer`, and changes no answer.
  const named = ({ key, value }: { key: string; value: unknown }) =>
    key === ANSWER ? ["states", keysIn(value as Json)] : [key, value];
  return hash(canonical(answers.map((checks) => Object.fromEntries(checks.map(named)))));
}

/** A mark lapses with the question that it answered. What a row does not say is taken to be unchanged. */
export function holdsFor({ asked, expected, mark: { criterion, earlier = [] } }: MarkRow, each: Case): boolean {
  if (asked !== null && asked !== each.askedHash) return false;
  if (criterion !== undefined) return turnsOf(each)[earlier.length]?.expect.rubric === criterion;
  return expected === null || expected === answerHashOf(each);
}

export const readMarks = (file: string, text: string): MarkRow[] =>
  parseJsonLines(file, text).map(({ data, start, end }) => {
    const row = new Field(data).only([
      "case",
      "asked",
      "expected",
      "criterion",
      "right",
      "reply",
      "earlier",
      "calls",
      "faults",
    ]);
    const list = (key: string) => row.at(key).optional((field) => field.items());
    const textAt = (key: string) => row.at(key).optional((field) => field.text());
    const [id, criterion, faults] = [row.at("case"), textAt("criterion"), list("faults")?.map((item) => item.text())];
    const said = saidIn({
      reply: row.at("reply").text(),
      earlier: list("earlier")?.map((item) => item.text()),
      calls: list("calls")?.map((item) => item.object()),
    });
    return {
      case: isNumeric(id.value) ? plain(id.value) : id.text(),
      asked: textAt("asked"),
      expected: textAt("expected"),
      mark: { ...said, right: row.at("right").boolean(), ...(criterion && { criterion }), ...(faults && { faults }) },
      start,
      end,
    };
  });
