// The mode for a projector.
import { withoutOwnSteps } from "../../../core/lab/history";
import { prefer, presenting } from "../preferences";
import { currentWords } from "../words";
import type { Job } from "./job";
import type { SessionLab } from "./lab";
import type { SessionScreen } from "./screen";
import { AT_THE_END, onStage, type SessionStage } from "./stage";
import { stalenessOf } from "./trial";
import type { Trials } from "./trials";

export function openPresent(lab: SessionLab, screen: SessionScreen, runs: Trials, stage: SessionStage, job: Job) {
  let start = { time: 0, input: null as string | null };

  function show(isOn: boolean): void {
    lab.history.endTyping();
    start = { time: Math.max(Date.now() - 1, lab.history.getState().at(-1)?.time ?? 0), input: runs.getState().input };
    screen.setState({ hiddenPanes: isOn ? ["guide", "prompt", "schema", "tools"] : [], hiddenVariants: [] });
    runs.setStepping(isOn);
    presenting.setState(isOn, true);
  }
  show(presenting.getState());

  /** Puts the run of the next variant, or of the one before, on the stage. */
  function turn(by: 1 | -1): boolean {
    const name = stage.variants()[stage.variants().indexOf(stage.selected()!) + by]?.spec.name;
    const [trial] = onStage(runs.getState().trials, name, null);
    if (!trial) return false;
    screen.setState({ selected: name });
    if (by === 1) stage.rewind(trial);
    else stage.move(trial, AT_THE_END);
    return true;
  }

  function isOutdated(): boolean {
    const [trial] = stage.watched();
    const now = { ...trial, variantHash: stage.selected()?.read?.hash };
    return !trial || stalenessOf(trial, runs.getState().trials, now, runs.subject()) !== null;
  }

  return {
    toggle: () => show(!presenting.getState()),
    /** One key does it all: it starts a run, goes through its beats, and then through those of the next variant. */
    advance(): void {
      prefer({ tab: "run" });
      if (runs.getState().starting > 0) return;
      if (isOutdated()) {
        runs.setStepping(true);
        void runs.start();
      } else if (
        !stage
          .watched()
          .map((trial) => stage.forward(trial))
          .includes(true)
      )
        turn(1);
    },
    back(): void {
      prefer({ tab: "run" });
      if (
        !stage
          .watched()
          .map((trial) => stage.back(trial))
          .includes(true)
      )
        turn(-1);
    },
    /** Takes back the edits made here since the presentation began. Its scores come back with the files. */
    reset(): void {
      job.stop();
      runs.stop();
      runs.keepOnly(() => false);
      runs.setInput(start.input);
      const steps = lab.history.getState().filter(({ time }) => time > start.time);
      lab.edit((files) => withoutOwnSteps(files, steps), { label: currentWords().present.wasReset, ignoresLock: true });
    },
  };
}
