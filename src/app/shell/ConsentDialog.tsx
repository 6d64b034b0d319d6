import { useJob } from "../parts/session";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../ui/page-hooks";

export function ConsentDialog() {
  const t = useWords();
  const consent = useJob((state) => state.consent);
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
