// Back, play, forward and scrub, for one run on the stage.
import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-react";
import { useEffect } from "react";
import type { Beat } from "../../../core/run/beats";
import { useSession, useStage } from "../session";
import { AT_THE_END } from "../../state/session/stage";
import type { StageRun } from "../../state/stage/stage-run";
import { IconButton } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";

const SHORTEST_MS = 1100;
const LONGEST_MS = 2500;

/** The place of the beat to show. */
export function usePosition(first: StageRun, beats: readonly Beat[]): number {
  const { position, isPlaying } = useStage(({ playheads }) => playheads.get(first.id)) ?? AT_THE_END;
  const pace = usePreferences((state) => state.pace);
  return Math.min(isPlaying && pace === 0 ? Infinity : position, beats.length - 1);
}

/** A run that is over keeps its real gaps, within what can be followed and sat through. A live one only catches up. */
function lingering(beat: Beat | undefined, next: Beat | undefined, isLive: boolean): number {
  if (beat?.kind === "ready") return SHORTEST_MS / 3;
  return isLive ? SHORTEST_MS : Math.min(LONGEST_MS, Math.max(SHORTEST_MS, (next?.at ?? 0) - (beat?.at ?? 0)));
}

export function Transport({ first, beats, isLive }: { first: StageRun; beats: readonly Beat[]; isLive: boolean }) {
  const t = useWords();
  const { stage } = useSession();
  const pace = usePreferences((state) => state.pace);
  const playhead = useStage(({ playheads }) => playheads.get(first.id)) ?? AT_THE_END;
  const position = usePosition(first, beats);
  const isOver = position === beats.length - 1 && !isLive;
  const isPlaying = playhead.isPlaying && !isOver;
  const isDue = isPlaying && pace > 0 && playhead.position === position;
  const waitMs = lingering(beats[position], beats[position + 1], isLive) / pace;
  const hasNext = position < beats.length - 1;
  useEffect(() => {
    if (!isDue || !hasNext) return undefined;
    const timer = setTimeout(() => stage.move(first, { position: position + 1, isPlaying: true }), waitMs);
    return () => clearTimeout(timer);
    // oxlint-disable-next-line react/exhaustive-deps -- A later event of the run must not start the wait again.
  }, [isDue, hasNext, position, first.id]);
  return (
    <fieldset className="transport" aria-label={t.replay.label}>
      <IconButton
        icon={ChevronLeft}
        label={t.replay.back}
        aria-disabled={position <= 0}
        onClick={() => stage.back(first)}
      />
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? t.replay.pause : t.replay.play}
        onClick={() =>
          stage.move(first, { position: isOver ? 0 : position, isPlaying: !isPlaying && !(isOver && pace === 0) })
        }
      />
      <IconButton
        icon={ChevronRight}
        label={t.run.nextStep}
        aria-disabled={isOver}
        onClick={() => stage.forward(first)}
      />
      <input
        type="range"
        aria-label={t.replay.position}
        min={1}
        max={beats.length}
        value={position + 1}
        onChange={({ target }) => {
          const wanted = target.valueAsNumber - 1;
          stage.move(first, wanted === beats.length - 1 ? AT_THE_END : { position: wanted, isPlaying: false });
        }}
      />
    </fieldset>
  );
}
