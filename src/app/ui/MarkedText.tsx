import type { Span } from "../../core/schema/locate";

export interface TextMark extends Span {
  title: string;
}

/** Text with parts highlighted. Marks may overlap. */
export function MarkedText({ text, marks }: { text: string; marks: readonly TextMark[] }) {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].toSorted(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index]!;
    const titles = marks.filter((mark) => mark.start <= start && end <= mark.end).map(({ title }) => title);
    return titles.length === 0 ? (
      text.slice(start, end)
    ) : (
      <mark key={start} title={titles.join("\n")}>
        {text.slice(start, end)}
      </mark>
    );
  });
}
