import { useState } from "react";
import { parseJson } from "../../core/base/json";
import type { Exchange } from "../../core/engines/engine";
import { Checkbox } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../ui/page-hooks";
import { CopyRequest } from "./CopyRequest";

export function RawDialog({
  title,
  exchanges,
  onClose,
}: {
  title: string;
  exchanges: readonly Exchange[];
  onClose: () => void;
}) {
  const t = useWords();
  const [isIndented, setIndented] = useState(true);
  // A retry sends the same bytes again.
  const [sent] = exchanges;
  return (
    <Dialog wide title={title} onClose={onClose}>
      {!sent && <p className="muted">{t.raw.nothingSent}</p>}
      {sent && (
        <div className="raw">
          <section className="stack" aria-label={t.raw.request}>
            <div className="row">
              <h3>{t.raw.request}</h3>
              <code className="muted clip grow">POST {sent.url}</code>
              <CopyRequest sent={sent} />
              <Checkbox label={t.raw.indent} checked={isIndented} onChange={setIndented} />
            </div>
            <pre className="well">{isIndented ? JSON.stringify(parseJson(sent.request), null, 2) : sent.request}</pre>
          </section>
          <section className="stack" aria-label={t.raw.response}>
            {exchanges.map(({ status, response, injected }, index) => (
              <div key={index} className="stack">
                <div className="row">
                  <h3>{exchanges.length > 1 ? t.raw.attempt(index + 1) : t.raw.response}</h3>
                  <code className="muted">{status ?? t.raw.noStatus}</code>
                  {injected && <span className="badge">{t.log.injected}</span>}
                </div>
                {response && <pre className="well">{response}</pre>}
              </div>
            ))}
          </section>
        </div>
      )}
    </Dialog>
  );
}
