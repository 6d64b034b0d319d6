import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useSession } from "../../parts/session";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

/** A form beside the table. */
export function Sheet({ title, isLocked, children }: { title: string; isLocked: boolean; children: ReactNode }) {
  const t = useWords();
  const { screen } = useSession();
  return (
    <section className="card sheet" aria-label={title}>
      <header>
        <h2 className="grow">{title}</h2>
        <IconButton icon={X} label={t.common.close} onClick={() => screen.setState({ editedCase: null })} />
      </header>
      <article className="scroll" tabIndex={isLocked ? 0 : undefined}>
        <fieldset className="form stack" disabled={isLocked}>
          {children}
        </fieldset>
      </article>
    </section>
  );
}
