// What the Replies view has to show now.
import { memo } from "../../../core/base/memo";
import type { Case } from "../../../core/cases/task";
import { answerTo, markQueue, pairQueue, TOPICS, type Topic } from "../../../core/reading/queue";
import type { Standing } from "../../../core/report/standings";
import { useBench } from "../../parts/bench";
import { useLabView, useReading, useSession } from "../../parts/session";

const pairsOf = memo(pairQueue);
const marksOf = { each: memo(ofTopic("each")), unsure: memo(ofTopic("unsure")), judge: memo(ofTopic("judge")) };

function ofTopic(topic: Exclude<Topic, "pairs">) {
  return (standings: readonly Standing[], cases: readonly Case[]) => markQueue(topic, standings, cases);
}

export function useReplies() {
  const { reading } = useSession();
  const { report, standings } = useBench();
  const { cases: read, opinions } = useLabView();
  const position = useReading();
  const { cases } = read;

  const baseline = standings.find(({ view }) => view.spec.name === report.variants[0]?.name) ?? standings[0];
  const rivals = standings.filter((standing) => standing !== baseline);
  const rival = rivals.find(({ view }) => view.spec.name === position.rival) ?? rivals.at(-1);
  const wanted = position.topic ?? position.kept;
  const offered: Record<Topic, boolean> = {
    pairs: rival !== undefined,
    each: true,
    unsure: wanted === "unsure" || standings.some(({ summary }) => summary.counts.unsure > 0),
    judge: report.judge !== undefined || wanted === "judge",
  };
  const topic = [wanted ?? "unsure", "pairs" as const].find((each) => offered[each]) ?? "each";
  const queue = topic === "pairs" ? pairsOf(baseline!, rival!, cases) : marksOf[topic](standings, cases);
  const item = reading.current(queue);
  return {
    report,
    /** Those whose replies are being read. */
    standings: topic === "pairs" ? [baseline!, rival!] : standings,
    all: standings,
    rivals,
    rival,
    versus: report.variants.find(({ name }) => name === rival?.view.spec.name)?.versusBaseline,
    topics: TOPICS.filter((each) => offered[each]),
    topic,
    queue,
    item,
    answer: item && answerTo(item, opinions),
    position,
  };
}

export type Replies = ReturnType<typeof useReplies>;
