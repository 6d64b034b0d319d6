import { X } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Note, Prose } from "../../display/ProblemNote";
import { Form, IconButton } from "./controls";
import { useWords } from "./page-hooks";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const t = useWords();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
    const first = (kind: string) => dialog.current?.querySelector<HTMLElement>(`.dialog-body :is(${kind})`);
    (first("[data-focus]") ?? first("input:not([type=radio]), input:checked, textarea"))?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? "dialog wide" : "dialog"}
      aria-label={title}
      onClose={(event) => event.target === dialog.current && onClose()}
    >
      {/* Or it would count as a second banner of the page. */}
      <header role="none">
        <h2>{title}</h2>
        <IconButton icon={X} label={t.common.close} onClick={() => dialog.current?.close()} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}

interface NameDialogProps {
  title: string;
  name: string;
  /** Why a name cannot be used, or null. */
  refusal?: (name: string) => string | null;
  onSubmit: (name: string) => void;
  onClose: () => void;
}

export function NameDialog({ title, name, refusal, onSubmit, onClose }: NameDialogProps) {
  const t = useWords();
  const [draft, setDraft] = useState(name);
  const reason = refusal?.(draft.trim());
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        onSend={() => {
          onSubmit(draft.trim());
          onClose();
        }}
      >
        <input
          aria-label={t.common.name}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
        {reason && (
          <Note tone="bad">
            <Prose text={reason} />
          </Note>
        )}
        <button className="button primary" disabled={draft.trim() === "" || Boolean(reason)}>
          {t.common.save}
        </button>
      </Form>
    </Dialog>
  );
}
