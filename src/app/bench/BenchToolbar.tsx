import { ChevronDown } from "lucide-react";
import { buildReport } from "../../core/bench/report";
import { slug } from "../../core/text";
import { useLabView } from "../lab/view";
import { prefer, usePreferences } from "../preferences";
import { Choice, Labelled, NumberField } from "../ui/controls";
import { download } from "../ui/download";
import { MenuItem, Popover } from "../ui/Popover";
import { useWords } from "../words";
import { startBench } from "./running";
import { passesFilter, useGridRows, useStandings, type Standing } from "./standings";
import { useBench, type Filter, type Progress } from "./store";

const FILTERS: Filter[] = ["all", "failing", "changed"];
/** A browser opens six connections to a host, and the status light needs some. */
const MOST_AT_ONCE = 4;

const withArrow = (text: string) => (
  <>
    {text} <ChevronDown size={13} aria-hidden />
  </>
);

function ProgressBar({ progress: { done, total, leftMs } }: { progress: Progress }) {
  const t = useWords();
  return (
    <span className="row">
      <progress aria-label={t.bench.progress} value={total > 0 ? done : undefined} max={total || 1} />
      {total > 0 && (
        <span className="muted">
          {t.bench.done(done, total)}
          {leftMs !== null && ` · ${t.bench.left(t.duration(Math.ceil(leftMs / 1000) * 1000))}`}
        </span>
      )}
    </span>
  );
}

function Options() {
  const t = useWords();
  const { repeats, concurrency } = usePreferences();
  return (
    <div className="form stack">
      <Labelled label={t.bench.repeats} hint={t.bench.repeatsHint}>
        <NumberField min={1} max={100} value={repeats} onChange={(value) => prefer({ repeats: value ?? 1 })} />
      </Labelled>
      <Labelled label={t.bench.concurrency} hint={t.bench.concurrencyHint}>
        <NumberField
          min={1}
          max={MOST_AT_ONCE}
          value={concurrency}
          onChange={(value) => prefer({ concurrency: value ?? 1 })}
        />
      </Labelled>
    </div>
  );
}

function Exports({ standings }: { standings: readonly Standing[] }) {
  const t = useWords();
  const title = useLabView().manifest?.title ?? "";
  function saveReport(): void {
    const variants = standings.flatMap(({ view, scored: [cell], results, isStale }) =>
      cell
        ? [
            {
              name: view.spec.name,
              engine: cell.engine,
              model: cell.model,
              settings: cell.settings,
              ...(isStale && { stale: true as const }),
              results,
            },
          ]
        : [],
    );
    const report = buildReport(title, variants, { problem: t.problem, finding: (finding) => t.finding(finding).what });
    download(`${slug(title) || "lab"}.report.json`, "application/json", `${JSON.stringify(report, null, 2)}\n`);
  }
  return <MenuItem onClick={saveReport}>{t.bench.jsonReport}</MenuItem>;
}

export function BenchToolbar() {
  const t = useWords();
  const progress = useBench((state) => state.progress);
  const filter = useBench((state) => state.filter);
  const standings = useStandings();
  const rows = useGridRows(standings);
  const hasResults = standings.some(({ results }) => results.length > 0);
  const options = FILTERS.map(
    (name) => [name, `${t.bench.filters[name]} ${t.number(rows.filter(passesFilter[name]).length)}`] as const,
  );
  return (
    <>
      {progress && <ProgressBar progress={progress} />}
      <span className="grow" />
      {hasResults && (
        <Choice
          label={t.bench.filter}
          value={filter}
          options={options}
          onChange={(name) => useBench.setState({ filter: name })}
        />
      )}
      <Popover className="link" label={t.bench.options} face={withArrow(t.bench.options)}>
        <Options />
      </Popover>
      {hasResults && (
        <Popover className="link" label={t.bench.export} face={withArrow(t.bench.export)}>
          <Exports standings={standings} />
        </Popover>
      )}
      {hasResults && !progress && (
        <button className="link" title={t.bench.afreshHint} onClick={() => void startBench(true)}>
          {t.bench.afresh}
        </button>
      )}
      <button className="button primary" onClick={() => (progress ? progress.stop() : void startBench())}>
        {progress ? t.run.stop : t.bench.run}
      </button>
    </>
  );
}
