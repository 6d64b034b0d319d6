import { ChevronDown, RotateCw } from "lucide-react";
import { useState } from "react";
import { reportedResults, type Standing } from "../../../core/bench/standings";
import { JobButton, ProgressBar } from "../../parts/JobControls";
import { ReportItems, saveRecording } from "../../parts/ReportItems";
import { useIsBusy, useLabView, useScreen, useSession } from "../../parts/session";
import { useBenchStandings, useShownStandings } from "../../parts/standings";
import { useStandIn } from "../../parts/targets";
import { prefer } from "../../state/preferences";
import { IconButton, Labelled, NumberField } from "../../ui/controls";
import { usePreferences, useRecording, useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { Analysis } from "./Analysis";
import { Announcer } from "./Announcer";
import { Filters } from "./Filters";
import { ModelPicker } from "./ModelPicker";

/** A browser opens six connections to a host, and the status light needs some. */
const MOST_AT_ONCE = 4;

const withArrow = (text: string) => (
  <>
    {text} <ChevronDown size={13} aria-hidden />
  </>
);

function Options() {
  const t = useWords();
  const session = useSession();
  const { repeats, concurrency } = usePreferences();
  const { variants } = useLabView();
  const reference = useScreen((state) => state.reference);
  return (
    <div className="form stack">
      <Labelled label={t.bench.reference}>
        <select
          value={reference ?? variants[0]?.spec.name}
          onChange={({ target }) => session.screen.setState({ reference: target.value })}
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
  const t = useWords();
  const session = useSession();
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
            <ReportItems
              subject={() => ({
                ...session.lab.now(),
                title,
                time: Date.now(),
                note: "",
                variants: reportedResults(standings, session.screen.getState().reference),
              })}
            />
            <MenuItem disabled={isReplaying} onClick={() => void saveRecording(session, standings)}>
              {t.bench.formats.recording}
            </MenuItem>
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
  const standings = useBenchStandings();
  const shown = useShownStandings(standings);
  const hasResults = standings.some(({ results }) => results.length > 0);
  return (
    <>
      <Announcer standings={standings} />
      <ProgressBar />
      <span className="grow" />
      {hasResults && <Filters standings={shown} />}
      {!isBusy && <AtRest standings={standings} hasResults={hasResults} />}
      <JobButton label={t.bench.run} onStart={() => session.startBench()} />
    </>
  );
}
