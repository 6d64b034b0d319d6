// The mode for a projector.
import { withoutOwnSteps } from "../../../core/lab/history";
import { prefer, presenting } from "../preferences";
import { currentWords } from "../words";
import type { Job } from "./job";
import type { SessionLab } from "./lab";
import type { SessionScreen } from "./screen";
import type { Trials } from "./trials";

export function openPresent(lab: SessionLab, screen: SessionScreen, runs: Trials, job: Job) {
  let start = { time: 0, input: null as string | null };

  function show(isOn: boolean): void {
    const specs = lab.view().variants.map(({ spec }) => spec);
    const unused = [
      !specs.some(({ files }) => files.schema ?? files.grammar) && "schema",
      !specs.some(({ files, skills, servers }) => files.tools ?? skills ?? servers[0]) && "tools",
    ].filter((pane) => pane !== false);
    lab.history.endTyping();
    start = { time: Math.max(Date.now() - 1, lab.history.getState().at(-1)?.time ?? 0), input: runs.getState().input };
    screen.setState({ hiddenPanes: isOn ? ["guide", ...unused] : [], hiddenVariants: [] });
    runs.setStepping(isOn);
    presenting.setState(isOn, true);
  }
  show(presenting.getState());

  return {
    toggle: () => show(!presenting.getState()),
    /** One key does it all: it starts a run, and then takes it a step further. */
    advance(): void {
      prefer({ tab: "run" });
      if (runs.getState().trials.some(({ stop }) => stop)) return runs.nextStep();
      runs.setStepping(true);
      void runs.start();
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
