import type { ShownOutcome } from "../core/score/score";
import { useWords } from "./words";

const COLOURS = 6;
export const letterOf = (index: number): string => String.fromCharCode(65 + index);

export function VariantName({ index, name }: { index: number; name: string }) {
  return (
    <span className="variant-name">
      {index >= 0 && (
        <span className={`letter letter-${index % COLOURS}`} aria-hidden>
          {letterOf(index)}
        </span>
      )}
      <span className="clip">{name}</span>
    </span>
  );
}

/** Only a reply that is known to be right gets a tick. */
export const SIGNS: Record<ShownOutcome, string> = {
  pass: "✓",
  valid: "○",
  noFault: "○",
  unchecked: "",
  unsure: "?",
  wrong: "✕",
  invalid: "!",
  error: "⚠",
};

export function OutcomeBadge({ outcome, text, isStale }: { outcome: ShownOutcome; text?: string; isStale?: boolean }) {
  const t = useWords();
  return (
    <span className={isStale ? "badge" : `badge ${outcome}`}>
      <span aria-hidden>{SIGNS[outcome]}</span> {text ?? t.outcomes[outcome]}
    </span>
  );
}
