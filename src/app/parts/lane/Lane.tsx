// One column of the stage: a run, and those that continue it.
import { Ellipsis } from "lucide-react";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { toProblem } from "../../../core/base/problem";
import type { VariantView } from "../../../core/lab/read-lab";
import { callableTools } from "../../../core/lab/variant";
import { timesRun, type Beat } from "../../../core/run/beats";
import { messagesOf } from "../../../core/run/conversation";
import { eventsOf, NOTHING_STREAMED, type Streamed } from "../../../core/run/events";
import { VariantName } from "../../../display/badges";
import { beatSentence } from "../../../messages/beats";
import { totalsText } from "../../../messages/steps";
import { useRunSubject, useSession } from "../session";
import { engineNews, isOver } from "../../state/engine-return";
import { notifyProblem } from "../../state/notices";
import { prefer } from "../../state/preferences";
import { programStreamed } from "../../state/program";
import { beatsOfChain } from "../../state/session/stage";
import { isRunning, type StageRun } from "../../state/stage/stage-run";
import { Boundary } from "../../ui/Boundary";
import { Choice } from "../../ui/controls";
import { lazyPart } from "../../ui/lazy-part";
import { usePreferences, usePresenting, useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { Streaming } from "../../views/ModelTurn";
import { Picture } from "../../views/stage/Picture";
import { ContinueForm } from "./ContinueForm";
import { RunSteps } from "./RunSteps";
import { Status, useStanding } from "./status";
import { Transport, usePosition } from "./Transport";

const SaveCaseDialog = lazyPart("SaveCaseDialog", () => import("./SaveCaseDialog"));
const ForkDialog = lazyPart("ForkDialog", () => import("./ForkDialog"));
const AfterwardsDialog = lazyPart("AfterwardsDialog", () => import("./AfterwardsDialog"));

const PACES = [0.25, 0.5, 1, 2, 4, 0];

function Arriving({ run }: { run: StageRun }) {
  const ours = useStore(useSession().runs.streamed, (all) => all.get(run.id)) ?? NOTHING_STREAMED;
  const theirs = useStore(programStreamed);
  return <Streaming text={run.ofProgram ? theirs : ours} />;
}

const JUST_NOW_MS = 200;

/** A reply that has just streamed in is not written out a second time. */
function Written({ text, time }: { text: Streamed; time: number }) {
  const [isReplayed] = useState(() => Date.now() - time > JUST_NOW_MS);
  return (
    <div className={isReplayed ? "replayed" : undefined}>
      <Streaming text={text} isCut />
    </div>
  );
}

function Writing({ beat, run }: { beat: Beat; run: StageRun }) {
  if (!("step" in beat)) return null;
  const { replied } = beat.step;
  if (!replied) return isRunning(run) && <Arriving run={run} />;
  if (beat.kind !== "reply") return <Streaming text={NOTHING_STREAMED} />;
  const { content, calls } = replied.reply;
  const text: Streamed = {
    content,
    reasoning: "",
    call: calls.map((call) => `${call.name}(${call.arguments})`).join("\n"),
  };
  return <Written key={replied.time} text={text} time={replied.time} />;
}

/** After an outage. A later turn is asked again in a fork, so that the conversation stays. */
function TryAgain({ run }: { run: StageRun }) {
  const t = useWords();
  const { runs } = useSession();
  const engines = useStore(engineNews);
  if (!run.score?.error || !isOver(run.score.error, engines)) return null;
  const again = () => (run.parent === null ? runs.start() : runs.fork(run, run.events.flatMap(messagesOf), false));
  return (
    <button className="button small" onClick={() => void again().catch((error) => notifyProblem(toProblem(error)))}>
      {t.common.retry}
    </button>
  );
}

function Pace() {
  const t = useWords();
  const pace = usePreferences((state) => state.pace);
  return (
    <div className="row menu-heading">
      {t.replay.speed}
      <Choice
        label={t.replay.speed}
        value={String(pace)}
        options={PACES.map((each) => [String(each), each === 0 ? t.replay.atOnce : t.replay.times(each)])}
        onChange={(value) => prefer({ pace: Number(value) })}
      />
    </div>
  );
}

interface LaneProps {
  chain: readonly StageRun[];
  /** Missing for the user's own program, and for its forks. */
  view?: VariantView;
  /** Further controls, for its header. */
  children?: ReactNode;
}

export function Lane({ chain, view, children }: LaneProps) {
  const t = useWords();
  const session = useSession();
  const [first, last] = [chain[0]!, chain.at(-1)!];
  const { variant, pause, stop } = last;
  const isWatched = last.ofProgram !== undefined;
  const origin = last.model && last.engine ? t.run.origin(last.model, last.engine) : last.model;
  // In large text it would be cut, and the engine's button says it too.
  const saysOrigin = !usePresenting() || isWatched;
  const [editing, setEditing] = useState<{ run: StageRun; index: number } | null>(null);
  const [dialog, setDialog] = useState<"save" | "afterwards" | null>(null);
  const { staleness } = useStanding(last, view);
  const isFork = first.parent !== null;
  const isLive = isRunning(last);
  const isOfCase = "id" in useRunSubject() && last.parent === null && staleness !== "otherInput";
  const mayAct =
    callableTools(variant).some(({ runner, confirm }) => runner.kind === "mcp" && confirm) ||
    eventsOf(last.events, "tool-returned").some(({ result }) => result.state);
  const name = first.isSetAside
    ? t.run.liveOf(variant.name)
    : isFork
      ? t.fork.of(variant.name)
      : t.run.of(variant.name);

  const beats = beatsOfChain(chain);
  const position = usePosition(first, beats);
  const beat = beats[position];
  const isLatest = position === beats.length - 1;
  const shown = chain.flatMap((run) => run.events).slice(0, beat?.shown);
  const isShown = new Set(shown);
  const isHeld = isLatest && pause?.before === "tool" && session.runs.needsUser(pause.tool);
  const calls = eventsOf(shown, "asked").at(-1)?.step ?? 0;
  const [lead, rest] = beat ? beatSentence(beat, { variant, events: shown, isHeld, isWatched }, t) : [];

  const scroller = useRef<HTMLElement>(null);
  // The newest message stays in view, also when the stage changes its size.
  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(() => element.scrollTo(0, element.scrollHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [position, pause?.before, last.score]);

  const list = (
    <article tabIndex={0} ref={scroller}>
      {chain.map((run) => (
        <RunSteps
          key={run.id}
          run={run}
          events={run.events.filter((event) => isShown.has(event))}
          onEdit={(index) => setEditing({ run, index })}
        />
      ))}
      {isLatest && !isWatched && <TryAgain run={last} />}
      {mayAct && isLatest && last.score && !last.score.error && (
        <button className="button small" onClick={() => setDialog("afterwards")}>
          {`${t.afterwards.title}…`}
        </button>
      )}
    </article>
  );
  return (
    <section className={staleness ? "card stage-run stale" : "card stage-run"} aria-label={name}>
      <header>
        <h2>
          <VariantName index={view?.index ?? -1} name={variant.name} />
        </h2>
        {isFork && <span className="badge">{t.fork.badge}</span>}
        {!isWatched && (isLatest || staleness) && <Status run={last} view={view} />}
        <span className="muted clip grow totals" title={origin}>
          {[
            !isWatched && variant.tools.length > 0 && calls > 0 && t.run.steps(calls, variant.settings.maxSteps),
            isLatest && totalsText(last.score, last.events, t),
            saysOrigin && origin,
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
        {stop && (
          <button className="button small" onClick={stop}>
            {t.run.stop}
          </button>
        )}
        {children}
      </header>
      <p className="sentence" aria-live="polite" aria-atomic>
        <strong>{lead}</strong> {rest}
      </p>
      <Picture
        beat={beat}
        tools={variant.tools.map((tool) => tool.name)}
        timesRun={timesRun(shown)}
        isHeld={isHeld}
        list={list}
        writing={beat && "step" in beat && <Writing beat={beat} run={last} />}
      />
      <footer className="row stage-run-footer">
        <Transport first={first} beats={beats} isLive={isLive} />
        {!isWatched && <ContinueForm run={last} />}
        <Popover className="icon-button" label={t.editors.more(name)} face={<Ellipsis size={15} aria-hidden />}>
          {view && (
            <MenuItem disabled={isLive} onClick={() => setDialog("save")}>
              {t.saveCase.title}
            </MenuItem>
          )}
          <Pace />
        </Popover>
      </footer>
      {editing && <ForkDialog {...editing} onClose={() => setEditing(null)} />}
      <Boundary>
        {dialog === "save" && <SaveCaseDialog chain={chain} onClose={() => setDialog(null)} />}
        {dialog === "afterwards" && (
          <AfterwardsDialog chain={chain} isOfCase={isOfCase} onClose={() => setDialog(null)} />
        )}
      </Boundary>
    </section>
  );
}
