// Turns the runs of a bench into a recording.
import {
  FORMAT,
  keyOf,
  neutralRequest,
  RECORDING_VERSION,
  type RecordedAnswer,
  type Source,
} from "../recordings/recording";
import { messagesOf } from "../run/conversation";
import { eventsOf, type EventOf, type RunEvent } from "../run/events";
import { requestAt } from "../run/request";
import { stepsOf } from "../run/steps";
import { variantForRun } from "./plan";

export type RecordedExchange = Source & RecordedAnswer & { repeat: number; request: ReturnType<typeof neutralRequest> };

function answerOf({ reply: { recorded, ...reply }, ms }: EventOf<"replied">): RecordedAnswer {
  return recorded?.ms === null ? { reply } : { reply, ms };
}

/** The model calls of a bench run. A call that the engine failed is left out: it says nothing of the model. */
export function exchangesOf(
  planned: Parameters<typeof variantForRun>[0],
  events: readonly RunEvent[],
  source: Omit<Source, "variant">,
): RecordedExchange[] {
  const variant = variantForRun(planned);
  const conversation = events.flatMap(messagesOf);
  const [ended] = eventsOf(events, "ended");
  const overflow =
    ended && "finding" in ended && ended.finding.code === "context-overflow"
      ? { overflow: ended.finding.detail }
      : null;
  return stepsOf(events).flatMap((step) => {
    if (step.kind !== "model") return [];
    const answer = step.replied ? answerOf(step.replied) : overflow;
    const request = neutralRequest(requestAt(variant, source.model, conversation, step), variant.settings);
    return answer ? [{ variant: variant.name, ...source, repeat: planned.repeat, request, ...answer }] : [];
  });
}

/** One exchange to a line, so that it compares well in version control. In pieces, like a report. */
export function* writeRecording(exchanges: readonly object[]): Generator<string> {
  yield `{"format":"${FORMAT}","version":${RECORDING_VERSION},"exchanges":[\n`;
  for (const [index, exchange] of exchanges.entries()) yield `${index > 0 ? ",\n" : ""}${JSON.stringify(exchange)}`;
  yield "\n]}\n";
}

/** Without the requests, which only their hashes stand for, and with the source said once. For one run on one model. */
export function writeCompactRecording(exchanges: readonly RecordedExchange[]): string {
  const { engine, model, date } = exchanges[0] ?? {};
  const lines = exchanges.map((exchange) => {
    const answer =
      "reply" in exchange
        ? { reply: { ...exchange.reply, id: undefined }, ms: exchange.ms }
        : { overflow: exchange.overflow };
    return JSON.stringify({ variant: exchange.variant, key: keyOf(exchange.request, exchange.repeat), ...answer });
  });
  const head = JSON.stringify({ format: FORMAT, version: RECORDING_VERSION, engine, model, date }).slice(0, -1);
  return `${head},"exchanges":[\n${[...new Set(lines)].join(",\n")}\n]}\n`;
}
