import { useEffect } from "react";
import { ProblemNote } from "../../display/ProblemNote";
import { served } from "../platform/command";
import { ownSession } from "../state/library/library";
import { downloadZip, loadZip } from "../state/library/zip-download";
import { useStorageFailure, useWords } from "../ui/page-hooks";

export function StorageWarning() {
  const t = useWords();
  const failure = useStorageFailure();
  // A folder fails when its server is gone, and by then the code that exports could not be fetched.
  useEffect(() => void (served?.folder && loadZip().catch(console.warn)), []);
  if (!failure) return null;
  return (
    <div className="banner">
      <ProblemNote problem={failure}>
        {t.header.atRisk}{" "}
        <button className="link" onClick={() => void downloadZip(ownSession().lab.now())}>
          {t.header.export}
        </button>
      </ProblemNote>
    </div>
  );
}
