import "./experiments.css";
import type { Result } from "../../core/bench/bench";
import { reasonOf } from "../bench/reasons";
import { OutcomeBadge } from "../ui/badges";
import { Dialog } from "../ui/Dialog";
import { useAllWords } from "../words";
import { readAblation, type UnitEffect } from "./effects";
import { useExperiments } from "./store";

function Outcome({ results, id }: { results: readonly Result[]; id: string }) {
  const t = useAllWords();
  const own = results.filter((result) => result.case === id);
  const shown = own.find(({ outcome }) => outcome !== "pass") ?? own[0];
  return (
    <td>
      {shown && <OutcomeBadge outcome={shown.outcome} />} {shown && reasonOf(shown, t)}
      {own.length > 1 && ` (${own.filter(({ outcome }) => outcome === "pass").length}/${own.length})`}
    </td>
  );
}

function UnitCases({ effect, whole }: { effect: UnitEffect; whole: readonly Result[] }) {
  const t = useAllWords();
  const { text, verdict, broke, fixed, pAdjusted, results } = effect;
  const changed = [...broke, ...fixed];
  return (
    <section className="stack">
      <pre className="well">{text}</pre>
      <p>
        <strong>{t.experiments.verdicts[verdict]}</strong> · {t.experiments.withoutIt(broke.length, fixed.length)}
        {pAdjusted !== null && ` · ${t.probability(pAdjusted)}`}
      </p>
      {changed.length > 0 && (
        <table className="findings-table">
          <thead>
            <tr>
              <th>{t.bench.case}</th>
              <th>{t.experiments.withLine}</th>
              <th>{t.experiments.withoutLine}</th>
            </tr>
          </thead>
          <tbody>
            {changed.map((id) => (
              <tr key={id}>
                <td>{whole.find((result) => result.case === id)?.input}</td>
                <Outcome results={whole} id={id} />
                <Outcome results={results} id={id} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

export function EffectDialog() {
  const t = useAllWords();
  const opened = useExperiments((state) => state.opened);
  const ablation = useExperiments((state) => opened && state.ablation);
  if (!opened || !ablation) return null;
  const { whole, effects } = readAblation(ablation);
  return (
    <Dialog
      wide
      title={t.experiments.place(opened.tool, opened.line)}
      onClose={() => useExperiments.setState({ opened: null })}
    >
      {effects
        .filter(({ tool, line }) => tool === opened.tool && line === opened.line)
        .map((effect) => (
          <UnitCases key={effect.start} effect={effect} whole={whole} />
        ))}
    </Dialog>
  );
}
