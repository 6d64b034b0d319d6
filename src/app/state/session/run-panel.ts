// What the Run panel holds. Whatever leaves it can be brought back.
import { createStore } from "zustand/vanilla";
import type { Problem } from "../../../core/base/problem";
import type { Task } from "../../../core/cases/task";
import type { RunInput } from "../../../core/lab/run-input";
import { leaving } from "../../platform/leaving";
import { offerUndo } from "../notices";
import { openRunHistory } from "./run-history";
import type { Scope } from "./scope";
import { asStopped, isAmong, isMain, renamed, taskOf, type Trial } from "./trial";

interface RunState extends RunInput {
  trials: Trial[];
  /** Variants that the last Run could not start. */
  blocked: ReadonlyMap<string, Problem>;
  /** Runs that are still waiting for their engine or servers to answer. */
  starting: number;
  isStepping: boolean;
}

export const typedIn = ({ input, vars = {} }: Task) => ({ input, vars });

const uniqueById = (trials: readonly Trial[]): Trial[] => [...new Map(trials.map((each) => [each.id, each])).values()];

export function openRunPanel(scope: Scope) {
  const store = createStore<RunState>(() => ({
    input: null,
    vars: {},
    picked: null,
    history: [],
    trials: [],
    blocked: new Map(),
    starting: 0,
    isStepping: false,
  }));
  const states = openRunHistory(scope);
  const trials = () => store.getState().trials;
  /** For a variant's run that has not ended, the trials whose place it takes. */
  const replacedBy = new Map<string, readonly Trial[]>();
  let [isLoaded, isHeldBack] = [false, false];

  const loaded = states.load().then((found) => {
    isLoaded = true;
    if (found)
      store.setState(({ input, vars }) => ({
        trials: found.trials,
        input: input ?? found.input,
        vars: { ...found.vars, ...vars },
      }));
    return trials();
  });

  const replaced = ({ id, variant }: Trial) => (replacedBy.get(id) ?? []).map((each) => renamed(each, variant.name));

  /** What a reload would find. A fork holds what the user typed, so it is kept even before it has a reply. */
  const settled = (): Trial[] =>
    uniqueById(
      trials().flatMap((trial) => (!trial.stop ? trial : trial.parent === null ? replaced(trial) : asStopped(trial))),
    );

  function save(): void {
    const { input, vars } = store.getState();
    if (!isLoaded) void loaded.then(save);
    else if (leaving.getState()) isHeldBack = true;
    // A session that has closed must not write over the next one's.
    else if (!scope.signal.aborted) states.save({ input, vars, trials: settled() });
  }

  scope.signal.addEventListener(
    "abort",
    leaving.subscribe((isLeaving) => {
      if (!isLeaving && isHeldBack) save();
      isHeldBack = false;
    }),
  );

  function change(part: Partial<RunState>): void {
    store.setState(part);
    save();
  }

  /** The only way for a trial to leave the panel. Those that leave are stopped. */
  function show(next: Trial[]): void {
    const before = trials();
    if (before.some(({ stop }) => stop)) save();
    states.seal();
    store.setState({ trials: next });
    for (const trial of before) if (!isAmong(trial, next)) trial.stop?.();
  }

  function bringBack(earlier: readonly Trial[]): void {
    const main = earlier.find(isMain);
    const { input } = store.getState();
    // An input that has never been run is in no history.
    const isDraft = Boolean(input) && !trials().some((trial) => taskOf(trial).input === input);
    show(earlier.map((trial) => trials().find(({ id, stop }) => id === trial.id && stop) ?? trial));
    change({ ...(main && !isDraft && { ...typedIn(taskOf(main)), picked: null }), blocked: new Map() });
  }

  return {
    store,
    states,
    loaded,
    settled,
    change,
    show,
    bringBack,
    offerBack: (text: string, earlier: readonly Trial[]) => offerUndo(text, () => bringBack(earlier), scope.signal),
    add(trial: Trial, inPlaceOf: readonly Trial[]): void {
      replacedBy.set(trial.id, inPlaceOf);
      store.setState({ trials: [...trials(), trial] });
    },
    /** A run has ended. With `givesWay`, those that it was to replace take their place again. */
    end(ended: Trial, givesWay: boolean): void {
      const shown = trials().find(({ id }) => id === ended.id);
      const others = trials().filter((trial) => trial !== shown);
      if (shown && givesWay) store.setState({ trials: uniqueById([...others, ...replaced(shown)]) });
      replacedBy.delete(ended.id);
      if (shown) save();
    },
    rename: (name: string, newName: string): void => {
      const follow = (each: Trial) => (each.variant.name === name ? renamed(each, newName) : each);
      states.rewrite(follow);
      store.setState({ trials: trials().map(follow) });
    },
  };
}
