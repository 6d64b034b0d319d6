import { countFindings } from "../../core/bench/report";
import { OUTCOMES } from "../../core/bench/score";
import { verdictOf } from "../../core/bench/summary";
import { checkName, totalTokens } from "../run/Verdict";
import { letterOf, VariantName } from "../ui/badges";
import { useWords } from "../words";
import type { Standing } from "./standings";

function Bar({ standing: { summary } }: { standing: Standing }) {
  const t = useWords();
  const { counts, interval } = summary;
  const [low = 0, high = 0] = interval ?? [];
  return (
    <div className="score-bar">
      <div className="segments" aria-hidden>
        {OUTCOMES.filter((outcome) => outcome !== "error" && counts[outcome] > 0).map((outcome) => (
          <span key={outcome} className={outcome} style={{ flexGrow: counts[outcome] }} />
        ))}
      </div>
      {interval && (
        <div
          className="interval"
          title={t.bench.interval(t.percent(low), t.percent(high))}
          style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }}
        >
          <span className="unseen">{t.bench.interval(t.percent(low), t.percent(high))}</span>
        </div>
      )}
    </div>
  );
}

function Facts({ standing: { summary, results } }: { standing: Standing }) {
  const t = useWords();
  const { counts, checks, tokens, ms } = summary;
  const total = totalTokens(tokens);
  const outcomes = (["wrong", "invalid", "error", "repaired"] as const).filter(
    (name) => counts[name] > 0 || name === "wrong" || name === "invalid",
  );
  const facts = [
    ...outcomes.map((name) => t.bench.counts[name](counts[name])),
    ...Object.entries(checks).map(([key, { pass, total: all }]) => `${checkName(key)} ${pass}/${all}`),
    ...(total === null ? [] : [t.bench.tokensPerRun(t.number(total / Math.max(1, results.length - counts.error)))]),
    t.duration(ms),
  ];
  const findings = Object.entries(countFindings(results)).map(([code, count]) => `${code} ${count}`);
  return (
    <p className="muted facts">
      {[...facts, ...findings].map((fact, index) => (
        <span key={index} className={index >= facts.length ? "finding-count" : undefined}>
          {fact}
        </span>
      ))}
    </p>
  );
}

function Versus({ standing: { versusBaseline } }: { standing: Standing }) {
  const t = useWords();
  if (!versusBaseline) return <p className="muted">{t.bench.baseline}</p>;
  const { fixed, broke, pAdjusted } = versusBaseline;
  if (pAdjusted === null) return null;
  return (
    <p title={t.bench.testHint(t.probability(pAdjusted))}>
      <strong>{t.bench.verdicts[verdictOf(versusBaseline)](letterOf(0))}</strong>{" "}
      {t.bench.fixesAndBreaks(fixed.length, broke.length)}
    </p>
  );
}

export function ScoreCard({ standing }: { standing: Standing }) {
  const t = useWords();
  const {
    view,
    summary,
    results,
    isStale,
    scored: [cell],
  } = standing;
  const { score, counts } = summary;
  return (
    <section
      className={isStale ? "card score-card stale" : "card score-card"}
      aria-label={t.bench.scoreOf(view.spec.name)}
    >
      <div className="row">
        <h2 className="row" title={cell && t.run.origin(cell.model, cell.engine)}>
          <VariantName index={view.index} name={view.spec.name} />
        </h2>
        {isStale && (
          <span className="badge" title={t.bench.staleHint}>
            {t.bench.stale}
          </span>
        )}
        <span className="grow" />
        {score !== null && (
          <span className="muted">
            {counts.pass}/{results.length - counts.error}
          </span>
        )}
        <strong className="score">{score === null ? "–" : t.percent(score)}</strong>
      </div>
      <Bar standing={standing} />
      {results.length === 0 ? <p className="muted">{t.run.notRun}</p> : <Facts standing={standing} />}
      {score !== null && <Versus standing={standing} />}
    </section>
  );
}
