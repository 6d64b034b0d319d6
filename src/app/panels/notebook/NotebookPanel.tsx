import "./notebook.css";
import { useMemo } from "react";
import { chartOf, keyChange, type NotebookEntry } from "../../../core/report/notebook";
import { VariantName } from "../../../display/badges";
import { useLabView, useNotebook, useSession } from "../../parts/session";
import { Empty } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Plot } from "../../views/Plot";
import { EntryCard } from "./EntryCard";

const MOST_PLOTTED = 12;

function Chart({ entries }: { entries: readonly NotebookEntry[] }) {
  const t = useWords();
  const specs = useLabView().manifest?.variants;
  const { ticks, legend, points } = useMemo(
    () =>
      chartOf(
        entries.slice(-MOST_PLOTTED),
        (specs ?? []).map(({ name }) => name),
      ),
    [entries, specs],
  );
  return (
    <div className="form">
      <Plot
        label={t.notebook.chart}
        axis={t.notebook.chartAxis}
        ticks={ticks}
        points={points.map((point) => ({ ...point, title: `${point.name} · ${t.percent(point.score)}` }))}
      />
      <div className="row wrap">
        {legend.map((variant) => (
          <VariantName key={variant.name} {...variant} />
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
