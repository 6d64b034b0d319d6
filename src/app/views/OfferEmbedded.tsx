import { embedded } from "../state/embedded";
import { useWords } from "../ui/page-hooks";

export function OfferEmbedded({ className = "button" }: { className?: string }) {
  const t = useWords();
  return (
    <button className={className} onClick={() => embedded.setState({ isDialogOpen: true })}>
      {t.embedded.offer}
    </button>
  );
}
