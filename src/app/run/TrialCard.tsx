import { Ellipsis, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { messagesOf } from "../../core/loop/conversation";
import { eventsOf } from "../../core/loop/events";
import { continued } from "../../core/loop/fork";
import { SaveCaseDialog } from "../cases/SaveCaseDialog";
import type { VariantView } from "../lab/view";
import { VariantName } from "../ui/badges";
import { IconButton } from "../ui/controls";
import { MenuItem, Popover } from "../ui/Popover";
import { useAllWords } from "../words";
import { Diagram } from "./Diagram";
import { ForkDialog } from "./ForkDialog";
import { runFrom } from "./forking";
import { MessageList } from "./MessageList";
import { FROM_START, ReplayBar, type Playhead } from "./Replay";
import { keepTrials, saveTrials, type Trial } from "./store";
import { TrialSteps } from "./TrialSteps";
import { ScoreBadge, useTotals } from "./Verdict";

const NEAR_END = 60;

/** Keeps the newest step in view, unless the user has scrolled up to read. */
function useFollowing(isLive: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(false);
  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return undefined;
    if (!isLive) {
      // The verdict arrives with the end of the run.
      if (isFollowing.current) element.scrollTop = element.scrollHeight;
      return undefined;
    }
    let height = 0;
    const observer = new ResizeObserver(() => {
      isFollowing.current = element.scrollTop + element.clientHeight >= height - NEAR_END;
      if (isFollowing.current) element.scrollTop = element.scrollHeight;
      height = element.scrollHeight;
    });
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [isLive]);
  return scroller;
}

function Status({ trial, view, isFork }: { trial: Trial; view: VariantView; isFork: boolean }) {
  const t = useAllWords();
  const { variant, events, score, stop, pause } = trial;
  const totals = useTotals(score);
  const steps =
    variant.tools.length > 0 && t.run.steps(eventsOf(events, "asked").at(-1)?.step ?? 0, variant.settings.maxSteps);
  return (
    <>
      <h2>
        <VariantName index={view.index} name={variant.name} />
      </h2>
      {isFork && <span className="badge">{t.fork.badge}</span>}
      <output aria-label={variant.name}>
        {score ? (
          <ScoreBadge score={score} />
        ) : (
          <span className="badge">
            {pause
              ? t.run.waiting
              : stop
                ? eventsOf(events, "asked").length > 0
                  ? t.run.running
                  : t.run.queued
                : t.run.stopped}
          </span>
        )}
      </output>
      {view.read?.hash !== trial.variantHash && (
        <span className="badge" title={t.run.editedHint}>
          {t.run.edited}
        </span>
      )}
      <span className="muted clip grow totals">{[steps, totals].filter(Boolean).join(" · ")}</span>
    </>
  );
}

function ContinueForm({ trial }: { trial: Trial }) {
  const t = useAllWords();
  const [text, setText] = useState("");
  return (
    <form
      className="row grow"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim() !== "") void runFrom(trial, continued(trial.events.flatMap(messagesOf), text), true);
      }}
    >
      <input
        className="grow"
        aria-label={t.fork.continue}
        placeholder={t.fork.continue}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </form>
  );
}

/** One column of the Run panel: a trial, and the trials that continue it. */
export function TrialCard({ chain, view }: { chain: readonly Trial[]; view: VariantView }) {
  const t = useAllWords();
  const [first, last] = [chain[0]!, chain.at(-1)!];
  const [showsMessages, setShowsMessages] = useState(false);
  const [playhead, setPlayhead] = useState<Playhead | null>(null);
  const [editing, setEditing] = useState<{ trial: Trial; index: number } | null>(null);
  const [isSaving, setSaving] = useState(false);
  const isFork = first.parent !== null;
  const isLive = last.stop !== undefined;
  const scroller = useFollowing(isLive || playhead !== null);
  const events = chain.flatMap((trial) => trial.events);
  const shown = events.slice(0, playhead?.position);
  const name = isFork ? t.fork.of(first.variant.name) : t.run.of(first.variant.name);

  function close(): void {
    keepTrials((trial) => !chain.includes(trial));
    saveTrials();
  }
  function replay(): void {
    setShowsMessages(false);
    setPlayhead(FROM_START);
  }

  return (
    <section className="card trial" aria-label={name} aria-busy={isLive && !last.pause}>
      <header>
        <Status trial={last} view={view} isFork={isFork} />
        {isLive && (
          <button className="button small" onClick={last.stop}>
            {t.run.stop}
          </button>
        )}
        {isFork && <IconButton icon={X} label={t.fork.close} onClick={close} />}
      </header>
      <Diagram
        events={shown}
        hasTools={first.variant.tools.length > 0}
        isLive={isLive || shown.length < events.length}
        speed={playhead?.speed}
      />
      <article className="scroll" tabIndex={0} ref={scroller}>
        <div className="trial-body stack">
          {showsMessages && !isLive ? (
            <MessageList
              messages={last.events.flatMap(messagesOf)}
              onEdit={(index) => setEditing({ trial: last, index })}
            />
          ) : (
            chain.map((trial) => (
              <TrialSteps
                key={trial.id}
                trial={trial}
                events={trial.events.filter((event) => shown.includes(event))}
                onEdit={(index) => setEditing({ trial, index })}
              />
            ))
          )}
          {!isLive && <p className="muted origin">{t.run.origin(last.model, last.engine)}</p>}
        </div>
      </article>
      {playhead && <ReplayBar events={events} playhead={playhead} onChange={setPlayhead} />}
      {!isLive && !playhead && (
        <footer className="row trial-footer">
          <ContinueForm key={last.id} trial={last} />
          <Popover className="icon-button" label={t.editors.more(name)} face={<Ellipsis size={15} aria-hidden />}>
            <MenuItem onClick={() => setShowsMessages(!showsMessages)}>
              {showsMessages ? t.messages.hide : t.messages.show}
            </MenuItem>
            <MenuItem onClick={replay}>{t.replay.open}</MenuItem>
            <MenuItem onClick={() => setSaving(true)}>{t.saveCase.title}</MenuItem>
          </Popover>
        </footer>
      )}
      {editing && <ForkDialog {...editing} onClose={() => setEditing(null)} />}
      {isSaving && (
        <SaveCaseDialog
          variant={last.variant}
          messages={eventsOf(last.events, "started")[0]?.messages ?? []}
          score={last.score}
          onClose={() => setSaving(false)}
        />
      )}
    </section>
  );
}
