import { Dialog } from "../ui/Dialog";
import { useAllWords } from "../words";
import { useBench } from "./store";

export function ConsentDialog() {
  const t = useAllWords();
  const consent = useBench((state) => state.consent);
  if (!consent) return null;
  return (
    <Dialog title={t.bench.consent.title} onClose={() => consent.answer(null)}>
      <p>{t.bench.consent.question(consent.tools)}</p>
      <div className="row wrap">
        <button className="button primary" onClick={() => consent.answer(true)}>
          {t.bench.consent.allow}
        </button>
        <button className="button" onClick={() => consent.answer(false)}>
          {t.bench.consent.refuse}
        </button>
      </div>
    </Dialog>
  );
}
