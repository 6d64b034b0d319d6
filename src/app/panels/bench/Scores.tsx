import { Play } from "lucide-react";
import { shorten } from "../../../core/base/text";
import { isRecording } from "../../../core/recordings/recording";
import { failureGroups } from "../../../core/report/causes";
import type { Report } from "../../../core/report/report";
import { isCompared } from "../../../core/report/rule";
import type { Standing } from "../../../core/report/standings";
import type { ComparedStanding } from "../../../core/report/stored-bench";
import type { FindingCode } from "../../../core/run/findings/finding";
import { casesIn, isPass } from "../../../core/score/changes";
import { hasPartialCredit, passKindOfAll, shownCounts } from "../../../core/score/summary";
import { Bar, Legend } from "../../../display/ScoreBar";
import { letterOf, VariantName } from "../../../display/badges";
import { failedCallLines } from "../../../messages/remarks";
import { groundsText, scoreText, testText, verdictSentence } from "../../../messages/verdict";
import { useIsBusy, useSelectedView, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

export function FailedCallsBadge({ summary }: Pick<Standing, "summary">) {
  const t = useWords();
  const calls = summary.failedCalls.reduce((sum, { count }) => sum + count, 0);
  if (calls === 0) return null;
  return (
    <span className="badge" title={failedCallLines(summary, t).join("\n")}>
      {t.scoring.failedCalls(calls)}
    </span>
  );
}

function Facts({
  standing: { summary, results, findings, view, scored },
  isShown,
}: {
  standing: Standing;
  isShown: boolean;
}) {
  const t = useWords();
  const session = useSession();
  const { checks, tokensPerRun, flaky, waitedMs } = summary;
  const counts = shownCounts(summary.counts);
  const facts = [
    ...(["unsure", "wrong", "invalid", "repaired"] as const)
      .filter((name) => counts[name] > 0)
      .map((name) => t.bench.counts[name](counts[name])),
    ...(flaky.length > 0 ? [t.bench.counts.flaky(flaky.length)] : []),
    ...(summary.marked ? [t.scoring.marked(summary.marked)] : []),
    ...(hasPartialCredit(summary) ? [t.scoring.checkScore(t.percent(summary.checkScore))] : []),
    ...Object.entries(checks).map(([key, { pass, total }]) => `${t.checks.name(key)} ${pass}/${total}`),
    ...failedCallLines(summary, t).map((line) => shorten(line, 100)),
    ...(tokensPerRun === null ? [] : [t.bench.tokensPerRun(t.number(tokensPerRun))]),
    // A recording makes nobody wait.
    ...(isRecording(scored[0]?.engine ?? "") ? [] : [t.duration(waitedMs)]),
  ];
  const causes = failureGroups(results).map(({ cause }) => cause.kind === "finding" && cause.code);
  const survived = (Object.keys(findings) as FindingCode[]).filter((code) => !causes.includes(code));
  function narrow(code: FindingCode): void {
    const cases = results
      .filter((result) => result.findings.some((finding) => finding.code === code))
      .map((result) => result.case);
    session.screen.setState({
      filter: "all",
      narrowed: { label: `${view.spec.name} · ${t.review.findings[code]}`, cases },
    });
  }
  return (
    <p className={isShown ? "muted facts" : "unseen facts"}>
      {facts.map((fact) => (
        <span key={fact}>{fact}</span>
      ))}
      {isShown &&
        survived.map((code) => (
          <span key={code}>
            <button className="finding-count" title={t.bench.showThese} onClick={() => narrow(code)}>
              {`${t.review.findings[code]} ${findings[code]}`}
            </button>
          </span>
        ))}
    </p>
  );
}

function Versus({ standing: { versus, view } }: { standing: ComparedStanding }) {
  const t = useWords();
  if (!versus) return <span className="muted">{view.index === 0 ? t.bench.baseline : t.bench.isReference}</span>;
  if (!isCompared(versus)) return null;
  const { verdict, index } = versus;
  return (
    <span className={verdict === "unclear" ? "muted" : undefined} title={testText(versus, t)}>
      {t.bench.verdicts[verdict](letterOf(index))} {groundsText(versus, t)}
    </span>
  );
}

interface ScoreLineProps {
  standing: ComparedStanding;
  isJudgeChecked?: boolean;
  /** Cases that are not run are then no cause for alarm. */
  isStoppedEarly: boolean;
}

function ScoreLine({ standing, isJudgeChecked, isStoppedEarly }: ScoreLineProps) {
  const t = useWords();
  const session = useSession();
  const { view, summary, results, isStale, casesNotRun } = standing;
  const { name } = view.spec;
  const { score, counts } = summary;
  const isBenching = useIsBusy();
  const isSelected = useSelectedView()?.index === view.index;
  const isPartial = results.length > 0 && casesNotRun > 0;
  // As in the score, copies of a case count once.
  const counted = casesIn(results).flatMap(([runs]) => runs!);
  const warnings = [
    score !== null && counts.unchecked > 0 && t.bench.counts.unchecked(counts.unchecked),
    counts.error > 0 && t.bench.counts.error(counts.error),
    isPartial && !isStoppedEarly && !isBenching && t.bench.counts.notRun(casesNotRun),
    score !== null && isJudgeChecked === false && t.scoring.judgeNotChecked,
  ];
  return (
    <section className={isStale ? "score-line stale" : "score-line"} aria-label={t.bench.scoreOf(name)}>
      <button
        className="row"
        aria-label={t.review.select(name)}
        aria-pressed={isSelected}
        onClick={() => session.screen.setState({ selected: name, narrowed: null })}
      >
        <VariantName index={view.index} name={name} />
      </button>
      <Bar summary={summary} results={results} />
      <span className="muted">{score !== null && `${counted.filter(isPass).length}/${counted.length}`}</span>
      <strong className="score" title={counts.unsure > 0 ? t.review.rangeHint : undefined}>
        {scoreText(summary, t)}
      </strong>
      <span className="row wrap versus">
        {isStale && (
          <span className="badge" title={t.bench.staleHint}>
            {t.bench.stale}
          </span>
        )}
        {isPartial && (isStoppedEarly || isBenching) && (
          <span className="badge" title={t.bench.counts.notRun(casesNotRun)}>
            {t.review.partial}
          </span>
        )}
        {warnings.map(
          (text, index) =>
            text && (
              <span key={index} className="badge wrong">
                {text}
              </span>
            ),
        )}
        <FailedCallsBadge summary={summary} />
        {results.length === 0 && <span className="muted">{t.run.notRun}</span>}
        {score === null && counts.unchecked > 0 && <span className="badge">{t.outcomes.unchecked}</span>}
        {(score !== null || standing.versus?.preferred) && <Versus standing={standing} />}
      </span>
      <IconButton
        icon={Play}
        label={t.bench.runOnly(name)}
        aria-disabled={isBenching}
        onClick={() => void (isBenching || session.startBench(false, [name]))}
      />
      {results.length > 0 && <Facts standing={standing} isShown={isSelected} />}
    </section>
  );
}

export function Scores({ report, standings }: { report: Report; standings: readonly ComparedStanding[] }) {
  const t = useWords();
  const session = useSession();
  const isBenching = useIsBusy();
  const names = standings.map(({ view }) => view.spec.name);
  const shown = report.variants.filter(({ name }) => names.includes(name));
  const [lead, rest] = verdictSentence(shown, t, isBenching);
  const isStoppedEarly = shown.some(({ versusBaseline, stale }) => versusBaseline?.stoppedEarly && !stale);
  const open = standings.some(({ versus }) => versus?.toMark);
  const isToRead = shown.some(({ counts }) => counts.unchecked > 0) || (passKindOfAll(standings) ?? "pass") !== "pass";
  return (
    <section className="card scores" aria-label={t.review.label}>
      <p className="sentence">
        <strong>{lead}</strong> {rest}{" "}
        {!isBenching && open && (
          <button className="button small" onClick={() => session.reading.show({ topic: "unsure" })}>
            {t.review.showUnsure}
          </button>
        )}
        {isToRead && (
          <button className="button small" onClick={() => prefer({ tab: "replies" })}>
            {t.replies.read}
          </button>
        )}
      </p>
      <div className="score-lines">
        {standings.map((standing) => (
          <ScoreLine
            key={standing.view.spec.name}
            standing={standing}
            isJudgeChecked={report.judge?.checked}
            isStoppedEarly={isStoppedEarly}
          />
        ))}
        {standings.some(({ summary }) => summary.score !== null) && (
          <Legend hasUnsure={shown.some(({ counts }) => counts.unsure > 0)} kind={passKindOfAll(standings)} />
        )}
      </div>
      {isStoppedEarly && !isBenching && (
        <p className="row wrap stopped-early">
          <span className="muted">{t.review.says.stopped}</span>
          <button className="button small" onClick={() => void session.startBench(false, names)}>
            {t.review.finish}
          </button>
        </p>
      )}
    </section>
  );
}
