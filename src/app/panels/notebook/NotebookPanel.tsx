import "./notebook.css";
import { useMemo } from "react";
import { keyChange, previousEntry, type NotebookEntry } from "../../../core/bench/notebook";
import { summarise } from "../../../core/score/summary";
import { useLabView, useNotebook, useSession } from "../../parts/session";
import { Empty } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { VariantName } from "../../views/badges";
import { Plot, type PlotPoint } from "../../views/Plot";
import { EntryCard } from "./EntryCard";

const MOST_PLOTTED = 12;
/** Variants of one run stand a little apart, or their intervals would hide each other. */
const SPREAD = 0.24;

function Chart({ entries }: { entries: readonly NotebookEntry[] }) {
  const t = useWords();
  const first = Math.max(0, entries.length - MOST_PLOTTED);
  const specs = useLabView().manifest?.variants;
  const { names, points } = useMemo(() => {
    const shown = entries.slice(first);
    const benched = shown.toReversed().flatMap(({ variants }) => variants.map(({ name }) => name));
    // The lab's variants come first, so that each has the letter and the colour that it has everywhere else.
    const all = [...new Set([...(specs ?? []).map(({ name }) => name), ...benched])];
    const summaries = shown.map(
      ({ variants }) => new Map(variants.map(({ name, results }) => [name, summarise(results)])),
    );
    const placed = shown.flatMap((entry, at) =>
      [...summaries[at]!].flatMap(([name, { score, interval }]): PlotPoint[] => {
        const variant = all.indexOf(name);
        const x = entry.number + ((variant + 0.5) / all.length - 0.5) * SPREAD * Math.min(2, (shown.length - 1) / 2);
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
            ...(typeof before === "number" && { from: [x - entry.number + previous!.number, before] as const }),
          },
        ];
      }),
    );
    return {
      names: all.map((name, index) => ({ name, index })).filter(({ name }) => benched.includes(name)),
      points: placed,
    };
  }, [entries, first, specs, t]);
  return (
    <div className="form">
      <Plot
        label={t.notebook.chart}
        axis={t.notebook.chartAxis}
        ticks={entries.slice(first).map(({ number }) => number)}
        points={points}
      />
      <div className="row wrap">
        {names.map(({ name, index }) => (
          <VariantName key={name} index={index} name={name} hasLetter={index < (specs?.length ?? 0)} />
        ))}
      </div>
    </div>
  );
}

export function NotebookPanel() {
  const t = useWords();
  const session = useSession();
  const { entries, shown } = useNotebook();
  const entry = entries.find(({ time }) => time === shown) ?? entries.at(-1);
  if (!entry) return <Empty title={t.notebook.empty}>{t.notebook.emptyHint}</Empty>;
  const items = entries.map((each, index) => (
    <button
      key={each.time}
      className="menu-item"
      aria-pressed={each === entry}
      onClick={() => session.notebook.setState({ shown: each.time, against: null })}
    >
      <span>{t.notebook.entry(each.number)}</span>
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
  return <span className="muted clip">{useWords().notebook.hint}</span>;
}
