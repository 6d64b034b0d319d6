import { structuredPatch } from "diff";
import { changedFiles } from "../../core/bench/notebook";
import type { LabFiles } from "../../core/lab/edit";
import { useWords } from "../words";

const MOST_LINES = 200;
const KINDS: Record<string, string> = { "+": "line-added", "-": "line-broken" };

function FileDiff({ path, before, after }: { path: string; before: string; after: string }) {
  const t = useWords();
  const patch = structuredPatch(path, path, before, after, "", "", { context: 1, timeout: 200 });
  const lines = (patch?.hunks ?? []).flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"));
  return (
    <div>
      <code className="muted">{path}</code>
      <pre className="well">
        {lines.slice(0, MOST_LINES).map((line, index) => (
          <div key={index} className={KINDS[line.charAt(0)]}>{`${line.charAt(0)} ${line.slice(1)}`}</div>
        ))}
        {(!patch || lines.length > MOST_LINES) && t.notebook.tooLong}
      </pre>
    </div>
  );
}

export function FileDiffs({ before, after }: { before: LabFiles; after: LabFiles }) {
  const t = useWords();
  const paths = changedFiles(before, after);
  if (paths.length === 0) return <p className="muted">{t.notebook.sameFiles}</p>;
  return paths.map((path) => (
    <FileDiff key={path} path={path} before={before.files.get(path) ?? ""} after={after.files.get(path) ?? ""} />
  ));
}
