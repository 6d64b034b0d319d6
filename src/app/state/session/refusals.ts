import { chooseTarget, wishOf } from "../../../core/job/targets";
import { engineNews, isEngineFault } from "../engine-return";
import type { Scope } from "../scope";
import type { SessionJob } from "./job";
import type { SessionLab } from "./lab";
import type { StageRuns } from "./stage-runs";

/** What Run or a job said of an engine that kept it from starting goes, once it could start. */
export function liftRefusals({ signal }: Scope, lab: SessionLab, runs: StageRuns, job: SessionJob): void {
  const unsubscribe = engineNews.subscribe((engines) => {
    const unready = lab
      .view()
      .variants.filter((view) => chooseTarget(engines, wishOf(view)).problem)
      .map(({ spec }) => spec.name);
    const lasting = [...runs.getState().blocked].filter(
      ([name, problem]) => !isEngineFault(problem) || unready.includes(name),
    );
    runs.setState({ blocked: new Map(lasting) });
    const { failure } = job.getState();
    if (failure && isEngineFault(failure.problem) && unready.length === 0) job.setState({ failure: null });
  });
  signal.addEventListener("abort", unsubscribe);
}
