import { X } from "lucide-react";
import { useEffect } from "react";
import { useStore } from "zustand";
import { Prose } from "../../display/ProblemNote";
import { notices, notify } from "../state/notices";
import { IconButton } from "./controls";
import { useWords } from "./page-hooks";

const SHOWN_MS = 20_000;

export function NoticeBar() {
  const t = useWords();
  const notice = useStore(notices);
  useEffect(() => {
    if (!notice) return undefined;
    // The page grows as the notice goes, which must not move a button from under the pointer.
    const timer = setInterval(() => document.querySelector("button:hover") ?? notify(null), SHOWN_MS);
    return () => clearInterval(timer);
  }, [notice]);
  function undo(): void {
    notify(null);
    notice?.undo?.();
  }
  return (
    <output className="notice-area">
      {notice && (
        <span className="notice">
          <Prose text={notice.text} />
          {notice.undo && (
            <button className="button" onClick={undo}>
              {t.notices.undo}
            </button>
          )}
          <IconButton icon={X} label={t.common.close} onClick={() => notify(null)} />
        </span>
      )}
    </output>
  );
}
