// What the Replies view has to show now.
import { useStore } from "zustand";
import { memo } from "../../../core/base/memo";
import type { Case } from "../../../core/cases/task";
import { answerTo, markQueue, pairQueue, pairsAmong, TOPICS, type Topic } from "../../../core/reading/queue";
import { comparisonsOf } from "../../../core/report/report";
import type { Standing } from "../../../core/report/standings";
import { useBench } from "../../parts/bench";
import { useLabView, useReading, useSession } from "../../parts/session";

const pairsOf = memo(pairQueue);
const marksOf = { each: memo(ofTopic("each")), unsure: memo(ofTopic("unsure")), judge: memo(ofTopic("judge")) };

function ofTopic(topic: Exclude<Topic, "pairs">) {
  return (standings: readonly Standing[], cases: readonly Case[]) => markQueue(topic, standings, cases);
}

export function useReplies() {
  const { reading, logged } = useSession();
  const { report, standings } = useBench(useStore(logged).logged);
  const { cases: read, opinions } = useLabView();
  const position = useReading();
  const { cases } = read;

  const baseline = standings.find(({ view }) => view.spec.name === report.variants[0]?.name) ?? standings[0];
  // Until a variant has been benched, only the log has replies.
  const pairs = baseline && baseline.view.index !== -1 ? pairsAmong(standings, baseline) : [];
  const pair =
    pairs.find(({ key }) => key === position.pair) ??
    pairs.findLast(({ rival }) => rival.view.index !== -1) ??
    pairs[0];
  const rival = report.variants.find(({ name }) => name === pair?.rival.view.spec.name);
  const wanted = position.topic ?? position.kept;
  const offered: Record<Topic, boolean> = {
    pairs: pair !== undefined,
    each: true,
    unsure: wanted === "unsure" || standings.some(({ summary }) => summary.counts.unsure > 0),
    judge: report.judge !== undefined || wanted === "judge",
  };
  const topic = [wanted ?? "unsure", "pairs" as const].find((each) => offered[each]) ?? "each";
  const queue = topic === "pairs" ? pairsOf(pair!.base, pair!.rival, cases) : marksOf[topic](standings, cases);
  const item = reading.current(queue);
  return {
    report,
    /** Those whose replies are being read. */
    standings: topic === "pairs" ? [pair!.base, pair!.rival] : standings,
    all: standings,
    pairs,
    pair,
    versus: rival && comparisonsOf(rival).find(({ against }) => against === pair?.base.view.spec.name),
    topics: TOPICS.filter((each) => offered[each]),
    topic,
    queue,
    item,
    answer: item && answerTo(item, opinions),
    position,
  };
}

export type Replies = ReturnType<typeof useReplies>;
