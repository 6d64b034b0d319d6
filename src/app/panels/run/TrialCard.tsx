import { Ellipsis, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Problem } from "../../../core/base/problem";
import type { VariantView } from "../../../core/lab/read-lab";
import { messagesOf } from "../../../core/run/conversation";
import { eventsOf } from "../../../core/run/events";
import { continued } from "../../../core/run/fork";
import { totalsText } from "../../../messages/steps";
import { useRuns, useRunSubject, useSession } from "../../parts/session";
import { useOrigin } from "../../parts/targets";
import { stalenessOf, type Staleness, type Trial } from "../../state/session/trial";
import { Form, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { VariantName } from "../../views/badges";
import { Diagram } from "../../views/Diagram";
import { MessageList } from "../../views/MessageList";
import { Obstacle } from "../../views/Obstacle";
import { FROM_START, ReplayBar, type Playhead } from "../../views/Replay";
import { ScoreBadge } from "../../views/Verdict";
import { ForkDialog } from "./ForkDialog";
import { SaveCaseDialog } from "./SaveCaseDialog";
import { TrialSteps } from "./TrialSteps";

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

function Status({
  trial,
  view,
  isFork,
  staleness,
}: {
  trial: Trial;
  view: VariantView;
  isFork: boolean;
  staleness: Staleness | null;
}) {
  const t = useWords();
  const { variant, events, score, stop, pause } = trial;
  const totals = totalsText(score, t);
  const state = pause ? "waiting" : !stop ? "stopped" : eventsOf(events, "asked").length > 0 ? "running" : "queued";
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
          <ScoreBadge score={score} isStale={staleness !== null} />
        ) : (
          <span className="badge">{t.run[state]}</span>
        )}
      </output>
      {staleness && (
        <span className="badge" title={t.run.staleHints[staleness]}>
          {t.run.stale[staleness]}
        </span>
      )}
      <span className="muted clip grow totals">{[steps, totals].filter(Boolean).join(" · ")}</span>
    </>
  );
}

function ContinueForm({ trial }: { trial: Trial }) {
  const t = useWords();
  const session = useSession();
  const [text, setText] = useState("");
  return (
    <Form
      className="row grow"
      onSend={() => {
        if (text.trim() !== "") void session.runs.fork(trial, continued(trial.events.flatMap(messagesOf), text), true);
      }}
    >
      <input
        className="grow"
        aria-label={t.fork.continue}
        placeholder={t.fork.continue}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Form>
  );
}

/** One column of the Run panel: a trial, and the trials that continue it. `problem` kept a newer one from starting. */
export function TrialCard({ chain, view, problem }: { chain: readonly Trial[]; view: VariantView; problem?: Problem }) {
  const t = useWords();
  const session = useSession();
  const [first, last] = [chain[0]!, chain.at(-1)!];
  const [showsMessages, setShowsMessages] = useState(false);
  const [playhead, setPlayhead] = useState<Playhead | null>(null);
  const [editing, setEditing] = useState<{ trial: Trial; index: number } | null>(null);
  const [isSaving, setSaving] = useState(false);
  const staleness = stalenessOf(
    last,
    useRuns((state) => state.trials),
    useOrigin(view),
    useRunSubject(),
  );
  const isFork = first.parent !== null;
  const isLive = last.stop !== undefined;
  const scroller = useFollowing(isLive || playhead !== null);
  const events = chain.flatMap((trial) => trial.events);
  const shown = events.slice(0, playhead?.position);
  const name = isFork ? t.fork.of(first.variant.name) : t.run.of(first.variant.name);

  function replay(): void {
    setShowsMessages(false);
    setPlayhead(FROM_START);
  }

  return (
    <section
      className={staleness ? "card trial stale" : "card trial"}
      aria-label={name}
      aria-busy={isLive && !last.pause}
    >
      <header>
        <Status trial={last} view={view} isFork={isFork} staleness={staleness} />
        {isLive && (
          <button className="button small" onClick={last.stop}>
            {t.run.stop}
          </button>
        )}
        {isFork && (
          <IconButton
            icon={X}
            label={t.fork.close}
            onClick={() => session.runs.keepOnly((trial) => !chain.includes(trial))}
          />
        )}
      </header>
      {problem && <Obstacle problem={problem} />}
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
