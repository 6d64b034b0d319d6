import { attempt } from "../../../core/base/problem";
import { failuresAmong, runsToTune } from "../../../core/improve/tuner";
import { assistantBrief } from "../../../core/improve/tuner-text";
import type { TuningStep } from "../../../core/improve/tuning";
import type { Variant } from "../../../core/lab/variant";
import { useStandings } from "../../parts/bench";
import { useExperiments, useIsBusy, useLabView, useSession } from "../../parts/session";
import { useEngines } from "../../parts/targets";
import type { StoredTuning } from "../../platform/database-schema";
import { modelsAmong } from "../../state/engines";
import { Empty, NumberField, TableHead } from "../../ui/controls";
import { CopyButton } from "../../ui/CopyButton";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { Cost } from "./Cost";
import { SeedField, Tunings } from "./Tunings";

function Options({ variant }: { variant: Variant }) {
  const t = useWords();
  const session = useSession();
  const { rounds, seed, proposer } = useExperiments();
  const { cases } = useLabView().cases;
  const repeats = usePreferences((state) => state.repeats);
  const models = modelsAmong(useEngines("all").all);
  const standing = useStandings().find(({ view }) => view.spec.name === variant.name);
  const failures = standing && !standing.isStale ? failuresAmong(cases, standing.results) : [];
  const runs = attempt(() => runsToTune(cases, { seed, rounds, repeats })).value;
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
      <SeedField />
      {runs !== undefined && !disabled && <Cost variant={variant.name} runs={runs} isMost />}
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

function Steps({ tuning: { steps } }: { tuning: StoredTuning }) {
  const t = useWords();
  return (
    steps.length > 0 && (
      <table className="findings-table">
        <TableHead titles={t.experiments.stepColumns} />
        <tbody>
          {steps.map((step, index) => (
            <StepRow key={index} step={step} number={index + 1} />
          ))}
        </tbody>
      </table>
    )
  );
}

export function Tuner({ variant }: { variant: Variant }) {
  const t = useWords();
  return (
    <section className="card" aria-label={t.experiments.kinds.tuner}>
      <Options variant={variant} />
      <Tunings variant={variant} byExamples={false} Course={Steps}>
        <Empty title={t.experiments.tunerTitle}>{t.experiments.tunerHint}</Empty>
      </Tunings>
    </section>
  );
}
