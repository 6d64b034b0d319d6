// Which runs are on the stage, and the beat that each has come to.
import { createStore } from "zustand/vanilla";
import { beatsOf } from "../../../core/run/beats";
import { presenting } from "../preferences";
import type { SessionLab } from "./lab";
import { selectedAmong, shownAmong, type SessionScreen } from "./screen";
import { chainFrom, isMain, type Trial } from "./trial";
import type { Trials } from "./trials";

/** `position` may be one past the last beat so far, which shows the next as soon as it comes. */
export interface Playhead {
  position: number;
  isPlaying: boolean;
}

/** A run that nobody was watching shows where it is now. */
export const AT_THE_END: Playhead = { position: Infinity, isPlaying: true };

/** A variant's own run is known by the variant, so that the next Run takes its place. */
export const laneOf = (trial: Trial): string => (isMain(trial) ? `of ${trial.variant.name}` : trial.id);

export const beatsOfChain = (chain: readonly Trial[]) => beatsOf(chain.map(({ events }) => events));

/** The selected variant's run, and the one beside it. */
export function onStage(trials: readonly Trial[], selected: string | undefined, beside: string | null): Trial[] {
  const lanes = [...new Set([`of ${selected}`, beside])];
  return lanes.flatMap((lane) => trials.find((trial) => !trial.continues && laneOf(trial) === lane) ?? []);
}

export function openStage(lab: SessionLab, screen: SessionScreen, runs: Trials) {
  const store = createStore(() => ({ beside: null as string | null, playheads: new Map<string, Playhead>() }));
  const trials = () => runs.getState().trials;
  const variants = () => shownAmong(lab.view().variants, screen.getState().hiddenVariants);
  const selected = () => selectedAmong(variants(), screen.getState().selected);
  const watched = () => onStage(trials(), selected()?.spec.name, store.getState().beside);

  function move({ id }: Trial, playhead: Playhead): void {
    const kept = [...store.getState().playheads].filter(([other]) => trials().some((trial) => trial.id === other));
    store.setState({ playheads: new Map(kept).set(id, playhead) });
  }

  function placeOf(first: Trial) {
    const chain = chainFrom(first, trials());
    const last = beatsOfChain(chain).length - 1;
    const { position, isPlaying } = store.getState().playheads.get(first.id) ?? AT_THE_END;
    return { position: Math.min(position, last), last, isPlaying, isLive: chain.at(-1)!.stop !== undefined };
  }

  const rewind = (first: Trial) => move(first, { position: 0, isPlaying: !presenting.getState() });

  runs.subscribe((now, before) => {
    for (const trial of now.trials.filter(({ id, stop }) => stop && !before.trials.some((old) => old.id === id))) {
      const first = watched().find((each) => chainFrom(each, now.trials).includes(trial));
      if (trial.continues) {
        if (first) move(first, { position: placeOf(first).last, isPlaying: true });
      } else if (trial.parent !== null) {
        screen.setState({ selected: trial.variant.name });
        store.setState({ beside: trial.id });
        rewind(trial);
      } else if (first) rewind(trial);
    }
  });

  return {
    ...store,
    variants,
    selected,
    watched,
    move,
    rewind,
    /** False at the end. At a live run's last beat, it lets a loop go on that waits step by step. */
    forward(first: Trial): boolean {
      const { position, last, isPlaying, isLive } = placeOf(first);
      if (position === last && !isLive) return false;
      move(first, { position: position + 1, isPlaying: isPlaying && position === last });
      if (position === last) runs.nextStep(chainFrom(first, trials()));
      return true;
    },
    /** False at the start. */
    back(first: Trial): boolean {
      const { position } = placeOf(first);
      move(first, { position: Math.max(0, position - 1), isPlaying: false });
      return position > 0;
    },
  };
}

export type SessionStage = ReturnType<typeof openStage>;
