// The user's own verdicts on replies. Each holds for that exact reply to that case, and for no other.
import { sameJson, type Json } from "../base/json";
import { turnsOf, type Task } from "./task";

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
}

export const saidIn = ({ reply, earlier = [], calls = [] }: Said): Said => ({
  reply,
  ...(earlier.length > 0 && { earlier }),
  ...(calls.length > 0 && { calls }),
});

const isSameText = (a: Said, b: Said): boolean => a.reply === b.reply && sameJson(a.earlier ?? [], b.earlier ?? []);

export const isSameSaid = (a: Said, b: Said): boolean => isSameText(a, b) && sameJson(a.calls ?? [], b.calls ?? []);

/** The judge sees no call, so none bears on a criterion. */
export const isSameQuestion = (a: Question, b: Question): boolean =>
  a.criterion === b.criterion && (a.criterion === undefined ? isSameSaid(a, b) : isSameText(a, b));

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
