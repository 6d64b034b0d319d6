import { ArrowRightLeft } from "lucide-react";
import { moved, unitsOf, without, type Unit } from "../../core/experiments/units";
import type { Variant } from "../../core/lab/variant";
import { useLabView } from "../lab/view";
import { usePreferences } from "../preferences";
import { Empty, NumberField } from "../ui/controls";
import { MenuItem, Popover } from "../ui/Popover";
import { useAllWords } from "../words";
import { Cost } from "./Cost";
import { changeText, readAblation, tokensText, useAblationOf, type UnitEffect } from "./effects";
import { keepAndBench, keepVariant, unitKey } from "./running";
import { useExperiments } from "./store";

function MoveMenu({ variant, unit }: { variant: Variant; unit: Unit }) {
  const t = useAllWords();
  const places = unit.tool === null ? variant.tools.map(({ name }) => name) : [null];
  if (places.length === 0) return null;
  return (
    <Popover className="icon-button" label={t.experiments.move} face={<ArrowRightLeft size={14} aria-hidden />}>
      {places.map((to) => (
        <MenuItem key={to} onClick={() => keepVariant(variant, moved(variant, unit, to), t.experiments.suffixes.moved)}>
          {t.experiments.moveTo(to)}
        </MenuItem>
      ))}
    </Popover>
  );
}

function UnitRow({ variant, unit, effect }: { variant: Variant; unit: Unit; effect: UnitEffect | undefined }) {
  const t = useAllWords();
  const skipped = useExperiments((state) => state.skipped);
  const isRunning = useExperiments((state) => state.progress !== null);
  const key = unitKey(unit);
  const toggle = (isIn: boolean) =>
    useExperiments.setState({ skipped: isIn ? skipped.filter((other) => other !== key) : [...skipped, key] });
  return (
    <tr>
      <td className="muted tight">{t.experiments.place(unit.tool, unit.line)}</td>
      <th scope="row" aria-label={unit.text}>
        <label className="row">
          <input
            type="checkbox"
            aria-label={unit.text}
            disabled={isRunning}
            checked={!skipped.includes(key)}
            onChange={({ target }) => toggle(target.checked)}
          />
          <code>{unit.text}</code>
        </label>
      </th>
      <td className="tight figure">{effect && tokensText([effect], t)}</td>
      <td className="tight figure">{effect && changeText(effect, t)}</td>
      <td className="tight">
        {effect && effect.difference !== null && (
          <button className="row" onClick={() => useExperiments.setState({ opened: unit })}>
            <span className={`badge effect-${effect.verdict}`}>{t.experiments.verdicts[effect.verdict]}</span>
            {effect.verdict !== "unseen" && (
              <span className="link quiet">{t.experiments.withoutIt(effect.broke.length, effect.fixed.length)}</span>
            )}
          </button>
        )}
      </td>
      <td className="tight">
        <MoveMenu variant={variant} unit={unit} />
      </td>
    </tr>
  );
}

export function Ablation({ variant }: { variant: Variant }) {
  const t = useAllWords();
  const { skipped, caseCount, progress } = useExperiments();
  const all = useLabView().cases.cases.length;
  const repeats = usePreferences((state) => state.repeats);
  const ablation = useAblationOf(variant.name);
  const { effects = [], score = null } = ablation ? readAblation(ablation) : {};
  const units = unitsOf(variant);
  if (units.length === 0) return <Empty title={t.problem({ code: "nothing-to-ablate", variant: variant.name })} />;
  const effectOf = (unit: Unit) => effects.find((effect) => unitKey(effect) === unitKey(unit));
  const chosen = units.filter((unit) => !skipped.includes(unitKey(unit)));
  const cases = Math.min(caseCount ?? all, all);
  const runs = (chosen.length + 1) * cases * repeats;
  const made =
    ablation?.keys.length === cases * repeats
      ? [ablation.keys, ...chosen.map((unit) => effectOf(unit)?.keys ?? [])].flat()
      : [];
  const left = runs - made.filter((key) => ablation?.results.has(key) && !ablation.results.get(key)?.error).length;
  const idle = effects.filter(({ verdict }) => verdict === "unseen");
  return (
    <section className="card" aria-label={t.experiments.kinds.ablation}>
      <header>
        <label className="row">
          {t.views.cases}
          <NumberField
            className="count"
            min={1}
            max={all}
            disabled={progress !== null}
            value={cases}
            onChange={(count) => useExperiments.setState({ caseCount: count })}
          />
        </label>
        {!progress && left > 0 && <Cost variant={variant.name} runs={left} />}
        <span className="grow" />
        {ablation && score !== null && (
          <span>
            <strong>{t.experiments.wholeScore(t.percent(score))}</strong>{" "}
            <span className="muted">{t.run.origin(ablation.model, ablation.engine)}</span>
          </span>
        )}
        {idle.length > 0 && !progress && (
          <button
            className="button small"
            title={t.experiments.trimHint}
            onClick={() => void keepAndBench(variant, without(variant, idle), t.experiments.suffixes.trimmed)}
          >
            {t.experiments.trim(idle.length, tokensText(idle, t))}
          </button>
        )}
      </header>
      <div className="scroll">
        <table className="findings-table">
          <thead>
            <tr>
              {t.experiments.columns.map((title, index) => (
                <th key={title}>{index === 5 ? <span className="unseen">{title}</span> : title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {units.map((unit) => (
              <UnitRow key={unitKey(unit)} variant={variant} unit={unit} effect={effectOf(unit)} />
            ))}
          </tbody>
        </table>
        <p className="form muted">{ablation ? t.experiments.caveat : t.experiments.ablationHint}</p>
      </div>
    </section>
  );
}
