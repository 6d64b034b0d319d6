import type { PassKind, Result } from "../core/score/score";
import { passKindOfAll, shownCounts, type Summary } from "../core/score/summary";
import { SIGNS } from "./badges";
import { useWords } from "./words";

const SEGMENTS = ["pass", "unsure", "wrong", "invalid"] as const;

const shownAs = (outcome: (typeof SEGMENTS)[number], kind: PassKind = "pass") => (outcome === "pass" ? kind : outcome);

export function Bar({ summary, results }: { summary: Summary; results: readonly Result[] }) {
  const t = useWords();
  const { interval, score, scoreAtMost } = summary;
  const counts = shownCounts(summary.counts);
  // By the score and not by the runs, since copies of a case count once.
  const [pass, atMost] = [score ?? 0, scoreAtMost ?? 0];
  const failure = (1 - atMost) / (counts.wrong + counts.invalid);
  const shares = { pass, unsure: atMost - pass, wrong: failure * counts.wrong, invalid: failure * counts.invalid };
  const [low = 0, high = 0] = interval ?? [];
  return (
    <div className="score-bar">
      <div className="segments" aria-hidden>
        {SEGMENTS.filter((outcome) => counts[outcome] > 0).map((outcome) => (
          <span
            key={outcome}
            className={shownAs(outcome, passKindOfAll([{ results }]))}
            style={{ flexGrow: shares[outcome] }}
          />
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

export function Legend({ hasUnsure, kind }: { hasUnsure: boolean; kind?: PassKind }) {
  const t = useWords();
  return (
    <p className="row wrap muted legend" aria-hidden>
      {SEGMENTS.filter((outcome) => hasUnsure || outcome !== "unsure")
        .map((outcome) => shownAs(outcome, kind))
        .map((outcome) => (
          <span key={outcome} className="row">
            <span className="segments">
              <span className={`grow ${outcome}`} />
            </span>
            {SIGNS[outcome]} {t.outcomes[outcome]}
          </span>
        ))}
      <span className="row">
        <span className="interval" /> {t.review.interval}
      </span>
    </p>
  );
}
