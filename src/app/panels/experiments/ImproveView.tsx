// Improve's options, its latest climb on a variant, and the earlier ones below.
import { attempt } from "../../../core/base/problem";
import { DEFAULT_BUDGET, DEFAULT_ROUNDS, planImprove } from "../../../core/improve/improve";
import { assistantBrief } from "../../../core/improve/proposer-text";
import { caseRuns, failuresAmong } from "../../../core/improve/steps";
import { variantHash, type Variant } from "../../../core/lab/variant";
import { tooFewText } from "../../../messages/improving";
import { useStandings } from "../../parts/bench";
import { useExperiments, useIsBusy, useLabView, useSession } from "../../parts/session";
import { useEngines } from "../../parts/targets";
import { modelsAmong } from "../../state/engines";
import { Empty, NumberField } from "../../ui/controls";
import { CopyButton } from "../../ui/CopyButton";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Climb } from "./Climb";

function Proposer() {
  const t = useWords();
  const { experiments } = useSession();
  const { proposer } = useExperiments();
  const models = modelsAmong(useEngines("all").all);
  return (
    <label className="row" title={t.experiments.proposerHint}>
      {t.experiments.proposer}
      <select
        className="proposer"
        disabled={useIsBusy()}
        value={models.findIndex(({ engine, model }) => engine === proposer?.engine && model === proposer.model)}
        onChange={({ target }) => experiments.setState({ proposer: models[Number(target.value)] ?? null })}
      >
        <option value={-1}>{t.experiments.noProposer}</option>
        {models.map(({ engine, model, isCloud }, index) => (
          <option key={index} value={index}>{`${t.engine.modelName(model, isCloud)} · ${engine}`}</option>
        ))}
      </select>
    </label>
  );
}

function Options({ variant }: { variant: Variant }) {
  const t = useWords();
  const { experiments } = useSession();
  const { seed, budget: typed, proposer } = useExperiments();
  const { cases } = useLabView().cases;
  const repeats = usePreferences((state) => state.repeats);
  const standing = useStandings().find(({ view }) => view.spec.name === variant.name);
  const isBusy = useIsBusy();
  const failures = standing && !standing.isStale && !isBusy ? failuresAmong(caseRuns(cases, standing.results)) : [];
  const budget = typed ?? DEFAULT_BUDGET;
  const options = { method: "steps", seed, budget, repeats, rounds: proposer ? DEFAULT_ROUNDS : 0 } as const;
  const { value: plan, problem } = attempt(() => (isBusy ? null : planImprove(variant, cases, options)));
  const warning = problem ? t.problem(problem) : plan && tooFewText(plan.heldOut.length, t);
  return (
    <header>
      <label className="row">
        {t.experiments.budget}
        <NumberField
          className="count"
          min={1}
          max={100_000}
          disabled={isBusy}
          value={budget}
          onChange={(value) => experiments.setState({ budget: value })}
        />
      </label>
      <label className="row" title={t.experiments.seedHint}>
        {t.settings.names.seed}
        <NumberField
          className="count"
          min={0}
          disabled={isBusy}
          value={seed}
          onChange={(value) => experiments.setState({ seed: value ?? 0 })}
        />
      </label>
      <Proposer />
      {warning && <span className="muted">{warning}</span>}
      <span className="grow" />
      {failures.length > 0 && <CopyButton label={t.experiments.copy} text={() => assistantBrief(variant, failures)} />}
    </header>
  );
}

export function ImproveView({ variant }: { variant: Variant }) {
  const t = useWords();
  const isBusy = useIsBusy();
  const [latest, ...earlier] = useExperiments((state) => state.tunings)
    .filter((tuning) => tuning.original.name === variant.name || tuning.variantHash === variantHash(variant))
    .toReversed();
  return (
    <section className="card" aria-label={t.experiments.kinds.improve}>
      <Options variant={variant} />
      {latest ? (
        <article className="scroll" tabIndex={0}>
          <Climb tuning={latest} variant={variant} isRunning={isBusy && latest.now !== undefined} />
          {earlier.map((tuning, index) => (
            <details key={tuning.time} className="form">
              <summary>{t.experiments.earlierTuning(earlier.length - index)}</summary>
              <Climb tuning={tuning} variant={variant} isRunning={false} />
            </details>
          ))}
        </article>
      ) : (
        <Empty title={t.experiments.improveTitle}>{t.experiments.improveHint}</Empty>
      )}
    </section>
  );
}
