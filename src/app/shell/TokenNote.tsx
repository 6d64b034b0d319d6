import { useState } from "react";
import { Note, Prose } from "../../display/ProblemNote";
import { isFromCommand, served } from "../platform/command";
import { useWords } from "../ui/page-hooks";

/** Says how to get what the command offers, to a browser that lacks its token. */
export function TokenNote() {
  const t = useWords();
  const [isShown, setShown] = useState(isFromCommand && !served);
  if (!isShown) return null;
  return (
    <div className="banner">
      <Note tone="warn">
        <Prose text={t.header.noToken} />{" "}
        <button className="link" onClick={() => setShown(false)}>
          {t.common.close}
        </button>
      </Note>
    </div>
  );
}
