// The mode for a projector.
import { withoutPresentation } from "../../../core/edits/history";
import { changedPaths } from "../../../core/files/merge";
import { notify } from "../notices";
import { prefer, preferences, presenting } from "../preferences";
import type { Scope } from "../scope";
import { stalenessOf } from "../stage/stage-run";
import { currentWords } from "../words";
import type { SessionJob } from "./job";
import type { SessionLab } from "./lab";
import type { SessionScreen } from "./screen";
import { AT_THE_END, onStage, type SessionStage } from "./stage";
import type { StageRuns } from "./stage-runs";

const isOnProgram = (): boolean => preferences.getState().tab === "program";

export function openPresent(
  { signal }: Scope,
  lab: SessionLab,
  screen: SessionScreen,
  runs: StageRuns,
  stage: SessionStage,
  job: SessionJob,
) {
  /** The input that Reset puts back, and the one that Present was last left with. */
  const inputs: { first: string | null; left?: string | null } = { first: null };

  function show(isOn: boolean): void {
    lab.history.endTyping();
    const { input } = runs.getState();
    if (!isOn) inputs.left = input;
    else if (input !== inputs.left) inputs.first = input;
    screen.setState({ hiddenPanes: isOn ? ["guide", "prompt", "schema", "tools"] : [], hiddenVariants: [] });
    runs.setStepping(isOn);
  }
  show(presenting.getState());
  signal.addEventListener("abort", presenting.subscribe(show));

  /** Puts the run of the next variant, or of the one before, on the stage. */
  function turn(by: 1 | -1): boolean {
    const name = stage.variants()[stage.variants().indexOf(stage.selected()!) + by]?.spec.name;
    const [run] = onStage(runs.getState().stageRuns, name, null);
    if (!run) return false;
    screen.setState({ selected: name });
    if (by === 1) stage.rewind(run);
    else stage.move(run, AT_THE_END);
    return true;
  }

  function isOutdated(): boolean {
    const [run] = stage.watched();
    const now = { ...run, variantHash: stage.selected()?.read?.hash };
    return !run || stalenessOf(run, runs.getState().stageRuns, now, runs.subject()) !== null;
  }

  return {
    toggle: () => presenting.setState(!presenting.getState(), true),
    /** One key does it all: it starts a run, goes through its beats, and then through those of the next variant. */
    advance(): void {
      if (isOnProgram()) return stage.watched().forEach((run) => stage.forward(run));
      prefer({ tab: "run" });
      if (runs.getState().starting > 0) return;
      if (isOutdated()) {
        runs.setStepping(true);
        void runs.start();
      } else if (
        !stage
          .watched()
          .map((run) => stage.forward(run))
          .includes(true)
      )
        turn(1);
    },
    back(): void {
      if (isOnProgram()) return stage.watched().forEach((run) => stage.back(run));
      prefer({ tab: "run" });
      if (
        !stage
          .watched()
          .map((run) => stage.back(run))
          .includes(true)
      )
        turn(-1);
    },
    /** Takes back the edits made in Present, this time or earlier. Its scores come back with the files. */
    reset(): void {
      job.stop();
      const { wasReset, nothingToReset } = currentWords().present;
      const after = withoutPresentation(lab.now(), lab.history.getState());
      const label = changedPaths(lab.now().files, after.files).length > 0 ? wasReset : nothingToReset;
      notify({ text: label });
      const onUndo = runs.clear(inputs.first, label);
      lab.edit(() => after, { label, ignoresLock: true, isInPresent: false, onUndo });
    },
  };
}
