// The lab's file of marks. Each line is what the user made of one reply, or their choice between two.
import { jsonText, plain } from "../base/json";
import { isNumeric } from "../base/numbers";
import { saidIn, type Said, type Question } from "../cases/marks";
import type { Case } from "../cases/task";
import { Field } from "../files/field";
import { parseJsonLines } from "../files/json-lines";
import type { Span } from "../schema/locate";

export const CHOICES = ["first", "second", "both-good", "both-bad"] as const;
export type PairChoice = (typeof CHOICES)[number];

export interface Preference {
  replies: [Said, Said];
  prefer: PairChoice;
}

/** What is wrong with a reply, in the user's words. No score depends on it. */
export interface Faults {
  faults: readonly string[];
  /** By fault, the words of the reply that show it. */
  passages: Readonly<Record<string, string>>;
}

export const NO_FAULTS: Faults = { faults: [], passages: {} };

interface Row extends Span {
  case: string;
  /** A hash of what the case asked, so that the line does not outlive an edit of a case that keeps its id. */
  asked: string | null;
}

export interface MarkRow extends Row, Faults {
  /** A hash of the answer that the case expected. */
  expected: string | null;
  question: Question;
  /** Null on a line that only names faults. */
  right: boolean | null;
}

export type PreferenceRow = Row & Preference;

export interface MarksFile {
  marks: MarkRow[];
  preferences: PreferenceRow[];
}

export const NO_MARKS: MarksFile = { marks: [], preferences: [] };

const SAID_KEYS = ["reply", "earlier", "calls"];
const MARK_KEYS = ["case", "asked", "expected", "criterion", "right", ...SAID_KEYS, "faults", "passages"];

const textAt = (row: Field, key: string) => row.at(key).optional((field) => field.text());
const textsAt = (row: Field, key: string) => row.at(key).optional((list) => list.items().map((item) => item.text()));

const readSaid = (row: Field): Said =>
  saidIn({
    reply: row.at("reply").text(),
    earlier: textsAt(row, "earlier") ?? [],
    calls: row.at("calls").optional((list) => list.items().map((item) => item.object())) ?? [],
  });

function readMark(row: Field): Omit<MarkRow, keyof Row> {
  row.only(MARK_KEYS);
  const [criterion, faults, passages] = [textAt(row, "criterion"), textsAt(row, "faults"), row.at("passages")];
  const pointed = Object.keys(passages.optional((field) => field.object()) ?? {});
  return {
    expected: textAt(row, "expected"),
    question: { ...readSaid(row), ...(criterion && { criterion }) },
    right: faults && !row.at("right").isSet ? null : row.at("right").boolean(),
    faults: [...new Set(faults)],
    passages: Object.fromEntries(pointed.map((fault) => [fault, passages.at(fault).text()])),
  };
}

function readPreference(row: Field): Preference {
  row.only(["case", "asked", "prefer", "replies"]);
  const [first, second, third] = row
    .at("replies")
    .items()
    .map((item) => readSaid(item.only(SAID_KEYS)));
  if (!first || !second || third) return row.at("replies").fail({ code: "two-replies" });
  return { replies: [first, second], prefer: row.at("prefer").oneOf([...CHOICES]) };
}

export function readMarks(file: string, text: string): MarksFile {
  const read: MarksFile = { marks: [], preferences: [] };
  for (const { data, start, end } of parseJsonLines(file, text)) {
    const row = new Field(data);
    const id = row.at("case");
    const about = () => ({ case: isNumeric(id.value) ? plain(id.value) : id.text(), asked: textAt(row, "asked") });
    if (row.at("replies").isSet) read.preferences.push({ ...readPreference(row), ...about(), start, end });
    else read.marks.push({ ...readMark(row), ...about(), start, end });
  }
  return read;
}

/** Null if it would say nothing. */
export function markLine(row: Omit<MarkRow, keyof Span>): string | null {
  const { question, right, faults } = row;
  if (right === null && faults.length === 0) return null;
  const passages = Object.entries(row.passages).filter(([fault]) => faults.includes(fault));
  return jsonText({
    case: row.case,
    asked: row.asked ?? undefined,
    expected: row.expected ?? undefined,
    criterion: question.criterion,
    right: right ?? undefined,
    ...saidIn(question),
    ...(faults.length > 0 && { faults }),
    ...(passages.length > 0 && { passages: Object.fromEntries(passages) }),
  });
}

export const preferenceLine = ({ id, askedHash }: Case, { replies, prefer }: Preference): string =>
  jsonText({ case: id, asked: askedHash, prefer, replies: replies.map(saidIn) });
