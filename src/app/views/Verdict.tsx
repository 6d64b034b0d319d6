import { shorten } from "../../core/base/text";
import { checkName, checkValue, isOfFirstCall } from "../../core/lab/checks";
import { eventsOf } from "../../core/run/events";
import type { Score } from "../../core/score/score";
import { useWords } from "../ui/page-hooks";
import { OutcomeBadge } from "./badges";
import { FindingNote } from "./FindingNote";
import type { TimelineProps } from "./ModelTurn";

/** With nothing to check it against, a reply is only known to be well formed. */
export function ScoreBadge({ score: { outcome, checks, repaired }, isStale }: { score: Score; isStale?: boolean }) {
  const t = useWords();
  const text = outcome === "pass" && checks.length === 0 ? t.outcomes.valid : t.outcomes[outcome];
  return (
    <OutcomeBadge outcome={outcome} isStale={isStale} text={repaired ? `${text} · ${t.outcomes.repaired}` : text} />
  );
}

export function Checks({
  score: { checks, outcome, findings },
  variant,
  events,
}: { score: Score } & Pick<TimelineProps, "variant" | "events">) {
  const t = useWords();
  if (checks.length === 0) return null;
  if (outcome === "invalid") {
    // A case that checks fields asks for JSON even where the loop, with no schema, did not.
    const inTimeline = events.flatMap((event) =>
      "findings" in event ? event.findings : "finding" in event ? [event.finding] : [],
    );
    const fromScoring = findings.filter(({ code }) => !inTimeline.some((finding) => finding.code === code));
    return (
      <div className="stack">
        {fromScoring.map((finding) => (
          <FindingNote key={finding.code} finding={finding} variant={variant} />
        ))}
        <p className="muted">{t.checks.allFail(checks.map(({ key }) => checkName(key)))}</p>
      </div>
    );
  }
  return (
    <ul className="checks" aria-label={t.checks.title}>
      {checks.map(({ key, pass, expected, actual }) => (
        <li key={key}>
          <OutcomeBadge outcome={pass ? "pass" : "wrong"} text={checkName(key)} />{" "}
          {pass
            ? checkValue(key, expected, t.checks)
            : t.checks.mismatch(
                key,
                checkValue(key, expected, t.checks),
                shorten(checkValue(key, actual, t.checks), 160),
              )}
        </li>
      ))}
      {eventsOf(events, "replied").length > 1 && checks.every(({ key }) => isOfFirstCall(key)) && (
        <li className="muted">{t.checks.firstOnly}</li>
      )}
    </ul>
  );
}
