import { useState } from "react";
import { errorText } from "../../core/base/text";
import { useWords } from "./page-hooks";

const CONFIRMED_MS = 1500;

/** A page served over plain http has no `navigator.clipboard`, but may still answer a request to copy. */
function copyOverHttp(text: string): boolean {
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("copy", fill, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  return isCopied;
}

export function CopyButton({ label, title, text }: { label: string; title?: string; text: () => string }) {
  const t = useWords();
  const [outcome, setOutcome] = useState<string | null>(null);
  async function copy(): Promise<void> {
    try {
      if (isSecureContext) await navigator.clipboard.writeText(text());
      setOutcome(isSecureContext || copyOverHttp(text()) ? t.common.copied : t.common.notCopied(t.common.needsHttps));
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
