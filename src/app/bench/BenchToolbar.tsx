import { ChevronDown, RotateCw } from "lucide-react";
import { useState } from "react";
import { useRecording } from "../engine/replay";
import { useStandIn } from "../engine/status";
import { openLab } from "../lab/store";
import { useLabView } from "../lab/view";
import { prefer, usePreferences } from "../preferences";
import { IconButton, Labelled, NumberField } from "../ui/controls";
import { MenuItem, Popover } from "../ui/Popover";
import { useAllWords } from "../words";
import { Analysis } from "./Analysis";
import { Announcer } from "./Announcer";
import { ReportItems, saveRecording, variantResults } from "./exporting";
import { Filters } from "./Filters";
import { ModelPicker } from "./ModelPicker";
import { startBench } from "./running";
import { useBenchStandings, useShownStandings, type Standing } from "./standings";
import { useBench, type Progress } from "./store";

/** A browser opens six connections to a host, and the status light needs some. */
const MOST_AT_ONCE = 4;

const withArrow = (text: string) => (
  <>
    {text} <ChevronDown size={13} aria-hidden />
  </>
);

export function ProgressBar({ progress: { done, total, leftMs } }: { progress: Progress }) {
  const t = useAllWords();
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
  const t = useAllWords();
  const { repeats, concurrency } = usePreferences();
  const { variants } = useLabView();
  const reference = useBench((state) => state.reference);
  return (
    <div className="form stack">
      <Labelled label={t.bench.reference}>
        <select
          value={reference ?? variants[0]?.spec.name}
          onChange={({ target }) => useBench.setState({ reference: target.value })}
        >
          {variants.map(({ spec }) => (
            <option key={spec.name}>{spec.name}</option>
          ))}
        </select>
      </Labelled>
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
      <ModelPicker />
    </div>
  );
}

/** Not shown during a bench, whose progress needs the room. */
function AtRest({ standings, hasResults }: { standings: readonly Standing[]; hasResults: boolean }) {
  const t = useAllWords();
  const shown = useShownStandings(standings);
  const [isAnalysing, setAnalysing] = useState(false);
  const standIn = useStandIn();
  const isReplaying = useRecording() !== null || standIn !== undefined;
  const title = useLabView().manifest?.title ?? "";
  // Options keeps its place, or it would close when a choice in it leaves no results.
  return (
    <>
      {hasResults && (
        <button className="link" onClick={() => setAnalysing(true)}>
          {t.analysis.title}
        </button>
      )}
      {isAnalysing && <Analysis standings={shown} onClose={() => setAnalysing(false)} />}
      <Popover className="link" label={t.bench.options} face={withArrow(t.bench.options)}>
        <Options />
      </Popover>
      {hasResults && (
        <>
          <Popover className="link" label={t.bench.export} face={withArrow(t.bench.export)}>
            <ReportItems subject={() => ({ ...openLab(), title, time: Date.now(), note: "", variants: variantResults(standings) })} />
            <MenuItem disabled={isReplaying} onClick={() => void saveRecording(standings)}>
              {t.bench.formats.recording}
            </MenuItem>
          </Popover>
          <IconButton icon={RotateCw} label={t.bench.afresh} title={`${t.bench.afresh}. ${t.bench.afreshHint}`} onClick={() => void startBench(true)} />
        </>
      )}
    </>
  );
}

export function BenchToolbar() {
  const t = useAllWords();
  const progress = useBench((state) => state.progress);
  const standings = useBenchStandings();
  const shown = useShownStandings(standings);
  const hasResults = standings.some(({ results }) => results.length > 0);
  return (
    <>
      <Announcer standings={standings} />
      {progress && <ProgressBar progress={progress} />}
      <span className="grow" />
      {hasResults && <Filters standings={shown} />}
      {!progress && <AtRest standings={standings} hasResults={hasResults} />}
      <button className="button primary" onClick={() => (progress ? progress.stop() : void startBench())}>
        {progress ? t.run.stop : t.bench.run}
      </button>
    </>
  );
}
