import "./experiments.css";
import { labelsOf } from "../../../core/cases/labels";
import type { UnitEffect } from "../../../core/improve/ablation";
import { shownOutcome, type Result } from "../../../core/score/score";
import { OutcomeBadge } from "../../../display/badges";
import { effectVerdict } from "../../../messages/effects";
import { reasonOf } from "../../../messages/reasons";
import { useAblationOf } from "../../parts/effects";
import { useLabView, useScreen, useSession } from "../../parts/session";
import { TableHead } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

function Outcome({ results, id }: { results: readonly Result[]; id: string }) {
  const t = useWords();
  const own = results.filter((result) => result.case === id);
  const shown = own.find(({ outcome }) => outcome !== "pass") ?? own[0];
  return (
    <td>
      {shown && <OutcomeBadge outcome={shownOutcome(shown)} />} {shown && reasonOf(shown, t)}
      {own.length > 1 && ` (${own.filter(({ outcome }) => outcome === "pass").length}/${own.length})`}
    </td>
  );
}

function UnitCases({ effect, whole }: { effect: UnitEffect; whole: readonly Result[] }) {
  const t = useWords();
  const { text, broke, fixed, pAdjusted, results } = effect;
  const labels = labelsOf(useLabView().cases.cases);
  const changed = [...broke, ...fixed];
  return (
    <section className="stack">
      <pre className="well">{text}</pre>
      <p>
        <strong>{effectVerdict(effect, t)}</strong> · {t.experiments.withoutIt(broke.length, fixed.length)}
        {pAdjusted !== null && ` · ${t.probability(pAdjusted)}`}
      </p>
      {changed.length > 0 && (
        <table className="findings-table">
          <TableHead titles={[t.bench.case, t.experiments.withLine, t.experiments.withoutLine]} />
          <tbody>
            {changed.map((id) => (
              <tr key={id}>
                <td>{labels.get(id)}</td>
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
  const t = useWords();
  const session = useSession();
  const opened = useScreen((state) => state.effect);
  const { whole, effects } = useAblationOf(opened?.variant);
  if (!opened || !whole) return null;
  return (
    <Dialog
      wide
      title={t.experiments.place(opened.tool, opened.line)}
      onClose={() => session.screen.setState({ effect: null })}
    >
      {effects
        .filter(({ tool, line }) => tool === opened.tool && line === opened.line)
        .map((effect) => (
          <UnitCases key={effect.start} effect={effect} whole={whole.results} />
        ))}
    </Dialog>
  );
}
