import { ChevronDown, RotateCw } from "lucide-react";
import { useState } from "react";
import { useBench, type ShownBench } from "../../parts/bench";
import { JobButton, ProgressBar } from "../../parts/JobControls";
import { KeepRecording, SaveRecording } from "../../parts/recording";
import { ReportItems } from "../../parts/ReportItems";
import { useIsBusy, useLabView, useResults, useSession } from "../../parts/session";
import { MOST_AT_ONCE, prefer } from "../../state/preferences";
import { IconButton, Labelled, NumberField } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { Analysis } from "./Analysis";
import { Announcer } from "./Announcer";
import { SearchBox } from "./Filters";
import { ModelPicker } from "./ModelPicker";

const withArrow = (text: string) => (
  <>
    {text} <ChevronDown size={13} aria-hidden />
  </>
);

function Options() {
  const t = useWords();
  const session = useSession();
  const { repeats, concurrency, untilDecided } = usePreferences();
  const { variants } = useLabView();
  const baseline = useResults(({ rules }) => rules.baseline);
  return (
    <div className="form stack">
      <Labelled label={t.bench.reference}>
        <select
          value={baseline ?? variants[0]?.spec.name}
          onChange={({ target }) => session.results.setBaseline(target.value)}
        >
          {variants.map(({ spec }) => (
            <option key={spec.name}>{spec.name}</option>
          ))}
        </select>
      </Labelled>
      <Labelled label={t.bench.repeats} hint={t.bench.repeatsHint}>
        <NumberField min={1} max={100} value={repeats} onChange={(value) => prefer({ repeats: value ?? 1 })} />
      </Labelled>
      <Labelled label={t.bench.untilDecided} hint={t.bench.untilDecidedHint}>
        <input
          type="checkbox"
          checked={untilDecided}
          onChange={({ target }) => prefer({ untilDecided: target.checked })}
        />
      </Labelled>
      <Labelled label={t.bench.concurrency}>
        <select
          value={concurrency}
          onChange={({ target }) => prefer({ concurrency: target.value === "auto" ? "auto" : Number(target.value) })}
        >
          <option value="auto">{t.bench.auto}</option>
          {Array.from({ length: MOST_AT_ONCE }, (_, index) => (
            <option key={index}>{index + 1}</option>
          ))}
        </select>
      </Labelled>
      {concurrency !== 1 && <p className="muted options-hint">{t.bench.concurrencyHint}</p>}
      <ModelPicker />
    </div>
  );
}

/** Not shown during a bench, whose progress needs the room. */
function AtRest({ bench: { report, onModel }, hasResults }: { bench: ShownBench; hasResults: boolean }) {
  const t = useWords();
  const session = useSession();
  const [isAnalysing, setAnalysing] = useState(false);
  // Options keeps its place, or it would close when a choice in it leaves no results.
  return (
    <>
      {hasResults && (
        <button className="link" onClick={() => setAnalysing(true)}>
          {t.analysis.title}
        </button>
      )}
      {isAnalysing && <Analysis standings={onModel} onClose={() => setAnalysing(false)} />}
      <Popover className="link" label={t.bench.options} face={withArrow(t.bench.options)}>
        <Options />
      </Popover>
      {hasResults && (
        <>
          <Popover className="link bench-export" label={t.bench.export} face={withArrow(t.bench.export)}>
            <ReportItems subject={() => ({ entry: { ...session.lab.now(), time: Date.now(), note: "" }, report })} />
            <SaveRecording />
            <KeepRecording />
          </Popover>
          <IconButton
            icon={RotateCw}
            label={t.bench.afresh}
            title={`${t.bench.afresh}. ${t.bench.afreshHint}`}
            onClick={() => void session.startBench(true)}
          />
        </>
      )}
    </>
  );
}

export function BenchToolbar() {
  const t = useWords();
  const session = useSession();
  const isBusy = useIsBusy();
  const bench = useBench();
  const { standings } = bench;
  const hasResults = standings.some(({ results }) => results.length > 0);
  return (
    <>
      <Announcer standings={standings} />
      <ProgressBar />
      <span className="grow" />
      {hasResults && <SearchBox />}
      {!isBusy && <AtRest bench={bench} hasResults={hasResults} />}
      <JobButton label={t.bench.run} onStart={() => session.startBench()} />
    </>
  );
}
