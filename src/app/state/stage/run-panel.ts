// What the Run panel holds. Whatever leaves it can be brought back.
import { createStore } from "zustand/vanilla";
import type { Problem } from "../../../core/base/problem";
import type { Task } from "../../../core/cases/task";
import type { RunInput } from "../../../core/lab/run-input";
import { leaving } from "../../platform/leaving";
import { offerUndo } from "../notices";
import type { Scope } from "../scope";
import { openRunHistory } from "./run-history";
import { asStopped, isAmong, isMain, renamed, taskOf, type StageRun } from "./stage-run";

interface RunState extends RunInput {
  stageRuns: StageRun[];
  /** Variants that the last Run could not start. */
  blocked: ReadonlyMap<string, Problem>;
  /** Runs that are still waiting for their engine or servers to answer. */
  starting: number;
  isStepping: boolean;
}

export const typedIn = ({ input, vars = {} }: Task) => ({ input, vars });

const uniqueById = (stageRuns: readonly StageRun[]): StageRun[] => [
  ...new Map(stageRuns.map((each) => [each.id, each])).values(),
];

export function openRunPanel(scope: Scope) {
  const store = createStore<RunState>(() => ({
    input: null,
    vars: {},
    picked: null,
    history: [],
    stageRuns: [],
    blocked: new Map(),
    starting: 0,
    isStepping: false,
  }));
  const states = openRunHistory(scope);
  const stageRuns = () => store.getState().stageRuns;
  /** For a variant's run that has not ended, the runs whose place it takes. */
  const replacedBy = new Map<string, readonly StageRun[]>();
  let [isLoaded, isHeldBack] = [false, false];

  const loaded = states.load().then((found) => {
    isLoaded = true;
    if (found)
      store.setState(({ input, vars }) => ({
        stageRuns: found.stageRuns,
        input: input ?? found.input,
        vars: { ...found.vars, ...vars },
      }));
    return stageRuns();
  });

  const replaced = ({ id, variant }: StageRun) => (replacedBy.get(id) ?? []).map((each) => renamed(each, variant.name));

  /** What a reload would find. A fork holds what the user typed, so it is kept even before it has a reply. */
  const settled = (): StageRun[] =>
    uniqueById(stageRuns().flatMap((run) => (!run.stop ? run : run.parent === null ? replaced(run) : asStopped(run))));

  function save(): void {
    const { input, vars } = store.getState();
    if (!isLoaded) void loaded.then(save);
    else if (leaving.getState()) isHeldBack = true;
    // A session that has closed must not write over the next one's.
    else if (!scope.signal.aborted) states.save({ input, vars, stageRuns: settled() });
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

  /** The only way for a run to leave the panel. Those that leave are stopped. */
  function show(next: StageRun[]): void {
    const before = stageRuns();
    if (before.some(({ stop }) => stop)) save();
    states.seal();
    store.setState({ stageRuns: next });
    for (const run of before) if (!isAmong(run, next)) run.stop?.();
  }

  function bringBack(earlier: readonly StageRun[]): void {
    const main = earlier.find(isMain);
    const { input } = store.getState();
    // An input that has never been run is in no history.
    const isDraft = Boolean(input) && !stageRuns().some((run) => taskOf(run).input === input);
    show(earlier.map((run) => stageRuns().find(({ id, stop }) => id === run.id && stop) ?? run));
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
    offerBack: (text: string, earlier: readonly StageRun[]) => offerUndo(text, () => bringBack(earlier), scope.signal),
    add(run: StageRun, inPlaceOf: readonly StageRun[]): void {
      replacedBy.set(run.id, inPlaceOf);
      store.setState({ stageRuns: [...stageRuns(), run] });
    },
    /** A run has ended. With `givesWay`, those that it was to replace take their place again. */
    end(ended: StageRun, givesWay: boolean): void {
      const shown = stageRuns().find(({ id }) => id === ended.id);
      const others = stageRuns().filter((run) => run !== shown);
      if (shown && givesWay) store.setState({ stageRuns: uniqueById([...others, ...replaced(shown)]) });
      replacedBy.delete(ended.id);
      if (shown) save();
    },
    rename: (name: string, newName: string): void => {
      const follow = (each: StageRun) => (each.variant.name === name ? renamed(each, newName) : each);
      states.rewrite(follow);
      store.setState({ stageRuns: stageRuns().map(follow) });
    },
  };
}
