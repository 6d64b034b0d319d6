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
    const timer = setTimeout(notify, SHOWN_MS, null);
    return () => clearTimeout(timer);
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
