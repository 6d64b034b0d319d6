// How far a judge agrees with the user's own marks.
import { criteriaOf, markOn, type Mark } from "../cases/marks";
import type { Case } from "../cases/task";
import type { CheckVerdict } from "../checks/definition";
import { judgeQuestion } from "./judge";
import { wilson } from "./statistics";

/** Under these, the rates would say too little to be shown. */
export const MARKS_NEEDED = { all: 20, ofEachKind: 5 };

export interface Rate {
  agreed: number;
  total: number;
  interval: [number, number] | null;
}

export interface Disagreement {
  case: string;
  reply: string;
  mark: "right" | "wrong";
  reason: string;
}

/** The two rates stay apart, since plain agreement flatters a judge that passes everything. */
export interface Agreement {
  checked: boolean;
  /** Of the replies marked right, those that it passed; of those marked wrong, those that it failed. */
  right: Rate;
  wrong: Rate;
  disagreements: Disagreement[];
}

/** A reply counts once, so a mark on one of its criteria speaks in place of the mark on the whole. */
function questionsOf(each: Case, mark: Mark): string[] {
  const criteria = criteriaOf(each, mark);
  const isWhole = mark.criterion === undefined;
  if (markOn(each.marks, mark) !== mark || (isWhole && criteria.some((own) => markOn(each.marks, own)))) return [];
  return (isWhole ? criteria : criteria.slice(-1)).map(({ earlier, reply, criterion }) =>
    judgeQuestion(each, [...earlier, reply], criterion),
  );
}

/** Each marked reply that a rubric is about, with what the judge is to be asked of it. A mark outlives the run that it was made on. */
export function markedReplies(cases: readonly Case[]): { case: string; mark: Mark; questions: string[] }[] {
  const all = cases.flatMap((each) =>
    (each.marks ?? []).map((mark) => ({ case: each.id, mark, questions: questionsOf(each, mark) })),
  );
  // Copies of a case put the same questions.
  const distinct = new Map(all.map((each) => [JSON.stringify([each.questions, each.mark.right]), each]));
  return [...distinct.values()].filter(({ questions }) => questions.length > 0);
}

/** A mark counts once the judge has answered about it. */
export function agreementOf(
  cases: readonly Case[],
  verdictOn: (question: string) => CheckVerdict | undefined,
): Agreement {
  const judged = markedReplies(cases).flatMap(({ questions, ...marked }) => {
    const verdicts = questions.map(verdictOn);
    return verdicts.includes(undefined)
      ? []
      : { ...marked, verdict: verdicts.find((each) => !each!.pass) ?? verdicts.at(-1)! };
  });
  function rate(right: boolean): Rate {
    const own = judged.filter(({ mark }) => mark.right === right);
    const agreed = own.filter(({ verdict }) => verdict.pass === right).length;
    return { agreed, total: own.length, interval: own.length > 0 ? wilson(agreed / own.length, own.length) : null };
  }
  const [right, wrong] = [rate(true), rate(false)];
  return {
    checked: judged.length >= MARKS_NEEDED.all && Math.min(right.total, wrong.total) >= MARKS_NEEDED.ofEachKind,
    right,
    wrong,
    disagreements: judged
      .filter(({ mark, verdict }) => mark.right !== verdict.pass)
      .map(({ case: id, mark, verdict }) => ({
        case: id,
        reply: mark.reply,
        mark: mark.right ? "right" : "wrong",
        reason: verdict.reason ?? "",
      })),
  };
}
