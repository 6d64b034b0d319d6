// The two ways to a live model, for a user who has none.
import type { Problem } from "../../core/base/problem";
import { embedded } from "../state/embedded";
import { useWords } from "../ui/page-hooks";

/** The problem's own text has commands, which the offer to install replaces. Over plain http it has more to say. */
export const needsInstall = (problem: Problem): boolean => problem.code === "no-engine" && !problem.isOverHttp;

export function OfferInstall({ className }: { className: string }) {
  const t = useWords();
  return (
    <button className={className} onClick={() => embedded.setState({ dialog: "install", problem: null })}>
      {t.install.offer}
    </button>
  );
}

export function OfferEmbedded({ className }: { className: string }) {
  const t = useWords();
  // Over plain http, a browser withholds the storage without which wllama does not start.
  if (!isSecureContext) return <span className="muted">{t.embedded.needsHttps}</span>;
  return (
    <button className={className} onClick={() => embedded.setState({ dialog: "embed" })}>
      {t.embedded.offer}
    </button>
  );
}
