import { failuresAmong, runsToTune, splitCases, type TuningStep } from "../../../core/analysis/tuner";
import { assistantBrief } from "../../../core/analysis/tuner-text";
import { changedSources } from "../../../core/analysis/units";
import { attempt } from "../../../core/base/problem";
import { sameOrigin } from "../../../core/bench/results";
import { variantHash, type Variant } from "../../../core/lab/variant";
import { verdictOf } from "../../../core/score/summary";
import { useExperiments, useIsBusy, useLabView, useSelectedView, useSession } from "../../parts/session";
import { useStandings } from "../../parts/standings";
import { useEngineStatuses, useOrigin } from "../../parts/targets";
import type { StoredTuning } from "../../platform/database-schema";
import { modelsAmong } from "../../state/engines";
import { Empty, NumberField, TableHead } from "../../ui/controls";
import { CopyButton } from "../../ui/CopyButton";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Cost } from "./Cost";

function Options({ variant }: { variant: Variant }) {
  const t = useWords();
  const session = useSession();
  const { rounds, seed, proposer } = useExperiments();
  const { cases } = useLabView().cases;
  const repeats = usePreferences((state) => state.repeats);
  const models = modelsAmong(useEngineStatuses("all"));
  const standing = useStandings().find(({ view }) => view.spec.name === variant.name);
  const failures = standing && !standing.isStale ? failuresAmong(cases, standing.results) : [];
  const split = attempt(() => splitCases(cases, seed)).value;
  const disabled = useIsBusy();
  return (
    <header>
      <label className="row">
        {t.experiments.proposer}
        <select
          disabled={disabled}
          value={models.findIndex(({ engine, model }) => engine === proposer?.engine && model === proposer.model)}
          onChange={({ target }) => session.experiments.setState({ proposer: models[Number(target.value)] ?? null })}
        >
          <option value={-1}>{t.experiments.sameModel}</option>
          {models.map(({ engine, model, isCloud }, index) => (
            <option key={index} value={index}>{`${t.engine.modelName(model, isCloud)} · ${engine}`}</option>
          ))}
        </select>
      </label>
      <label className="row">
        {t.experiments.rounds}
        <NumberField
          className="count"
          min={1}
          max={100}
          disabled={disabled}
          value={rounds}
          onChange={(value) => session.experiments.setState({ rounds: value ?? 1 })}
        />
      </label>
      <label className="row" title={t.experiments.seedHint}>
        {t.settings.names.seed}
        <NumberField
          className="count"
          min={0}
          disabled={disabled}
          value={seed}
          onChange={(value) => session.experiments.setState({ seed: value ?? 0 })}
        />
      </label>
      {split && !disabled && <Cost variant={variant.name} runs={runsToTune(split, rounds, repeats)} isMost />}
      <span className="grow" />
      {failures.length > 0 ? (
        <CopyButton label={t.experiments.copy} text={() => assistantBrief(variant, failures)} />
      ) : (
        <button className="link" disabled title={t.experiments.copyHint}>
          {t.experiments.copy}
        </button>
      )}
    </header>
  );
}

function StepRow({
  step: { outcome, edit, reply, score, fixed, broke },
  number,
}: {
  step: TuningStep;
  number: number;
}) {
  const t = useWords();
  return (
    <tr>
      <td className="muted tight">{`${number}${edit ? ` · ${t.experiments.place(edit.tool, edit.line)}` : ""}`}</td>
      <td>
        <pre className="edit">
          {edit?.removed && <div className="line-broken">{`− ${edit.removed}`}</div>}
          {edit?.added && <div className="line-added">{`+ ${edit.added}`}</div>}
          {!edit && (reply || t.timeline.emptyResult)}
        </pre>
      </td>
      <td className="muted">{edit?.blame}</td>
      <td className="tight">
        {score !== null && `${t.percent(score)} · ${t.bench.fixesAndBreaks(fixed.length, broke.length)}`}
      </td>
      <td className="tight">
        <span className={outcome === "kept" ? "badge pass" : "badge"}>{t.experiments.outcomes[outcome]}</span>
      </td>
    </tr>
  );
}

function Outcome({ tuning, variant, isRunning }: { tuning: StoredTuning; variant: Variant; isRunning: boolean }) {
  const t = useWords();
  const session = useSession();
  const { original, tuned, seen, heldOut } = tuning;
  const { versus } = heldOut;
  const percent = (score: number | null) => (score === null ? "…" : t.percent(score));
  const isChanged = changedSources(original, tuned).length > 0;
  const now = useOrigin(useSelectedView());
  const isCurrent = now.variantHash === tuning.variantHash;
  return (
    <div className="form stack">
      <output className="stack">
        <span className="muted">
          {t.experiments.seenScore(seen.cases.length, percent(seen.before), percent(seen.after))}
        </span>
        <span>{t.experiments.heldOutScore(heldOut.cases.length, percent(heldOut.before), percent(heldOut.after))}</span>
        {!isRunning && (
          <strong>
            {!versus
              ? t.experiments.unfinished
              : !isChanged
                ? t.experiments.nothingKept
                : `${t.experiments.heldOutVerdicts[verdictOf(versus)]} (${t.bench.fixesAndBreaks(versus.fixed.length, versus.broke.length)}, ${t.probability(versus.p ?? 1)})`}
          </strong>
        )}
      </output>
      <div className="row wrap">
        {isChanged && !isRunning && (
          <button
            className="button"
            disabled={!isCurrent}
            onClick={() => session.experiments.keepVariant(variant, tuned, t.experiments.suffixes.tuned)}
          >
            {t.experiments.accept}
          </button>
        )}
        {!sameOrigin(tuning, now) && <span className="badge">{t.run.stale[isCurrent ? "otherModel" : "edited"]}</span>}
        <span className="muted origin">{`${t.run.origin(tuning.model, tuning.engine)} · ${t.experiments.proposer}${t.colon}${tuning.proposer}`}</span>
      </div>
    </div>
  );
}

export function Tuner({ variant }: { variant: Variant }) {
  const t = useWords();
  const isBusy = useIsBusy();
  const [latest, ...earlier] = useExperiments((state) => state.tunings)
    .filter((tuning) => tuning.original.name === variant.name || tuning.variantHash === variantHash(variant))
    .toReversed();
  const body = (tuning: StoredTuning) => (
    <>
      {tuning.steps.length > 0 && (
        <table className="findings-table">
          <TableHead titles={t.experiments.stepColumns} />
          <tbody>
            {tuning.steps.map((step, index) => (
              <StepRow key={index} step={step} number={index + 1} />
            ))}
          </tbody>
        </table>
      )}
      <Outcome tuning={tuning} variant={variant} isRunning={isBusy && tuning === latest} />
    </>
  );
  return (
    <section className="card" aria-label={t.experiments.kinds.tuner}>
      <Options variant={variant} />
      {latest ? (
        <article className="scroll" tabIndex={0}>
          {body(latest)}
          {earlier.map((tuning, index) => (
            <details key={tuning.time} className="form">
              <summary>{t.experiments.earlierTuning(earlier.length - index)}</summary>
              {body(tuning)}
            </details>
          ))}
        </article>
      ) : (
        <Empty title={t.experiments.tunerTitle}>{t.experiments.tunerHint}</Empty>
      )}
    </section>
  );
}
