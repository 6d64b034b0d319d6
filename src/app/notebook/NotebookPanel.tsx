import "./notebook.css";
import { useMemo } from "react";
import { keyChange, previousEntry, type NotebookEntry } from "../../core/bench/notebook";
import { summarise } from "../../core/bench/summary";
import { VariantName } from "../ui/badges";
import { Empty } from "../ui/controls";
import { Plot, type PlotPoint } from "../ui/Plot";
import { useAllWords } from "../words";
import { EntryCard } from "./EntryCard";
import { useNotebook } from "./store";

const MOST_PLOTTED = 12;
/** Variants of one run stand a little apart, or their intervals would hide each other. */
const SPREAD = 0.24;

function Chart({ entries }: { entries: readonly NotebookEntry[] }) {
  const t = useAllWords();
  const first = Math.max(0, entries.length - MOST_PLOTTED);
  const { names, points } = useMemo(() => {
    const shown = entries.slice(first);
    const all = [...new Set(shown.toReversed().flatMap(({ variants }) => variants.map(({ name }) => name)))];
    const summaries = shown.map(
      ({ variants }) => new Map(variants.map(({ name, results }) => [name, summarise(results)])),
    );
    const placed = shown.flatMap((entry, at) =>
      [...summaries[at]!].flatMap(([name, { score, interval }]): PlotPoint[] => {
        const variant = all.indexOf(name);
        const x = first + at + 1 + ((variant + 0.5) / all.length - 0.5) * SPREAD * Math.min(2, (shown.length - 1) / 2);
        // No line joins scores on different cases: it would draw an edited answer key as progress.
        const previous = previousEntry(shown, entry, [name]);
        const from =
          previous && !keyChange(previous, entry) && !previous.isPartial && !entry.isPartial
            ? shown.indexOf(previous)
            : -1;
        const before = summaries[from]?.get(name)?.score;
        if (score === null || !interval) return [];
        return [
          {
            x,
            score,
            interval,
            variant,
            title: `${name} · ${t.percent(score)}`,
            ...(typeof before === "number" && { from: [x - at + from, before] as const }),
          },
        ];
      }),
    );
    return { names: all, points: placed };
  }, [entries, first, t]);
  return (
    <div className="form">
      <Plot
        label={t.notebook.chart}
        axis={t.notebook.chartAxis}
        ticks={entries.slice(first).map((_, at) => first + at + 1)}
        points={points}
      />
      <div className="row wrap">
        {names.map((name, index) => (
          <VariantName key={name} index={index} name={name} />
        ))}
      </div>
    </div>
  );
}

export function NotebookPanel() {
  const t = useAllWords();
  const { entries, shown } = useNotebook();
  const entry = entries.find(({ time }) => time === shown) ?? entries.at(-1);
  if (!entry) return <Empty title={t.notebook.empty}>{t.notebook.emptyHint}</Empty>;
  const items = entries.map((each, index) => (
    <button
      key={each.time}
      className="menu-item"
      aria-pressed={each === entry}
      onClick={() => useNotebook.setState({ shown: each.time, against: null })}
    >
      <span>{t.notebook.entry(index + 1)}</span>
      <span className="muted">{t.date(each.time)}</span>
      {index > 0 && keyChange(entries[index - 1]!, each) && (
        <span className="badge wrong">{t.notebook.otherCases}</span>
      )}
      {each.isPartial && <span className="badge">{t.notebook.partial}</span>}
      <span className="muted clip">{each.note}</span>
    </button>
  ));
  return (
    <div className="columns notebook">
      <section className="card" aria-label={t.tabs.notebook}>
        <div className="scroll">
          <Chart entries={entries} />
          <div className="file-list">{items.toReversed()}</div>
        </div>
      </section>
      <EntryCard entry={entry} entries={entries} />
    </div>
  );
}

export function NotebookToolbar() {
  return <span className="muted clip">{useAllWords().notebook.hint}</span>;
}
