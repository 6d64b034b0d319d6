import { useState } from "react";
import { suspectOf } from "../../core/explain/suspect";
import { Boundary } from "../ui/Boundary";
import { lazyPart } from "../ui/lazy-part";
import { useWords } from "../ui/page-hooks";
import type { FindOutProps } from "./FindOutDialog";

const FindOutDialog = lazyPart("FindOutDialog", () => import("./FindOutDialog"));

/** Shown only after a failure to call a tool. */
export function FindOut({ variant, score, given }: FindOutProps) {
  const t = useWords();
  const [isOpen, setOpen] = useState(false);
  const suspect = suspectOf(variant, score);
  if (suspect === undefined) return null;
  return (
    <>
      <button className="button" title={t.findOut.title} onClick={() => setOpen(true)}>
        {t.findOut.open}
      </button>
      <Boundary>
        {isOpen && (
          <FindOutDialog
            variant={variant}
            score={score}
            given={given}
            suspect={suspect}
            onClose={() => setOpen(false)}
          />
        )}
      </Boundary>
    </>
  );
}
