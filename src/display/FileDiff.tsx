import { structuredPatch } from "diff";
import { useWords } from "./words";

const MOST_LINES = 200;
const KINDS: Record<string, string> = { "+": "line-added", "-": "line-broken" };

export function FileDiff({ path, before, after }: { path: string; before: string; after: string }) {
  const t = useWords();
  const patch = structuredPatch(path, path, before, after, "", "", { context: 1, timeout: 200 });
  const lines = (patch?.hunks ?? []).flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"));
  return (
    <div>
      <code className="muted">{path}</code>
      <pre className="well" tabIndex={0} data-focus>
        {lines.slice(0, MOST_LINES).map((line, index) => (
          <div key={index} className={KINDS[line.charAt(0)]}>{`${line.charAt(0)} ${line.slice(1)}`}</div>
        ))}
        {(!patch || lines.length > MOST_LINES) && t.notebook.tooLong}
      </pre>
    </div>
  );
}
