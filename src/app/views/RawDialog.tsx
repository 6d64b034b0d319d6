import { useState } from "react";
import { wireMessage, type Message } from "../../core/base/chat";
import { jsonText, parseJson } from "../../core/base/json";
import { groupsOf } from "../../core/cases/copies";
import type { ChatReply, Exchange } from "../../core/engines/engine";
import { Checkbox } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../ui/page-hooks";
import { CopyRequest } from "./CopyRequest";

export function RawDialog({
  title,
  exchanges,
  recorded,
  onClose,
}: {
  title: string;
  exchanges: readonly Exchange[];
  /** What a recording was asked and answered. It keeps no bytes. */
  recorded?: { messages: readonly Message[]; reply: ChatReply };
  onClose: () => void;
}) {
  const t = useWords();
  const [isIndented, setIndented] = useState(true);
  // A retry sends the same bytes again. A reply that is decided takes a request for each value.
  const requests = groupsOf(exchanges, ({ request }) => request).map((attempts) => ({ sent: attempts[0]!, attempts }));
  return (
    <Dialog wide title={title} onClose={onClose}>
      {requests.length === 0 && <p className="muted">{recorded ? t.raw.recorded : t.raw.nothingSent}</p>}
      {recorded && (
        <div className="raw">
          {(
            [
              [t.raw.request, recorded.messages.map(wireMessage)],
              [t.raw.response, recorded.reply],
            ] as const
          ).map(([name, value]) => (
            <section key={name} className="stack" aria-label={name}>
              <h3>{name}</h3>
              <pre className="well">{jsonText(value, 2)}</pre>
            </section>
          ))}
        </div>
      )}
      {requests.map(({ sent, attempts }) => (
        <div key={sent.request} className="raw">
          <section className="stack" aria-label={t.raw.request}>
            <div className="row">
              <h3>{t.raw.request}</h3>
              <code className="muted clip grow">POST {sent.url}</code>
              <CopyRequest sent={sent} />
              <Checkbox label={t.raw.indent} checked={isIndented} onChange={setIndented} />
            </div>
            <pre className="well">{isIndented ? jsonText(parseJson(sent.request), 2) : sent.request}</pre>
          </section>
          <section className="stack" aria-label={t.raw.response}>
            {attempts.map(({ status, response, injected }, index) => (
              <div key={index} className="stack">
                <div className="row">
                  <h3>{attempts.length > 1 ? t.raw.attempt(index + 1) : t.raw.response}</h3>
                  <code className="muted">{status ?? t.raw.noStatus}</code>
                  {injected && <span className="badge">{t.log.injected}</span>}
                </div>
                {response && <pre className="well">{response}</pre>}
              </div>
            ))}
          </section>
        </div>
      ))}
    </Dialog>
  );
}
