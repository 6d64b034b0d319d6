// What is said of a run and of its model calls.
import { eventsOf, type EventOf, type RunEvent } from "../core/run/events";
import type { ModelStep } from "../core/run/steps";
import type { Score } from "../core/score/score";
import type { Words } from "./languages";

export function stepTitle({ asked, replied }: ModelStep, ended: EventOf<"ended"> | undefined, t: Words): string {
  const { model } = t.timeline;
  if (!replied) return ended?.unfinished ? model.cut : ended ? model.none : model.replying;
  if (asked.purpose !== "step") return model[asked.purpose];
  if (replied.setAside) return model.setAside;
  return replied.reply.calls.length > 0 ? model.calls(replied.reply.calls.length) : model.replies;
}

export function stepFacts({ reply: { usage, recorded }, ms }: EventOf<"replied">, t: Words): string {
  const tokens = usage.prompt !== null || usage.completion !== null;
  return [
    tokens && t.timeline.tokens(t.number(usage.prompt), t.number(usage.completion)),
    usage.cached && t.log.cached(t.number(usage.cached)),
    recorded?.ms !== null && t.duration(ms),
    recorded?.sharedBy !== undefined && t.raw.sharedBy(recorded.sharedBy),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function totalsText(score: Score | null, events: readonly RunEvent[], t: Words): string {
  if (!score) return "";
  const { prompt, completion } = score.tokens;
  const tokens = prompt !== null && completion !== null && t.run.tokens(prompt + completion);
  const isTimed = eventsOf(events, "replied").every(({ reply }) => reply.recorded?.ms !== null);
  return [tokens, isTimed ? t.duration(score.ms) : t.raw.untimed].filter(Boolean).join(" · ");
}
