import { useState } from "react";
import { checkName } from "../../../core/checks/expect";
import type { Standing } from "../../../core/report/standings";
import { confusionOf, INVALID, UNSURE, type ConfusionColumn, type ConfusionLabel } from "../../../core/score/confusion";
import { VariantName } from "../../../display/badges";
import { scoreText } from "../../../messages/verdict";
import { useLabView, useSession } from "../../parts/session";
import { Choice, TableHead } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { Plot } from "../../views/Plot";

function Figures({ standings }: { standings: readonly Standing[] }) {
  const t = useWords();
  const time = (ms: number | null) => (ms === null ? "–" : t.duration(ms));
  return (
    <table className="figures" aria-label={t.analysis.title}>
      <TableHead titles={[t.variants.variant, ...t.analysis.columns]} />
      <tbody>
        {standings.map(({ view, summary }) => (
          <tr key={view.index}>
            <th scope="row">
              <VariantName index={view.index} name={view.spec.name} />
            </th>
            <td>{scoreText(summary, t)}</td>
            <td>{t.number(summary.tokensPerRun)}</td>
            <td>{summary.scorePerThousandTokens === null ? "?" : t.decimal(summary.scorePerThousandTokens)}</td>
            <td>{time(summary.medianMs)}</td>
            <td>{time(summary.p95Ms)}</td>
            <td>{summary.repairsTried === 0 ? "–" : `${summary.counts.repaired}/${summary.repairsTried}`}</td>
            <td>{summary.flaky.length}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Matrix({ standings, keys, onClose }: { standings: readonly Standing[]; keys: string[]; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const [key, setKey] = useState(keys[0] ?? "");
  const [name, setName] = useState(standings[0]?.view.spec.name ?? "");
  const confusion = confusionOf(standings.find(({ view }) => view.spec.name === name)?.results ?? [], key);
  const hasUnsure = confusion.answers.some((row) => confusion.casesAt(row, UNSURE).length > 0);
  const columns: ConfusionColumn[] = [...confusion.answers, ...(hasUnsure ? ([UNSURE] as const) : []), INVALID];
  const nameOf = (answer: ConfusionColumn) =>
    typeof answer === "symbol"
      ? t.outcomes[answer === INVALID ? "invalid" : "unsure"]
      : (answer ?? (key === "tool" ? t.checks.noCall : t.checks.nothing));

  function cell(row: ConfusionLabel, column: ConfusionColumn) {
    const cases = confusion.casesAt(row, column);
    const label = `${name} · ${t.checks.mismatch(key, nameOf(row), nameOf(column))}`;
    function narrow(): void {
      session.screen.setState({ filter: "all", narrowed: { label, cases } });
      onClose();
    }
    return (
      cases.length > 0 && (
        <button
          className={row === column ? "badge pass" : column === UNSURE ? "badge" : "badge wrong"}
          title={label}
          aria-label={`${label}${t.colon}${cases.length}`}
          onClick={narrow}
        >
          {cases.length}
        </button>
      )
    );
  }
  return (
    <div className="stack">
      <div className="row wrap">
        <Choice
          label={t.checks.title}
          value={key}
          options={keys.map((each) => [each, t.checks.name(each)])}
          onChange={setKey}
        />
        <select aria-label={t.variants.variant} value={name} onChange={({ target }) => setName(target.value)}>
          {standings.map(({ view }) => (
            <option key={view.index}>{view.spec.name}</option>
          ))}
        </select>
      </div>
      <table className="figures matrix" aria-label={t.analysis.matrix}>
        <TableHead titles={[t.analysis.axes, ...columns.map(nameOf)]} />
        <tbody>
          {confusion.answers.slice(0, confusion.rows).map((row) => (
            <tr key={String(row)}>
              <th scope="row">{nameOf(row)}</th>
              {columns.map((column, index) => (
                <td key={index}>{cell(row, column)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted">{t.analysis.matrixHint}</p>
    </div>
  );
}

export function Analysis({ standings: all, onClose }: { standings: readonly Standing[]; onClose: () => void }) {
  const t = useWords();
  const { properties, cases } = useLabView().cases;
  const standings = all.filter(({ results }) => results.length > 0);
  const hasLabels = ["label", "choice", "yes-no"].includes(cases[0]?.answers?.kind ?? "");
  const isRead = (key: string) =>
    standings.some(({ results }) =>
      results.some(({ checks }) => checks.some((each) => each.key === key && "read" in each)),
    );
  const isChoice = (key: string) =>
    key === "tool" ||
    (hasLabels && isRead(key)) ||
    (key.startsWith("fields.") &&
      (properties.get(checkName(key))?.enum !== undefined || properties.get(checkName(key))?.type === "boolean"));
  const keys = [...new Set(standings.flatMap(({ summary }) => Object.keys(summary.checks)))].filter(isChoice);
  const points = standings.flatMap(({ view, summary: { score, interval, tokensPerRun: x } }) =>
    score === null || !interval || x === null
      ? []
      : [
          {
            x,
            score,
            interval,
            variant: view.index,
            title: `${view.spec.name} · ${t.percent(score)} · ${t.bench.tokensPerRun(t.number(x))}`,
          },
        ],
  );
  const step = Math.ceil(Math.max(1, ...points.map(({ x }) => x)) / 200) * 50;
  return (
    <Dialog wide title={t.analysis.title} onClose={onClose}>
      <Figures standings={standings} />
      <div className="raw">
        {points.length > 0 && (
          <Plot
            label={t.analysis.plot}
            axis={t.analysis.plotAxis}
            ticks={[0, 1, 2, 3, 4].map((tick) => tick * step)}
            points={points}
          />
        )}
        {keys.length > 0 && <Matrix standings={standings} keys={keys} onClose={onClose} />}
      </div>
    </Dialog>
  );
}
