import type { Score, Tokens } from "../../core/bench/score";
import { asList, asText, own, plain, type Json } from "../../core/json";
import { FIRST_CALL_KEYS } from "../../core/lab/expect";
import { eventsOf } from "../../core/loop/events";
import { shorten } from "../../core/text";
import type { AllWords } from "../../messages/languages";
import { OutcomeBadge } from "../ui/badges";
import { useAllWords } from "../words";
import { FindingNote } from "./FindingNote";
import type { TimelineProps } from "./Timeline";

const totalTokens = ({ prompt, completion }: Tokens): number | null =>
  prompt === null || completion === null ? null : prompt + completion;

export function useTotals(score: Score | null): string {
  const t = useAllWords();
  if (!score) return "";
  const tokens = totalTokens(score.tokens);
  return [tokens !== null && t.run.tokens(tokens), t.duration(score.ms)].filter(Boolean).join(" · ");
}

/** With nothing to check it against, a reply is only known to be well formed. */
export function ScoreBadge({ score: { outcome, checks, repaired } }: { score: Score }) {
  const t = useAllWords();
  const text = outcome === "pass" && checks.length === 0 ? t.outcomes.valid : t.outcomes[outcome];
  return <OutcomeBadge outcome={outcome} text={repaired ? `${text} · ${t.outcomes.repaired}` : text} />;
}

export const checkName = (key: string): string => key.replace(/^fields\./, "");

/** A check's expected or actual value, as short text. */
export function checkValue(key: string, value: Json, t: AllWords): string {
  if (key === "calls") {
    const call = (each: Json) =>
      `${asText(own(each, "tool"))}${own(each, "args") === undefined ? "" : `(${plain(own(each, "args") ?? null)})`}`;
    return asList(value).map(call).join(", ") || t.checks.noCall;
  }
  if (value === null) return key.startsWith("fields.") || key === "replySchema" ? t.checks.nothing : t.checks.noCall;
  return key === "never" || (key === "contains" && Array.isArray(value))
    ? asList(value).map(plain).join(", ")
    : plain(value);
}

export function Checks({
  score: { checks, outcome, findings },
  variant,
  events,
}: { score: Score } & Pick<TimelineProps, "variant" | "events">) {
  const t = useAllWords();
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
            ? checkValue(key, expected, t)
            : t.checks.mismatch(key, checkValue(key, expected, t), shorten(checkValue(key, actual, t), 160))}
        </li>
      ))}
      {eventsOf(events, "replied").length > 1 && checks.every(({ key }) => FIRST_CALL_KEYS.includes(key)) && (
        <li className="muted">{t.checks.firstOnly}</li>
      )}
    </ul>
  );
}
