import "../../views/run.css";
import { useRuns, useSession, useShownVariants } from "../../parts/session";
import { useEngineStatuses, useStandIn } from "../../parts/targets";
import { CURRENT } from "../../state/engines";
import { chainFrom } from "../../state/session/trial";
import { Empty } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { VariantName } from "../../views/badges";
import { Diagram } from "../../views/Diagram";
import { Obstacle } from "../../views/Obstacle";
import { TrialCard } from "./TrialCard";

function Welcome({ hasTools, wasRefused }: { hasTools: boolean; wasRefused: boolean }) {
  const t = useWords();
  const session = useSession();
  const statuses = useEngineStatuses([]);
  const { problem } = session.targets.among(statuses, CURRENT);
  const standIn = useStandIn();
  const hasAnswer = statuses.some((status) => status.info ?? status.problem);
  return (
    <div className="card">
      <Empty title={t.run.emptyTitle}>
        <Diagram events={[]} hasTools={hasTools} isLive={false} />
        <span>{standIn === undefined ? t.run.emptyHint : t.run.recordedHint}</span>
        {problem && hasAnswer && (wasRefused || standIn === undefined) && (
          <Obstacle key={String(wasRefused)} problem={problem} tone={wasRefused ? "bad" : "warn"} />
        )}
      </Empty>
    </div>
  );
}

export function RunPanel() {
  const t = useWords();
  const variants = useShownVariants();
  const trials = useRuns((state) => state.trials);
  const blocked = useRuns((state) => state.blocked);
  const lacksEngine = [...blocked.values()].every(({ code }) => code === "no-engine");
  if (lacksEngine && !trials.some(({ variant }) => variants.some(({ spec }) => spec.name === variant.name))) {
    return (
      <div className="columns">
        <Welcome
          hasTools={variants.some(({ spec }) => spec.files.tools ?? spec.skills ?? spec.servers[0])}
          wasRefused={blocked.size > 0}
        />
      </div>
    );
  }
  return (
    <div className="columns">
      {variants.flatMap((view) => {
        const { name } = view.spec;
        const own = trials.filter(({ variant }) => variant.name === name).filter(({ continues }) => !continues);
        const problem = blocked.get(name);
        if (own.length > 0)
          return own.map((trial, index) => (
            <TrialCard
              key={trial.id}
              chain={chainFrom(trial, trials)}
              view={view}
              problem={index === 0 ? problem : undefined}
            />
          ));
        return (
          <section key={name} className="card" aria-label={t.run.of(name)}>
            <header>
              <h2>
                <VariantName index={view.index} name={name} />
              </h2>
            </header>
            <div className="form">
              {problem ? <Obstacle problem={problem} /> : <span className="muted">{t.run.notRun}</span>}
            </div>
          </section>
        );
      })}
    </div>
  );
}
