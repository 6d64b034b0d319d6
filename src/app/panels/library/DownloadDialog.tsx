import { useStore } from "zustand";
import { offeredDownload } from "../../state/library/importing";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

export function DownloadDialog() {
  const t = useWords();
  const offered = useStore(offeredDownload);
  if (!offered) return null;
  const { url, answer } = offered;
  return (
    <Dialog title={t.labs.download.title(url.host || url.protocol)} onClose={() => answer(false)}>
      <p>{t.labs.download.hint}</p>
      <pre className="well" tabIndex={0} data-focus>
        {url.href}
      </pre>
      <div className="row">
        <button className="button primary" onClick={() => answer(true)}>
          {t.labs.download.agree}
        </button>
        <button className="button" onClick={() => answer(false)}>
          {t.common.cancel}
        </button>
      </div>
    </Dialog>
  );
}
