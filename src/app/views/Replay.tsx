import { Pause, Play, X } from "lucide-react";
import { useEffect } from "react";
import type { RunEvent } from "../../core/run/events";
import { IconButton } from "../ui/controls";
import { useWords } from "../ui/page-hooks";
import { HOP_MS, hopsOf } from "./Diagram";

export interface Playhead {
  /** How many events are shown. */
  position: number;
  speed: number;
  isPlaying: boolean;
}

export const FROM_START: Playhead = { position: 1, speed: 1, isPlaying: true };
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const LONGEST_WAIT_MS = 2500;

/** The real gap, but long enough to follow the animation and short enough to sit through. */
function waitBefore(events: readonly RunEvent[], position: number): number {
  const [shown, next] = [events[position - 1], events[position]];
  if (!shown || !next) return 0;
  return Math.min(LONGEST_WAIT_MS, Math.max(next.at - shown.at, HOP_MS * (hopsOf(shown).length + 0.5)));
}

export function ReplayBar({
  events,
  playhead,
  onChange,
}: {
  events: readonly RunEvent[];
  playhead: Playhead;
  onChange: (playhead: Playhead | null) => void;
}) {
  const t = useWords();
  const { position, speed } = playhead;
  const isAtEnd = position >= events.length;
  const isPlaying = playhead.isPlaying && !isAtEnd;
  const waitMs = waitBefore(events, position) / speed;
  useEffect(() => {
    if (!isPlaying) return undefined;
    const timer = setTimeout(onChange, waitMs, { position: position + 1, speed, isPlaying });
    return () => clearTimeout(timer);
  }, [position, speed, isPlaying, waitMs, onChange]);
  return (
    <footer className="row trial-footer">
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? t.replay.pause : t.replay.play}
        onClick={() => onChange({ speed, isPlaying: !isPlaying, position: isAtEnd ? 1 : position })}
      />
      <input
        type="range"
        className="grow"
        aria-label={t.replay.position}
        min={1}
        max={events.length}
        value={position}
        onChange={({ target }) => onChange({ speed, isPlaying: false, position: target.valueAsNumber })}
      />
      <select
        aria-label={t.replay.speed}
        value={speed}
        onChange={({ target }) => onChange({ ...playhead, speed: Number(target.value) })}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {t.replay.times(each)}
          </option>
        ))}
      </select>
      <IconButton icon={X} label={t.replay.close} onClick={() => onChange(null)} />
    </footer>
  );
}
