import { embedded } from "../state/embedded";
import { useWords } from "../ui/page-hooks";

export function OfferEmbedded({ className = "button" }: { className?: string }) {
  const t = useWords();
  // Over plain http, a browser withholds the storage without which wllama does not start.
  if (!isSecureContext) return <span className="muted">{t.embedded.needsHttps}</span>;
  return (
    <button className={className} onClick={() => embedded.setState({ isDialogOpen: true })}>
      {t.embedded.offer}
    </button>
  );
}
