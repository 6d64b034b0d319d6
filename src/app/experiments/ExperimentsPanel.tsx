import "./experiments.css";
import { ProgressBar } from "../bench/BenchToolbar";
import { Obstacle } from "../engine/Obstacle";
import { useLab } from "../lab/store";
import { useSelectedView, useShownVariants } from "../lab/view";
import { Choice } from "../ui/controls";
import { useAllWords } from "../words";
import { Ablation } from "./Ablation";
import { startAblation, startTuning } from "./running";
import { useExperiments } from "./store";
import { Tuner } from "./Tuner";

const KINDS = ["ablation", "tuner"] as const;

export function ExperimentsToolbar() {
  const t = useAllWords();
  const kind = useExperiments((state) => state.kind);
  const progress = useExperiments((state) => state.progress);
  const variants = useShownVariants();
  const name = useSelectedView()?.spec.name ?? "";
  const start = () => void (kind === "ablation" ? startAblation(name) : startTuning(name));
  return (
    <>
      <Choice
        label={t.tabs.experiments}
        value={kind}
        options={KINDS.map((each) => [each, t.experiments.kinds[each]])}
        onChange={(chosen) => useExperiments.setState({ kind: chosen })}
      />
      <select
        aria-label={t.variants.variant}
        value={name}
        onChange={({ target }) => useLab.setState({ selected: target.value })}
      >
        {variants.map(({ spec }) => (
          <option key={spec.name}>{spec.name}</option>
        ))}
      </select>
      {progress && <ProgressBar progress={progress} />}
      <span className="grow" />
      <button className="button primary" aria-live="polite" onClick={progress ? progress.stop : start}>
        {progress ? t.run.stop : t.experiments.start[kind]}
      </button>
    </>
  );
}

export function ExperimentsPanel() {
  const view = useSelectedView();
  const kind = useExperiments((state) => state.kind);
  const problem = useExperiments((state) => state.problem) ?? view?.problem;
  const Body = kind === "ablation" ? Ablation : Tuner;
  return (
    <>
      {problem && <Obstacle problem={problem} />}
      <div className="columns">{view?.read && <Body variant={view.read.variant} />}</div>
    </>
  );
}
