// Which runs are on the stage, and the beat that each has come to.
import { createStore } from "zustand/vanilla";
import { beatsOf } from "../../../core/run/beats";
import { preferences, presenting } from "../preferences";
import { program } from "../program";
import type { Scope } from "../scope";
import { chainFrom, isMain, isRunning, rootOf, type StageRun } from "../stage/stage-run";
import type { SessionLab } from "./lab";
import { selectedAmong, shownAmong, type SessionScreen } from "./screen";
import type { StageRuns } from "./stage-runs";

/** `position` may be one past the last beat so far, which shows the next as soon as it comes. */
export interface Playhead {
  position: number;
  isPlaying: boolean;
}

/** A run that nobody was watching shows where it is now. */
export const AT_THE_END: Playhead = { position: Infinity, isPlaying: true };

/** A variant's own run is known by the variant, so that the next Run takes its place. */
export const laneOf = (run: StageRun): string => (isMain(run) ? `of ${run.variant.name}` : run.id);

export const beatsOfChain = (chain: readonly StageRun[]) => beatsOf(chain.map(({ events }) => events));

/** The selected variant's run, and the one beside it. */
export function onStage(
  stageRuns: readonly StageRun[],
  selected: string | undefined,
  beside: string | null,
): StageRun[] {
  const lanes = [...new Set([`of ${selected}`, beside])];
  return lanes.flatMap((lane) => stageRuns.find((run) => !run.continues && laneOf(run) === lane) ?? []);
}

export function openStage({ signal }: Scope, lab: SessionLab, screen: SessionScreen, runs: StageRuns) {
  const store = createStore(() => ({ beside: null as string | null, playheads: new Map<string, Playhead>() }));
  const stageRuns = (): StageRun[] => [...program.getState().runs, ...runs.getState().stageRuns];
  const variants = () => shownAmong(lab.view().variants, screen.getState().hiddenVariants);
  const selected = () => selectedAmong(variants(), screen.getState().selected);

  /** The conversation that is shown, and its latest fork. */
  function ofProgram(): StageRun[] {
    const [first] = program.getState().runs;
    const fork = runs.getState().stageRuns.findLast((run) => !run.continues && rootOf(run, stageRuns()) === first);
    return [first, fork].filter((run) => run !== undefined);
  }
  const watched = () =>
    preferences.getState().tab === "program"
      ? ofProgram()
      : onStage(runs.getState().stageRuns, selected()?.spec.name, store.getState().beside);

  function move({ id }: StageRun, playhead: Playhead): void {
    const kept = [...store.getState().playheads].filter(([other]) => stageRuns().some((run) => run.id === other));
    store.setState({ playheads: new Map(kept).set(id, playhead) });
  }

  function placeOf(first: StageRun) {
    const chain = chainFrom(first, stageRuns());
    const last = beatsOfChain(chain).length - 1;
    const { position, isPlaying } = store.getState().playheads.get(first.id) ?? AT_THE_END;
    return { position: Math.min(position, last), last, isPlaying, isLive: isRunning(chain.at(-1)!) };
  }

  const rewind = (first: StageRun) => move(first, { position: 0, isPlaying: !presenting.getState() });

  runs.subscribe((now, before) => {
    for (const run of now.stageRuns.filter(({ id, stop }) => stop && !before.stageRuns.some((old) => old.id === id))) {
      const first = watched().find((each) => chainFrom(each, now.stageRuns).includes(run));
      if (run.continues) {
        if (first) move(first, { position: placeOf(first).last, isPlaying: true });
      } else if (run.parent !== null) {
        if (!ofProgram().includes(run)) {
          screen.setState({ selected: run.variant.name });
          store.setState({ beside: run.id });
        }
        rewind(run);
      } else if (first) rewind(run);
    }
  });

  // A program does not wait for the next key, so it plays by itself in Present too.
  signal.addEventListener(
    "abort",
    program.subscribe(({ plays, runs: [first] }, before) => {
      if (first && plays !== before.plays) move(first, { position: 0, isPlaying: true });
    }),
  );

  return {
    ...store,
    variants,
    selected,
    watched,
    move,
    rewind,
    /** False at the end. At a live run's last beat, it lets a loop go on that waits step by step. */
    forward(first: StageRun): boolean {
      const { position, last, isPlaying, isLive } = placeOf(first);
      if (position === last && !isLive) return false;
      move(first, { position: position + 1, isPlaying: isPlaying && position === last });
      if (position === last) runs.nextStep(chainFrom(first, stageRuns()));
      return true;
    },
    /** False at the start. */
    back(first: StageRun): boolean {
      const { position } = placeOf(first);
      move(first, { position: Math.max(0, position - 1), isPlaying: false });
      return position > 0;
    },
  };
}

export type SessionStage = ReturnType<typeof openStage>;
