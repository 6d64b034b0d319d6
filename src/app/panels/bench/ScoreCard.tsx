import { Play } from "lucide-react";
import type { Standing } from "../../../core/bench/standings";
import { checkName } from "../../../core/lab/checks";
import { OUTCOMES } from "../../../core/score/score";
import { verdictOf } from "../../../core/score/summary";
import { useIsBusy, useSession } from "../../parts/session";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { letterOf, VariantName } from "../../views/badges";

export function Bar({ standing: { summary } }: { standing: Standing }) {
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

function Facts({ standing: { summary, results, findings, view, casesNotRun } }: { standing: Standing }) {
  const t = useWords();
  const session = useSession();
  const { counts, checks, tokensPerRun, flaky, ms } = summary;
  const outcomes = (["wrong", "invalid", "error", "repaired"] as const).filter(
    (name) => counts[name] > 0 || name === "wrong" || name === "invalid",
  );
  const facts = [
    ...outcomes.map((name) => t.bench.counts[name](counts[name])),
    ...(casesNotRun > 0 ? [t.bench.counts.notRun(casesNotRun)] : []),
    ...(flaky.length > 0 ? [t.bench.counts.flaky(flaky.length)] : []),
    ...Object.entries(checks).map(([key, { pass, total }]) => `${checkName(key)} ${pass}/${total}`),
    ...(tokensPerRun === null ? [] : [t.bench.tokensPerRun(t.number(tokensPerRun))]),
    t.duration(ms),
  ];
  function narrow(code: string): void {
    const cases = results
      .filter((result) => result.findings.some((finding) => finding.code === code))
      .map((result) => result.case);
    session.screen.setState({ filter: "all", narrowed: { label: `${view.spec.name} · ${code}`, cases } });
  }
  return (
    <p className="muted facts">
      {facts.map((fact) => (
        <span key={fact}>{fact}</span>
      ))}
      {Object.entries(findings).map(([code, count]) => (
        <span key={code}>
          <button
            className="finding-count"
            title={t.bench.showThese}
            onClick={() => narrow(code)}
          >{`${code} ${count}`}</button>
        </span>
      ))}
    </p>
  );
}

function Versus({ standing: { versus, view } }: { standing: Standing }) {
  const t = useWords();
  if (!versus) return <p className="muted">{view.index === 0 ? t.bench.baseline : t.bench.isReference}</p>;
  const { fixed, broke, pAdjusted } = versus;
  if (pAdjusted === null) return null;
  return (
    <p title={t.bench.testHint(t.probability(pAdjusted))}>
      <strong>{t.bench.verdicts[verdictOf(versus)](letterOf(versus.index))}</strong>{" "}
      {t.bench.fixesAndBreaks(fixed.length, broke.length)}
    </p>
  );
}

export function ScoreCard({ standing }: { standing: Standing }) {
  const t = useWords();
  const session = useSession();
  const {
    view,
    summary,
    results,
    isStale,
    scored: [cell],
  } = standing;
  const { score, counts } = summary;
  const isBenching = useIsBusy();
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
      <div className="row">
        <Bar standing={standing} />
        <IconButton
          icon={Play}
          label={t.bench.runOnly(view.spec.name)}
          disabled={isBenching}
          onClick={() => void session.startBench(false, [view.spec.name])}
        />
      </div>
      {results.length === 0 ? <p className="muted">{t.run.notRun}</p> : <Facts standing={standing} />}
      {score !== null && <Versus standing={standing} />}
    </section>
  );
}
