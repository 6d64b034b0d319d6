import type { Json } from "../../core/base/json";
import { shorten } from "../../core/base/text";
import { NO_RULES, type Rules } from "../../core/checks/compare";
import { checkValue, isOfFirstCall, definitionOf, type Check } from "../../core/checks/expect";
import { eventsOf } from "../../core/run/events";
import { shownOutcome, type Score } from "../../core/score/score";
import { ProblemNote } from "../../display/ProblemNote";
import { OutcomeBadge } from "../../display/badges";
import { readingText } from "../../messages/reasons";
import { Boundary } from "../ui/Boundary";
import { lazyPart } from "../ui/lazy-part";
import { useWords } from "../ui/page-hooks";
import { FindingNote } from "./FindingNote";
import type { TimelineProps } from "./ModelTurn";
import { ConsoleLines } from "./ToolTurn";

const Differences = lazyPart("Differences", () => import("./Differences"));

export function ScoreBadge({ score, hasSchema, isStale }: { score: Score; hasSchema: boolean; isStale?: boolean }) {
  const t = useWords();
  const { repaired, mark } = score;
  // Runs that an earlier release left on the stage are stored as passes.
  const outcome = shownOutcome(score) === "valid" && !hasSchema ? "unchecked" : shownOutcome(score);
  const parts = [t.outcomes[outcome], repaired && t.outcomes.repaired, mark && t.scoring.marks[mark]];
  return <OutcomeBadge outcome={outcome} isStale={isStale} text={parts.filter(Boolean).join(" · ")} />;
}

function CheckLine({ check, rules }: { check: Check; rules: Rules }) {
  const t = useWords();
  const { key, pass, expected, actual, reason, logs, mark, unsure, read } = check;
  const { givesReason, structure } = definitionOf(key) ?? {};
  const shown = (value: Json) => checkValue(key, value, t.checks);
  const isStructured =
    !pass &&
    read === undefined &&
    structure &&
    typeof expected === "object" &&
    typeof actual === "object" &&
    actual !== null;
  const sentence =
    read !== undefined
      ? t.answers.expected(shorten(shown(expected), 160), readingText(check, t))
      : pass || givesReason
        ? shorten(shown(expected), 160)
        : t.checks.mismatch(key, shown(expected), shorten(shown(actual), 160));
  return (
    <li>
      <OutcomeBadge
        outcome={pass ? "pass" : unsure ? "unsure" : "wrong"}
        text={t.checks.name(key) + (mark ? ` · ${t.scoring.marks[mark]}` : "")}
      />{" "}
      {isStructured ? (
        <Boundary>
          <Differences check={check} rules={rules} otherwise={sentence} />
        </Boundary>
      ) : (
        sentence
      )}
      {reason && <p className="muted">{mark ? t.scoring.judge + t.colon + reason : reason}</p>}
      <ConsoleLines logs={logs} />
    </li>
  );
}

export function Checks({
  score: { checks, outcome, findings, error, isUnscored, earlier },
  rules = NO_RULES,
  variant,
  events,
}: { score: Score; rules?: Rules } & Pick<TimelineProps, "variant" | "events">) {
  const t = useWords();
  if (error && isUnscored) return <ProblemNote problem={error} />;
  if (checks.length === 0) return null;
  if (outcome === "invalid" && !earlier) {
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
        <p className="muted">{t.checks.allFail(checks.map(({ key }) => t.checks.name(key)))}</p>
      </div>
    );
  }
  return (
    <ul className="checks" aria-label={t.checks.title}>
      {checks.map((check) => (
        <CheckLine key={check.key} check={check} rules={rules} />
      ))}
      {!earlier && eventsOf(events, "replied").length > 1 && checks.every(({ key }) => isOfFirstCall(key)) && (
        <li className="muted">{t.checks.firstOnly}</li>
      )}
    </ul>
  );
}
