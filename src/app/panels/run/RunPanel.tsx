import "../../views/run.css";
import { chooseTarget } from "../../../core/job/targets";
import type { VariantView } from "../../../core/lab/read-lab";
import { openingMessages } from "../../../core/run/conversation";
import { Lane } from "../../parts/lane/Lane";
import { useRuns, useRunSubject, useSelectedView, useShownVariants, useStage } from "../../parts/session";
import { useEngines, useStandIn } from "../../parts/targets";
import { onStage } from "../../state/session/stage";
import { chainFrom } from "../../state/stage/stage-run";
import { useWords } from "../../ui/page-hooks";
import { Obstacle } from "../../views/Obstacle";
import { Opening } from "../../views/stage/Opening";
import { Picture } from "../../views/stage/Picture";
import { Summaries } from "./Summaries";
import { VariableFields } from "./VariableFields";

/** The stage before a run, with the messages that Run would send. */
function Waiting({ view }: { view: VariantView }) {
  const t = useWords();
  const engines = useEngines();
  const { problem: noEngine } = chooseTarget(engines);
  const standIn = useStandIn();
  const hasAnswer = engines.all.some((status) => status.info ?? status.problem);
  const refusal = useRuns(({ blocked }) => blocked.get(view.spec.name));
  const task = useRunSubject();
  const variant = view.read?.variant;
  const tools = variant?.tools.map(({ name }) => name) ?? [];
  const list = (
    <article tabIndex={0}>
      <Opening messages={variant ? openingMessages(variant, task) : []} tools={tools.length} />
    </article>
  );
  return (
    <section className="card stage-run" aria-label={refusal ? t.run.of(view.spec.name) : t.stage.label}>
      <h2 className="unseen">{t.stage.label}</h2>
      <p className="sentence">
        <strong>{t.run.emptyTitle}</strong> {standIn === undefined ? t.run.emptyHint : t.run.recordedHint}
      </p>
      {refusal ? (
        <Obstacle problem={refusal} />
      ) : (
        noEngine && hasAnswer && standIn === undefined && <Obstacle problem={noEngine} tone="warn" />
      )}
      <Picture tools={tools} list={list} />
    </section>
  );
}

export function RunPanel() {
  const variants = useShownVariants();
  const selected = useSelectedView();
  const stageRuns = useRuns((state) => state.stageRuns).filter(({ variant }) =>
    variants.some(({ spec }) => spec.name === variant.name),
  );
  const blocked = useRuns((state) => state.blocked);
  const beside = useStage((state) => state.beside);
  if (!selected) return null;
  const watched = onStage(stageRuns, selected.spec.name, beside);
  const hasRun = watched[0]?.variant.name === selected.spec.name;
  const refusal = hasRun && blocked.get(selected.spec.name);
  return (
    <>
      <VariableFields />
      {(stageRuns.length > 0 || [...blocked.values()].some(({ code }) => code !== "no-engine")) && (
        <Summaries watched={watched} />
      )}
      {refusal && <Obstacle problem={refusal} />}
      <div className="columns stage">
        {!hasRun && <Waiting view={selected} />}
        {watched.map((run) => (
          <Lane
            key={run.id}
            chain={chainFrom(run, stageRuns)}
            view={variants.find(({ spec }) => spec.name === run.variant.name)!}
          />
        ))}
      </div>
    </>
  );
}
