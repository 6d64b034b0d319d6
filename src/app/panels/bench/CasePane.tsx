// One case as one variant answered it, beside the grid.
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { StoredResult } from "../../../core/bench/results";
import { labelOf, type Case } from "../../../core/cases/task";
import { namedFaults } from "../../../core/marks/opinions";
import type { Standing } from "../../../core/report/standings";
import { eventsOf } from "../../../core/run/events";
import { shownOutcome } from "../../../core/score/score";
import { VariantName } from "../../../display/badges";
import { totalsText } from "../../../messages/steps";
import { useStoredRun } from "../../parts/bench";
import { useLabView, useSession } from "../../parts/session";
import type { BrokenRules } from "../../state/session/screen";
import { Choice, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Timeline } from "../../views/Timeline";
import { Checks, ScoreBadge } from "../../views/Verdict";
import { CaseActions } from "./CaseActions";
import { useIsSeen, worthReading } from "./Grid";

interface Subject {
  standing: Standing;
  case: Case;
}

function Answer({ standing, case: task, repeats }: Subject & { repeats: readonly StoredResult[] }) {
  const t = useWords();
  const { screen } = useSession();
  const { view } = standing;
  const [repeat, setRepeat] = useState(worthReading(repeats)!.result.repeat);
  const stored = repeats.find((each) => each.result.repeat === repeat) ?? repeats[0]!;
  const { result, runKey } = stored;
  const isSeen = useIsSeen(standing, task);
  const run = useStoredRun(stored);
  const name = view.axes?.variant ?? view.spec.name;
  const variant = { schemaText: run?.schemaText ?? "", showRule: (rules: BrokenRules) => screen.showRule(name, rules) };
  const events = run?.events ?? [];
  const { faults } = namedFaults(useLabView().opinions, task.askedHash, result);
  return (
    <>
      <pre className="well asked">{eventsOf(events, "started")[0]?.messages.at(-1)?.content ?? labelOf(task)}</pre>
      <div className="row wrap">
        <VariantName index={view.index} name={view.spec.name} />
        <ScoreBadge score={result} hasSchema={variant.schemaText !== ""} />
        {!standing.isCurrent(stored, task) && <span className="badge">{t.bench.stale}</span>}
        {isSeen && (
          <span className="badge" title={t.review.seenHint}>
            {t.review.seen}
          </span>
        )}
        {repeats.length > 1 && (
          <Choice
            label={t.bench.repeats}
            value={String(result.repeat)}
            options={repeats.map((each) => [
              String(each.result.repeat),
              `${each.result.repeat} · ${t.outcomes[shownOutcome(each.result)]}`,
            ])}
            onChange={(value) => setRepeat(Number(value))}
          />
        )}
      </div>
      {faults.length > 0 && <p>{t.replies.faults + t.colon + faults.join(", ")}</p>}
      <Checks score={result} rules={task.compare} variant={variant} events={events} />
      <CaseActions view={view} case={task} stored={stored} run={run} isSeen={isSeen} />
      {run === null && <p className="muted">{t.bench.runGone}</p>}
      {run && <Timeline key={runKey} events={events} variant={variant} exchanges={run.exchanges} />}
      <p className="muted origin">
        {totalsText(result, events, t)} · {t.run.origin(stored.model, stored.engine)}
      </p>
    </>
  );
}

/** `place` is -1 for a case that the filter no longer leaves. */
export function CasePane({
  standing,
  case: task,
  place,
  count,
  onMove,
}: Subject & { place: number; count: number; onMove: (by: number) => void }) {
  const t = useWords();
  const { screen } = useSession();
  const { name } = standing.view.spec;
  const repeats = standing.byCase.get(task.id);
  const body = useRef<HTMLElement>(null);
  // The rows of the grid come and go as it scrolls, so the keys need something that stays.
  useEffect(() => {
    if (!body.current?.parentElement?.contains(document.activeElement)) body.current?.focus();
    body.current?.scrollTo(0, 0);
  }, [task.id, name]);
  return (
    <section className="card case-pane" aria-label={t.run.of(name)}>
      <header>
        <h2 className="grow" aria-live="polite">
          {place === -1 ? t.bench.case : t.review.place(place + 1, count)}
        </h2>
        <IconButton icon={ChevronUp} label={t.review.previous} aria-keyshortcuts="ArrowUp" onClick={() => onMove(-1)} />
        <IconButton icon={ChevronDown} label={t.review.next} aria-keyshortcuts="ArrowDown" onClick={() => onMove(1)} />
        <IconButton icon={X} label={t.common.close} onClick={() => screen.setState({ reviewed: null })} />
      </header>
      <article className="scroll form stack" tabIndex={0} ref={body}>
        {repeats ? (
          <Answer key={`${task.id} ${name}`} standing={standing} case={task} repeats={repeats} />
        ) : (
          <>
            <pre className="well asked">{labelOf(task)}</pre>
            <p className="muted">{t.run.notRun}</p>
          </>
        )}
      </article>
    </section>
  );
}
