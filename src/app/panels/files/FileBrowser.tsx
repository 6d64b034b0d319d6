import "../../views/files.css";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { attempt, type Problem } from "../../../core/base/problem";
import { withFile } from "../../../core/edits/edit";
import { newFilePath } from "../../../core/edits/file-names";
import { removeFile, renameFile } from "../../../core/edits/references";
import { extensionOf, isWorkbook, labPath, normalPath } from "../../../core/files/files";
import type { LabFiles } from "../../../core/lab/lab-files";
import { ProblemNote } from "../../../display/ProblemNote";
import { CodeEditor, problemMarks, type CodeEditorProps } from "../../parts/CodeEditor";
import { useLabView, useOpenLab, useScreen, useSession } from "../../parts/session";
import { Empty, IconButton } from "../../ui/controls";
import { NameDialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

interface FileBrowserProps {
  /** Only paths that start with this are shown, and without it. */
  prefix: string;
  words: { title: string; add: string; newName: string; none: string; noneHint: string };
  /** The file that a new name stands for, beside those that are shown. */
  pathOf?: (typed: string, shown: string[]) => string;
  /** What else changes once an empty file is added. */
  onAdd?: (lab: LabFiles, path: string) => LabFiles;
  warningsOf?: (path: string) => Problem[];
  remark?: (path: string) => ReactNode;
  problems?: readonly Problem[];
}

const LANGUAGES: Record<string, CodeEditorProps["language"]> = {
  md: "markdown",
  json: "json",
  yaml: "yaml",
  yml: "yaml",
  js: "javascript",
  mjs: "javascript",
  cjs: "javascript",
  gbnf: "gbnf",
};

export function FileBrowser({
  prefix,
  words,
  pathOf = (typed) => typed,
  onAdd = (lab) => lab,
  remark,
  warningsOf,
  problems = [],
}: FileBrowserProps) {
  const t = useWords();
  const session = useSession();
  const open = useOpenLab();
  const { files, manifest } = open;
  const { lockCases, cases } = useLabView().manifest ?? {};
  const paths = [...files.keys()]
    .filter((each) => each.startsWith(prefix))
    .toSorted((a, b) => Number(b === manifest) - Number(a === manifest) || a.localeCompare(b));
  const shown = paths.map((each) => each.slice(prefix.length));
  const chosen = useScreen((state) => state.file);
  const choose = (file: string) => session.screen.setState({ file });
  const [naming, setNaming] = useState<"add" | "rename" | null>(null);
  const path = paths.find((each) => each === chosen) ?? paths[0];
  const text = files.get(path ?? "") ?? "";
  const name = path?.slice(prefix.length) ?? "";
  const problem = problems.find(({ at }) => at?.file === path) ?? problems[0];

  const warnings = path === undefined ? [] : (warningsOf?.(path) ?? []);

  function refusal(wanted: string): string | null {
    // On its own first, so that it cannot lead out of the folder that is shown.
    const { problem: refused } = attempt(() => [
      labPath(wanted),
      newFilePath(open, prefix + pathOf(wanted, shown), naming === "rename" ? path : undefined),
    ]);
    return refused && wanted !== "" ? t.problem(refused) : null;
  }

  function applyName(wanted: string): void {
    const newPath = prefix + normalPath(pathOf(wanted, shown));
    session.lab.edit((lab) =>
      naming === "rename" && path ? renameFile(lab, path, newPath) : onAdd(withFile(lab, newPath, ""), newPath),
    );
    choose(newPath);
  }

  return (
    <div className="file-browser">
      <nav className="card" aria-label={words.title}>
        <header>
          <h2 className="grow">{words.title}</h2>
          <IconButton icon={Plus} label={words.add} onClick={() => setNaming("add")} />
        </header>
        <div className="scroll file-list">
          {paths.map((each) => (
            <button key={each} className="menu-item" aria-pressed={each === path} onClick={() => choose(each)}>
              <code className="clip">{each.slice(prefix.length)}</code>
            </button>
          ))}
        </div>
      </nav>
      <section className="card">
        {path === undefined ? (
          <Empty title={words.none}>
            <span>{words.noneHint}</span>
            <button className="button" onClick={() => setNaming("add")}>
              {words.add}
            </button>
          </Empty>
        ) : (
          <>
            <header>
              <h2>{name}</h2>
              <span className="muted clip grow">{remark?.(path)}</span>
              <IconButton
                icon={Pencil}
                label={t.files.rename}
                disabled={path === manifest}
                onClick={() => setNaming("rename")}
              />
              <IconButton
                icon={Trash2}
                label={t.files.remove(name)}
                disabled={path === manifest}
                onClick={() => session.lab.remove(name, (lab) => removeFile(lab, path))}
              />
            </header>
            <CodeEditor
              key={path}
              label={name}
              language={LANGUAGES[extensionOf(path)] ?? "plaintext"}
              value={text}
              readOnly={(lockCases && path === cases) || isWorkbook(path)}
              marks={[
                ...problemMarks(problem, path, text, t),
                ...warnings.flatMap((warning) => problemMarks(warning, path, text, t, "warning")),
              ]}
              onChange={(typed) => session.lab.edit((lab) => withFile(lab, path, typed))}
            />
          </>
        )}
        {problem && <ProblemNote problem={problem} />}
        {warnings.map((warning) => (
          <ProblemNote key={warning.code} problem={warning} tone="warn" />
        ))}
      </section>
      {naming && (
        <NameDialog
          title={naming === "add" ? words.add : t.files.rename}
          name={naming === "add" ? words.newName : name}
          refusal={refusal}
          onSubmit={applyName}
          onClose={() => setNaming(null)}
        />
      )}
    </div>
  );
}
