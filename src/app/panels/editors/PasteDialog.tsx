import "../../views/files.css";
import { pastesOf } from "../../../core/export/paste";
import type { VariantView } from "../../../core/lab/read-lab";
import { Note, Prose } from "../../../display/ProblemNote";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

export function PasteDialog({ view, onClose }: { view: VariantView; onClose: () => void }) {
  const { paste, of } = useWords().servers;
  return (
    <Dialog wide title={paste.title} onClose={onClose}>
      <p>{paste.hint}</p>
      {pastesOf(view).map(({ server, code, renamed, hidden }) => (
        <section key={server} className="stack" aria-label={of(server)}>
          <div className="row">
            <h3 className="grow">{of(server)}</h3>
            {code && <CopyButton label={paste.copy} text={() => code} />}
          </div>
          {renamed.length > 0 && (
            <Note tone="warn">
              <Prose text={paste.renamed(renamed)} />
            </Note>
          )}
          {hidden.length > 0 && (
            <p>
              <Prose text={paste.hidden(hidden)} />
            </p>
          )}
          {code && (
            <pre className="card configuration" tabIndex={0}>
              {code}
            </pre>
          )}
        </section>
      ))}
    </Dialog>
  );
}
