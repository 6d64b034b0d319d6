// Every run in one line, marked where it parts from the one on the stage.
import { Columns2, X } from "lucide-react";
import { Fragment } from "react";
import { shorten } from "../../../core/base/text";
import type { VariantView } from "../../../core/lab/read-lab";
import { runOutline, partingOf, type Leg } from "../../../core/run/outline";
import { VariantName } from "../../../display/badges";
import { Status } from "../../parts/lane/status";
import { useRuns, useSelectedView, useSession, useShownVariants } from "../../parts/session";
import { laneOf } from "../../state/session/stage";
import { chainFrom, isMain, type StageRun } from "../../state/stage/stage-run";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

/** Of what both runs have, only this much shows, so that the difference fits the line. */
const SHARED = 14;
const LONGEST = 200;

const legsOf = (chain: readonly StageRun[]) => runOutline(chain.flatMap(({ events }) => events));

function Outline({ legs, against }: { legs: Leg[]; against: Leg[] | null }) {
  const t = useWords();
  const parting = against && partingOf(legs, against);
  if (against && !parting && legs.length > 0 && legs.length === against.length) return t.stage.theSame;
  return legs.map(({ kind, text: written }, index) => {
    const text = kind === "failed" || kind === "sent-back" ? t.stage.legs[kind] : written || t.timeline.emptyResult;
    const isBrief = !parting || index < parting.leg;
    const brief = kind === "call" ? text.split("(")[0] : kind === "result" || parting ? shorten(text, SHARED) : null;
    const before = text.slice(0, parting?.at);
    return (
      <Fragment key={index}>
        {index > 0 && " → "}
        {index === parting?.leg ? (
          <>
            {before.length > 2 * SHARED ? `…${before.slice(-SHARED)}` : before}
            <mark title={t.stage.partsHere}>{shorten(text.slice(parting.at), LONGEST)}</mark>
          </>
        ) : (
          (isBrief && brief) || shorten(text, LONGEST)
        )}
      </Fragment>
    );
  });
}

function Summary({ first, view, watched }: { first: StageRun; view: VariantView; watched: readonly StageRun[] }) {
  const t = useWords();
  const { screen, stage, runs } = useSession();
  const stageRuns = useRuns((state) => state.stageRuns);
  const chain = chainFrom(first, stageRuns);
  const { name } = view.spec;
  const isFork = first.parent !== null;
  const isExtra = !isMain(first);
  const label = first.isSetAside ? t.run.liveOf(name) : isFork ? t.fork.of(name) : t.run.of(name);
  const shownName = first.isSetAside ? `${name} (${t.run.live})` : name;
  const isWatched = watched.includes(first);
  const [main] = watched;

  function watch(): void {
    screen.setState({ selected: name });
    if (isExtra || stage.getState().beside === laneOf(first)) stage.setState({ beside: isExtra ? first.id : null });
  }
  return (
    <li className={isWatched ? "summary watched" : "summary"} aria-label={label}>
      <button
        className="summary-name"
        aria-label={t.stage.watch(shownName, isFork)}
        aria-pressed={isWatched}
        onClick={watch}
      >
        <VariantName index={view.index} name={name} />
        {isExtra && <span className="badge">{isFork ? t.fork.badge : t.run.live}</span>}
      </button>
      <Status run={chain.at(-1)!} view={view} />
      <span className="clip grow outline">
        <Outline legs={legsOf(chain)} against={main && main !== first ? legsOf(chainFrom(main, stageRuns)) : null} />
      </span>
      {first !== main && (
        <IconButton
          icon={Columns2}
          label={t.stage.beside(shownName, isFork)}
          aria-pressed={isWatched}
          onClick={() => stage.setState({ beside: isWatched ? null : laneOf(first) })}
        />
      )}
      {isExtra && <IconButton icon={X} label={isFork ? t.fork.close : t.run.close} onClick={() => runs.close(first)} />}
    </li>
  );
}

function NotRun({ view }: { view: VariantView }) {
  const t = useWords();
  const { screen } = useSession();
  const { name } = view.spec;
  const problem = useRuns(({ blocked }) => blocked.get(name));
  return (
    <li className={view === useSelectedView() ? "summary watched" : "summary"} aria-label={t.run.of(name)}>
      <button
        className="summary-name"
        aria-label={t.stage.watch(name, false)}
        onClick={() => screen.setState({ selected: name })}
      >
        <VariantName index={view.index} name={name} />
      </button>
      {problem && <span className="badge invalid">{t.stage.cannotRun}</span>}
      <span className="clip grow outline">{problem ? t.problem(problem).replaceAll("`", "") : t.run.notRun}</span>
    </li>
  );
}

export function Summaries({ watched }: { watched: readonly StageRun[] }) {
  const t = useWords();
  const variants = useShownVariants();
  const stageRuns = useRuns((state) => state.stageRuns).filter(({ continues }) => !continues);
  const lines = variants.flatMap((view) => {
    const own = stageRuns
      .filter(({ variant }) => variant.name === view.spec.name)
      .toSorted((a, b) => Number(isMain(b)) - Number(isMain(a)));
    return own.length === 0
      ? [<NotRun key={view.spec.name} view={view} />]
      : own.map((run) => <Summary key={laneOf(run)} first={run} view={view} watched={watched} />);
  });
  return (
    lines.length > 1 && (
      <ul className="summaries" aria-label={t.stage.everyRun}>
        {lines}
      </ul>
    )
  );
}
