// A line for each case in a list, which shows what tells it from the others.
import { plain } from "../base/json";
import { memo } from "../base/memo";
import { head, oneLine, shorten } from "../base/text";
import { groupsOf } from "./copies";
import { labelOf, type Case, type Task } from "./task";

/** The characters that even a narrow list shows, and those of a text that is read whole. */
const SEEN = 24;
const SHORT = 48;
const MOST_DIFFERENCES = 3;

function sharedLength(text: string, other = ""): number {
  let length = 0;
  while (length < text.length && text[length] === other[length]) length++;
  return length;
}

/** A long word, such as an address, is entered near the offset. */
function fromWordAt(line: string, offset: number): string {
  const before = head(line, offset);
  return line.slice(before.length - /\S{0,12}$/u.exec(before.slice(-SEEN))![0].length);
}

const firstWords = (line: string): string => head(line, 16).replace(/ \S*$/, "");

/** Each line from the word where it leaves the one most like it, which is next to it once they are sorted. */
function endsOf(lines: readonly string[], depth = 1): Map<string, string> {
  const ends = lines.toSorted().map((line, at, sorted) => {
    const shared = Math.max(sharedLength(line, sorted[at - 1]), sharedLength(line, sorted[at + 1]));
    return { line, end: fromWordAt(line, shared) };
  });
  const known = new Map(ends.map(({ line, end }) => [line, end]));
  // Letters from one template may also end alike, and then need an earlier difference too.
  for (const alike of groupsOf(ends, ({ end }) => head(end, SEEN))) {
    if (alike.length === 1 || depth === MOST_DIFFERENCES) continue;
    for (const [line, earlier] of endsOf(
      alike.map((each) => each.line),
      depth + 1,
    ))
      if (earlier !== known.get(line)) known.set(line, `${firstWords(earlier)}… ${known.get(line)}`);
  }
  return known;
}

/** Gives any of these texts on one line, without a long opening that it shares with another. */
export function toldApart(texts: readonly string[]): (text: string) => string {
  const lines = [...new Set(texts.map(oneLine))];
  const alike = groupsOf(lines, (line) => head(line, SEEN)).filter((group) => group.length > 1);
  const ends = endsOf(alike.flat());
  return (text) => {
    const line = oneLine(text);
    return line.length > SHORT && ends.has(line) ? `…${ends.get(line)}` : line;
  };
}

/** What is sent besides the input. Every case of a lab has these in the same order, the later turns last. */
export const detailsOf = ({ vars = {}, history, turns = [] }: Task): string[] => [
  ...Object.values(vars).map(plain),
  history
    .flatMap((sent) => [sent.content, ...("calls" in sent ? sent.calls.map((call) => call.arguments) : [])])
    .join(" "),
  turns.map(({ input }) => input).join(" → "),
];

/** For cases with the same input, those of these details in which they differ. */
function differencesIn(details: readonly string[][]): string[] {
  const differs = details[0]!.map((first, at) => details.some((own) => own[at] !== first));
  const texts = details.map((own) => own.filter((detail, at) => detail && differs[at]).join(" · "));
  return texts.map(toldApart(texts)).map((line) => shorten(line, SHORT));
}

/** In the order of the conversation. The input gives way to later turns, which a narrow list would otherwise hide. */
function linesAmong(alike: readonly Case[], line: string): string[] {
  if (alike.length === 1) return [line];
  const details = alike.map(detailsOf);
  const before = differencesIn(details.map((own) => own.slice(0, -1)));
  const after = differencesIn(details.map((own) => own.slice(-1)));
  return after.map((turns, at) =>
    [before[at], turns ? `${shorten(line, SEEN)} → ${turns}` : line].filter(Boolean).join(" · "),
  );
}

/** By id. */
export const labelsOf = memo((cases: readonly Case[]): ReadonlyMap<string, string> => {
  const lineOf = toldApart(cases.map(labelOf));
  const labels = groupsOf(cases, (each) => lineOf(labelOf(each))).flatMap((alike) =>
    linesAmong(alike, lineOf(labelOf(alike[0]!))).map((line, at) => [alike[at]!.id, line] as const),
  );
  return new Map(labels);
});
