import { useEffect, useRef } from "react";
import { eventsOf } from "../../core/loop/events";
import type { VariantView } from "../lab/view";
import { VariantName } from "../ui/badges";
import { useWords } from "../words";
import { Diagram } from "./Diagram";
import { PauseControls } from "./PauseControls";
import { exchanges, type Trial } from "./store";
import { Timeline } from "./Timeline";
import { Checks, ScoreBadge, useTotals } from "./Verdict";

const NEAR_END = 60;

/** Keeps the newest step in view, unless the user has scrolled up to read. */
function useFollowing(isLive: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild || !isLive) return undefined;
    let height = element.scrollHeight;
    const observer = new ResizeObserver(() => {
      if (element.scrollTop + element.clientHeight >= height - NEAR_END) element.scrollTop = element.scrollHeight;
      height = element.scrollHeight;
    });
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [isLive]);
  return scroller;
}

export function TrialCard({ trial, view }: { trial: Trial; view: VariantView }) {
  const t = useWords();
  const { id, variant, events, score, stop, pause } = trial;
  const isLive = stop !== undefined;
  const scroller = useFollowing(isLive);
  const totals = useTotals(score);
  const steps =
    variant.tools.length > 0 && t.run.steps(eventsOf(events, "asked").at(-1)?.step ?? 0, variant.settings.maxSteps);
  return (
    <section className="card trial" aria-label={t.run.of(variant.name)} aria-busy={isLive && !pause}>
      <header>
        <h2>
          <VariantName index={view.index} name={variant.name} />
        </h2>
        <output>
          {score ? (
            <ScoreBadge score={score} />
          ) : (
            <span className="badge">{pause ? t.run.waiting : isLive ? t.run.running : t.run.stopped}</span>
          )}
        </output>
        {view.read?.hash !== trial.variantHash && (
          <span className="badge" title={t.run.editedHint}>
            {t.run.edited}
          </span>
        )}
        <span className="muted clip grow totals">{[steps, totals].filter(Boolean).join(" · ")}</span>
        {stop && (
          <button className="button small" onClick={stop}>
            {t.run.stop}
          </button>
        )}
      </header>
      <Diagram events={events} hasTools={variant.tools.length > 0} isLive={isLive} />
      <div className="scroll" ref={scroller}>
        <div className="trial-body stack">
          <Timeline
            events={events}
            variant={variant}
            exchanges={() => exchanges.get(id) ?? []}
            streaming={isLive ? id : undefined}
          />
          {pause && <PauseControls key={events.length} pause={pause} />}
          {score && <Checks score={score} />}
          {!isLive && <p className="muted origin">{t.run.origin(trial.model, trial.engine)}</p>}
        </div>
      </div>
    </section>
  );
}
