// The view for reading replies, and the one place where they are marked.
import { ChevronDown } from "lucide-react";
import { useLayoutEffect } from "react";
import { useStore } from "zustand";
import { isAt, type Pair } from "../../../core/reading/queue";
import { Note, ProblemNote } from "../../../display/ProblemNote";
import { JobButton, ProgressBar } from "../../parts/JobControls";
import { useIsBusy, useJob, useLabView, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { Choice, Empty } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { Obstacle } from "../../views/Obstacle";
import { BackButton, CaseReading } from "./CaseReading";
import { FaultTable } from "./FaultTable";
import { SoFar } from "./SoFar";
import { useReplies, type Replies } from "./use-reading";
import "./replies.css";

export function RepliesToolbar() {
  const t = useWords();
  const session = useSession();
  const { topic, topics, pair, pairs, all, queue, item, answer } = useReplies();
  const isBusy = useIsBusy();
  const isDue = all.some(({ isStale, casesNotRun, summary }) => isStale || casesNotRun + summary.counts.error > 0);
  const nameOf = ({ base, rival }: Pair) => t.replies.against(rival.view.spec.name, base.view.spec.name);
  const others = useLabView()
    .variants.map(({ spec }) => spec.name)
    .filter((name) => name !== (pair?.base.view.axes?.variant ?? pair?.base.view.spec.name));
  const place = item && t.review.place(queue.cases.findIndex(({ id }) => id === item.id) + 1, queue.cases.length);
  return (
    <>
      {topics.length > 1 && (
        <Choice
          label={t.replies.topic}
          value={topic}
          options={topics.map((each) => [each, t.replies.topics[each]])}
          onChange={(each) => session.reading.show({ topic: each })}
        />
      )}
      {topic === "pairs" && pairs.length > 1 && (
        <Popover
          label={nameOf(pair!)}
          face={
            <>
              {nameOf(pair!)} <ChevronDown size={14} aria-hidden />
            </>
          }
        >
          {pairs.map((each) => (
            <MenuItem key={each.key} onClick={() => session.reading.show({ pair: each.key })}>
              {nameOf(each)}
            </MenuItem>
          ))}
          {others.map((name) => (
            <MenuItem
              key={name}
              onClick={() => (session.results.setBaseline(name), session.reading.show({ pair: null }))}
            >
              {t.replies.makeBaseline(name)}
            </MenuItem>
          ))}
        </Popover>
      )}
      <ProgressBar />
      <span className="grow" />
      <span className="muted" aria-live="polite">
        {[place, item && !answer && all.filter(({ byCase }) => byCase.size > 0).length > 1 && t.replies.hidden]
          .filter(Boolean)
          .join(" · ")}
      </span>
      {(isBusy || isDue) && <JobButton label={t.bench.run} onStart={() => session.startBench()} />}
    </>
  );
}

function NothingToRead({ replies }: { replies: Replies }) {
  const t = useWords();
  const { reading } = useSession();
  const { standings, queue, position, topic } = replies;
  const hasReplies = standings.every(({ byCase }) => byCase.size > 0) || reading.before(queue, undefined);
  const isMissing = standings.some(({ casesNotRun, summary }) => casesNotRun + summary.counts.error > 0);
  const isBusy = useIsBusy();
  const hasCases = useLabView().cases.cases.length > 0;
  const isAlike = topic === "pairs" && !reading.before(queue, undefined);
  const state = isBusy ? "waiting" : !hasReplies ? "notRun" : isMissing ? "partly" : isAlike ? "alike" : "done";
  const [title, hint] = hasCases ? t.replies.states[state] : [t.bench.noCases, t.bench.noCasesHint];
  return (
    <div className="card grow">
      <Empty title={title}>
        <span>{hint}</span>
        <span className="row">
          {!hasCases && (
            <button className="button" onClick={() => prefer({ view: "cases", tab: "bench" })}>
              {t.bench.editCases}
            </button>
          )}
          {position.skipped.length > 0 && (
            <button className="button" onClick={() => reading.show({})}>
              {t.replies.readSkipped}
            </button>
          )}
          {reading.before(queue, undefined) && <BackButton replies={replies} />}
        </span>
      </Empty>
    </div>
  );
}

export function RepliesPanel() {
  const t = useWords();
  const { reading, logged } = useSession();
  const replies = useReplies();
  const { topic, item, position, standings } = replies;
  const problem = useJob(({ failure }) => failure?.kind === "bench" && failure.problem);
  const ofLog = useStore(logged).problem;
  const [unreadable = ofLog] = useLabView().cases.problems;
  const stale = standings.filter(({ isStale }) => isStale).map(({ view }) => view.spec.name);
  const isBusy = useIsBusy();
  useLayoutEffect(() => {
    if (item && !(position.at && isAt(item, position.at))) reading.keep(topic, item);
  });
  return (
    <>
      {problem ? <Obstacle problem={problem} /> : unreadable && <ProblemNote problem={unreadable} />}
      {stale.length > 0 && !isBusy && <Note tone="warn">{t.replies.stale(stale)}</Note>}
      <div className="replies">
        <div className="stack">
          {item ? <CaseReading replies={replies} item={item} /> : <NothingToRead replies={replies} />}
        </div>
        <div className="stack">
          <SoFar replies={replies} />
          <FaultTable replies={replies} />
        </div>
      </div>
    </>
  );
}
