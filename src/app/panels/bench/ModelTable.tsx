import type { Report } from "../../../core/report/report";
import { isCompared, type Versus } from "../../../core/report/rule";
import type { Standing } from "../../../core/report/standings";
import type { ComparedStanding } from "../../../core/report/stored-bench";
import { Bar } from "../../../display/ScoreBar";
import { letterOf, VariantName } from "../../../display/badges";
import { groundsText, scoreText, testText } from "../../../messages/verdict";
import { useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { FailedCallsBadge } from "./Scores";

function Against({ other, comparison }: { other: string; comparison: Versus | undefined }) {
  const t = useWords();
  if (!isCompared(comparison)) return null;
  const { verdict, toMark } = comparison;
  return (
    <span
      className={
        verdict === "unclear" || verdict === "identical" ? "badge" : `badge ${verdict === "better" ? "pass" : "wrong"}`
      }
      title={`${groundsText(comparison, t)}. ${testText(comparison, t)}`}
    >
      {toMark ? `${t.bench.verdicts.unclear(other)} ${t.review.leftOpen(toMark)}` : t.models.verdicts[verdict](other)}
    </span>
  );
}

function Figures({ standing }: { standing: Standing }) {
  const t = useWords();
  const { summary, isStale, casesNotRun, results } = standing;
  const { medianMs, tokensPerRun, counts } = summary;
  if (results.length === 0) return <span className="muted">{t.run.notRun}</span>;
  const facts = [
    medianMs !== null && t.duration(medianMs),
    tokensPerRun !== null && t.bench.tokensPerRun(t.number(tokensPerRun)),
    counts.unchecked > 0 && t.bench.counts.unchecked(counts.unchecked),
    counts.error > 0 && t.bench.counts.error(counts.error),
    casesNotRun > 0 && t.bench.counts.notRun(casesNotRun),
    isStale && t.bench.stale,
  ];
  return (
    <div className="row">
      <strong className="model-score">{scoreText(summary, t)}</strong>
      <Bar summary={standing.summary} results={standing.results} />
      <span className="muted">{facts.filter(Boolean).join(" · ")}</span>
      <FailedCallsBadge summary={summary} />
    </div>
  );
}

/** A row for each variant and a column for each model. `shown` is the model whose cases are in the grid. */
export function ModelTable({
  report,
  standings,
  shown,
}: {
  report: Report;
  standings: readonly ComparedStanding[];
  shown: string;
}) {
  const t = useWords();
  const session = useSession();
  const models = [...new Set(standings.map(({ view }) => view.axes!.model))];
  const rows = standings.filter(({ view }) => view.axes!.model === models[0]).map(({ view }) => view);
  const firstModel = report.variants[0]?.axes?.model ?? "";
  const reported = ({ view }: Standing) => report.variants.find(({ name }) => name === view.spec.name);
  return (
    <div className="card model-table">
      <table aria-label={t.models.table}>
        <thead>
          <tr>
            <th>{t.variants.variant}</th>
            {models.map((model) => (
              <th key={model}>
                <button
                  className="clip"
                  aria-pressed={model === shown}
                  title={t.models.showCases}
                  onClick={() => session.screen.setState({ shownModel: model })}
                >
                  {model}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ index, axes }) => (
            <tr key={index}>
              <th scope="row">
                <VariantName index={index} name={axes!.variant} />
              </th>
              {standings.map(
                (standing, at) =>
                  standing.view.index === index && (
                    <td key={at} className={standing.isStale ? "stale" : undefined}>
                      <Figures standing={standing} />
                      <div className="row wrap">
                        {standing.versus && (
                          <Against other={letterOf(standing.versus.index)} comparison={standing.versus} />
                        )}
                        <Against other={firstModel} comparison={reported(standing)?.versusFirstModel} />
                      </div>
                    </td>
                  ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
