// The user's own verdicts on replies. Each holds for that exact reply to that case, and for no other.
import { plain, sameJson, type Json } from "../base/json";
import { isNumeric } from "../base/numbers";
import { Field } from "../files/field";
import { parseJsonLines } from "../files/json-lines";

/** What the model said in a run. */
export interface Said {
  reply: string;
  /** The final replies to the turns before the last. */
  earlier?: string[];
  calls?: Json[];
}

export interface Mark extends Said {
  right: boolean;
}

export interface MarkRow {
  case: string;
  /** A hash of what the case asked, so that the mark does not outlive an edit of a case that keeps its id. */
  asked: string | null;
  mark: Mark;
  start: number;
  end: number;
}

export const saidIn = ({ reply, earlier = [], calls = [] }: Said): Said => ({
  reply,
  ...(earlier.length > 0 && { earlier }),
  ...(calls.length > 0 && { calls }),
});

export const isSameSaid = (a: Said, b: Said): boolean =>
  a.reply === b.reply && sameJson([a.earlier ?? [], a.calls ?? []], [b.earlier ?? [], b.calls ?? []]);

export const markOn = (marks: readonly Mark[] | undefined, said: Said): Mark | undefined =>
  marks?.findLast((mark) => isSameSaid(mark, said));

export const readMarks = (file: string, text: string): MarkRow[] =>
  parseJsonLines(file, text).map(({ data, start, end }) => {
    const row = new Field(data).only(["case", "asked", "right", "reply", "earlier", "calls"]);
    const list = (key: string) => row.at(key).optional((field) => field.items());
    const id = row.at("case");
    const said = saidIn({
      reply: row.at("reply").text(),
      earlier: list("earlier")?.map((item) => item.text()),
      calls: list("calls")?.map((item) => item.object()),
    });
    return {
      case: isNumeric(id.value) ? plain(id.value) : id.text(),
      asked: row.at("asked").optional((field) => field.text()),
      mark: { ...said, right: row.at("right").boolean() },
      start,
      end,
    };
  });
