import { useEffect, useState } from "react";
import type { RunEvent } from "../../core/run/events";
import { useWords } from "../ui/page-hooks";

type Lane = "messages" | "reply" | "call" | "result";
type Party = "model" | "program" | "tools";

export const HOP_MS = 450;
const MOST_BEHIND = 5;
const ARRIVES_AT: Record<Lane, Party> = { messages: "model", reply: "program", call: "tools", result: "program" };

/** A call that the program refuses, or that the user answers, never reaches a tool. */
export function hopsOf(event: RunEvent): Lane[] {
  if (event.type === "asked") return ["messages"];
  if (event.type === "replied") return ["reply"];
  return event.type === "tool-returned" && event.by === "tool" ? ["call", "result"] : [];
}

/** A tool answers in a millisecond, so hops queue and each gets its time on screen. Those from before the mount are not played. */
function useHop(hops: readonly Lane[], hopMs: number): { index: number; lane: Lane | undefined } {
  const [played, setPlayed] = useState(hops.length);
  const index = Math.min(Math.max(played, hops.length - MOST_BEHIND), hops.length);
  if (index !== played) setPlayed(index);
  const lane = hops[index];
  useEffect(() => {
    if (!lane) return undefined;
    const timer = setTimeout(setPlayed, hopMs, index + 1);
    return () => clearTimeout(timer);
  }, [index, lane, hopMs]);
  return { index, lane };
}

export function Diagram({
  events,
  hasTools,
  isLive,
  speed = 1,
}: {
  events: readonly RunEvent[];
  hasTools: boolean;
  isLive: boolean;
  speed?: number;
}) {
  const t = useWords();
  const hops = events.flatMap(hopsOf);
  const { index, lane } = useHop(hops, HOP_MS / speed);
  const latest = lane ?? (isLive ? hops.at(-1) : undefined);
  const party = (name: Party) => (
    <span className={latest && ARRIVES_AT[latest] === name ? "party active" : "party"}>{t.diagram[name]}</span>
  );
  const lanes = (forth: Lane, back: Lane) => (
    <span className="lanes">
      {[forth, back].map((name) => (
        <span
          key={name}
          className={`lane ${name === forth ? "forth" : "back"}${name === lane ? " busy" : ""}`}
          data-lane={name}
        >
          <span>{name === forth ? `${t.diagram[name]} →` : `← ${t.diagram[name]}`}</span>
          {name === lane && <i key={index} className="packet" style={{ animationDuration: `${HOP_MS / speed}ms` }} />}
        </span>
      ))}
    </span>
  );
  return (
    <div className={hasTools ? "diagram" : "diagram short"} aria-hidden>
      {party("model")}
      {lanes("reply", "messages")}
      {party("program")}
      {hasTools && lanes("call", "result")}
      {hasTools && party("tools")}
    </div>
  );
}
