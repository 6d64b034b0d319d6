import type { Outcome } from "../../core/score/score";
import { useWords } from "../ui/page-hooks";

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

type Shown = Outcome | "unsure";

export const SIGNS: Record<Shown, string> = { pass: "✓", unsure: "?", wrong: "✕", invalid: "!", error: "⚠" };

export function OutcomeBadge({ outcome, text, isStale }: { outcome: Shown; text?: string; isStale?: boolean }) {
  const t = useWords();
  return (
    <span className={isStale ? "badge" : `badge ${outcome}`}>
      <span aria-hidden>{SIGNS[outcome]}</span> {text ?? t.outcomes[outcome]}
    </span>
  );
}
