import "./experiments.css";
import { JobButton, ProgressBar } from "../../parts/JobControls";
import { useExperiments, useIsBusy, useJob, useSelectedView, useSession, useShownVariants } from "../../parts/session";
import { EXPERIMENTS } from "../../state/session/experiments";
import { Choice } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Obstacle } from "../../views/Obstacle";
import { AblationView } from "./AblationView";
import { ImproveView } from "./ImproveView";

const BODIES = { improve: ImproveView, ablation: AblationView };

export function ExperimentsToolbar() {
  const t = useWords();
  const session = useSession();
  const kind = useExperiments((state) => state.kind);
  const variants = useShownVariants();
  // The progress takes its place, or Stop would move to another line.
  const isBusy = useIsBusy();
  const name = useSelectedView()?.spec.name ?? "";
  return (
    <>
      <Choice
        label={t.tabs.experiments}
        value={kind}
        options={EXPERIMENTS.map((each) => [each, t.experiments.kinds[each]])}
        onChange={(chosen) => session.experiments.setState({ kind: chosen })}
      />
      <select
        hidden={isBusy}
        aria-label={t.variants.variant}
        value={name}
        onChange={({ target }) => session.screen.setState({ selected: target.value })}
      >
        {variants.map(({ spec }) => (
          <option key={spec.name}>{spec.name}</option>
        ))}
      </select>
      <ProgressBar />
      <span className="grow" />
      <JobButton label={t.experiments.start[kind]} onStart={() => session.experiments.start(name)} />
    </>
  );
}

export function ExperimentsPanel() {
  const view = useSelectedView();
  const kind = useExperiments((state) => state.kind);
  const problem = useJob(({ failure }) => (failure?.kind === "experiment" ? failure.problem : null)) ?? view?.problem;
  const Body = BODIES[kind];
  return (
    <>
      {problem && <Obstacle problem={problem} />}
      <div className="columns">{view?.read && <Body variant={view.read.variant} />}</div>
    </>
  );
}
