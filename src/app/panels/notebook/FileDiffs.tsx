import { changedPaths } from "../../../core/files/merge";
import type { LabFiles } from "../../../core/lab/lab-files";
import { FileDiff } from "../../../display/FileDiff";
import { useWords } from "../../ui/page-hooks";

export function FileDiffs({ before, after }: { before: LabFiles; after: LabFiles }) {
  const t = useWords();
  const paths = changedPaths(before.files, after.files).toSorted();
  if (paths.length === 0) return <p className="muted">{t.notebook.sameFiles}</p>;
  return paths.map((path) => (
    <FileDiff key={path} path={path} before={before.files.get(path) ?? ""} after={after.files.get(path) ?? ""} />
  ));
}
