import { ArrowRightLeft } from "lucide-react";
import { changesNeeded, outOfReach } from "../../../core/improve/ablation";
import { moved, unitsOf, without, type Unit } from "../../../core/improve/units";
import type { Variant } from "../../../core/lab/variant";
import { casesThatCount } from "../../../core/run/conversation";
import { Note } from "../../../display/ProblemNote";
import { changeText, effectVerdict, tokensText } from "../../../messages/effects";
import { useAblationOf, type CountedEffect } from "../../parts/effects";
import { useExperiments, useIsBusy, useLabView, useSession } from "../../parts/session";
import { unitKey } from "../../state/session/experiments";
import { Empty, NumberField, TableHead } from "../../ui/controls";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { Cost } from "../../parts/Cost";

function MoveMenu({ variant, unit }: { variant: Variant; unit: Unit }) {
  const t = useWords();
  const session = useSession();
  const places = unit.tool === null ? variant.tools.map(({ name }) => name) : [null];
  if (places.length === 0) return null;
  return (
    <Popover className="icon-button" label={t.experiments.move} face={<ArrowRightLeft size={14} aria-hidden />}>
      {places.map((to) => (
        <MenuItem
          key={to}
          onClick={() =>
            session.experiments.keepVariant(variant, moved(variant, unit, to), t.experiments.suffixes.moved)
          }
        >
          {t.experiments.moveTo(to)}
        </MenuItem>
      ))}
    </Popover>
  );
}

function UnitRow({ variant, unit, effect }: { variant: Variant; unit: Unit; effect: CountedEffect | undefined }) {
  const t = useWords();
  const session = useSession();
  const skipped = useExperiments((state) => state.skipped);
  const isRunning = useIsBusy();
  const key = unitKey(unit);
  const toggle = (isIn: boolean) =>
    session.experiments.setState({ skipped: isIn ? skipped.filter((other) => other !== key) : [...skipped, key] });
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
          <button
            className="row"
            onClick={() => session.screen.setState({ effect: { ...unit, variant: variant.name } })}
          >
            <span className={`badge effect-${effect.verdict}`}>{effectVerdict(effect, t)}</span>
            {effect.removed.length > 1 && <span className="muted">{t.experiments.inGroup(effect.removed.length)}</span>}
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

export function AblationView({ variant }: { variant: Variant }) {
  const t = useWords();
  const session = useSession();
  const { skipped, caseCount } = useExperiments();
  const isBusy = useIsBusy();
  const all = casesThatCount(variant, useLabView().cases.cases).length;
  const repeats = usePreferences((state) => state.repeats);
  const { whole, effects, isStale } = useAblationOf(variant.name);
  const [origin] = whole?.scored ?? [];
  const score = whole?.summary.score ?? null;
  const units = unitsOf(variant);
  if (units.length === 0) return <Empty title={t.problem({ code: "nothing-to-ablate", variant: variant.name })} />;
  const effectOf = (unit: Unit) => effects.find((effect) => unitKey(effect) === unitKey(unit));
  const chosen = units.filter((unit) => !skipped.includes(unitKey(unit)));
  const cases = Math.min(caseCount ?? all, all);
  const runs = (chosen.length + 1) * cases * repeats;
  const made = (isStale ? [] : [whole, ...chosen.map(effectOf)]).flatMap((each) => each?.results ?? []);
  const left = runs - made.filter(({ error }) => !error).length;
  const isBenched = whole?.casesNotRun === 0;
  const reach = chosen.length > 0 && outOfReach(chosen.length, cases, isBenched ? whole.summary : undefined);
  const idle = effects.filter(({ verdict }) => !isStale && verdict === "unseen");

  function trim(): void {
    const name = session.experiments.keepVariant(variant, without(variant, idle), t.experiments.suffixes.trimmed);
    if (name !== null) void session.startBench(false, [variant.name, name]);
  }

  return (
    <section className="card" aria-label={t.experiments.kinds.ablation}>
      <header>
        <label className="row">
          {t.views.cases}
          <NumberField
            className="count"
            min={1}
            max={all}
            disabled={isBusy}
            value={cases}
            onChange={(count) => session.experiments.setState({ caseCount: count })}
          />
        </label>
        {!isBusy && left > 0 && <Cost variant={variant.name} runs={left} />}
        <span className="grow" />
        {origin && effects.length > 0 && score !== null && (
          <span>
            <strong>{t.experiments.wholeScore(t.percent(score))}</strong>{" "}
            <span className="muted">{t.run.origin(origin.model, origin.engine)}</span>{" "}
            {isStale && <span className="badge">{t.bench.stale}</span>}
          </span>
        )}
        {idle.length > 0 && !isBusy && (
          <button className="button small" title={t.experiments.trimHint} onClick={trim}>
            {t.experiments.trim(idle.length, tokensText(idle, t))}
          </button>
        )}
      </header>
      <div className="scroll">
        {reach && (
          <Note tone="warn">
            {t.experiments.changesNeeded(changesNeeded(chosen.length), cases)} {t.experiments.outOfReach[reach]}
          </Note>
        )}
        <table className={isStale ? "findings-table stale" : "findings-table"}>
          <TableHead
            titles={t.experiments.columns.map((title, index) =>
              index === 5 ? (
                <span key={title} className="unseen">
                  {title}
                </span>
              ) : (
                title
              ),
            )}
          />
          <tbody>
            {units.map((unit) => (
              <UnitRow key={unitKey(unit)} variant={variant} unit={unit} effect={effectOf(unit)} />
            ))}
          </tbody>
        </table>
        <p className="form muted">
          {effects.length > 0 ? t.experiments.caveat : t.experiments.ablationHint}{" "}
          {!reach && chosen.length > 0 && t.experiments.changesNeeded(changesNeeded(chosen.length), cases)}
        </p>
      </div>
    </section>
  );
}
