import { useState } from "react";
import { errorText } from "../../core/base/text";
import { useWords } from "./page-hooks";

const CONFIRMED_MS = 1500;

export function CopyButton({ label, title, text }: { label: string; title?: string; text: () => string }) {
  const t = useWords();
  const [outcome, setOutcome] = useState<string | null>(null);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome(t.common.copied);
    } catch (error) {
      setOutcome(t.common.notCopied(errorText(error)));
    }
    setTimeout(setOutcome, CONFIRMED_MS, null);
  }
  return (
    <button className="link quiet" title={title} aria-label={title} aria-live="polite" onClick={() => void copy()}>
      {outcome ?? label}
    </button>
  );
}
