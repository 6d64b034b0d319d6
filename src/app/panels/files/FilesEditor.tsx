import { withManifestValue } from "../../../core/edits/edit";
import { filesOf } from "../../../core/lab/lab-files";
import { notePath } from "../../../core/lab/notes";
import { WordsContext } from "../../../display/words";
import { useLabView, useOpenLab } from "../../parts/session";
import { currentWords } from "../../state/words";
import { useWords } from "../../ui/page-hooks";
import { FileBrowser } from "./FileBrowser";

const NOTES_FOLDER = "notes";

export function NotesEditor() {
  const t = useWords();
  const folder = useLabView().manifest?.notes ?? null;
  return (
    <FileBrowser
      prefix={notePath(folder ?? NOTES_FOLDER, "")}
      words={t.files.notes}
      onAdd={(lab) => (folder === null ? withManifestValue(lab, ["notes"], NOTES_FOLDER) : lab)}
    />
  );
}

export function FilesEditor() {
  const t = useWords();
  const lab = useOpenLab();
  const { problem, variants, cases } = useLabView();
  function usedBy(path: string): string {
    const users = variants.filter(({ spec }) => filesOf(lab, spec).includes(path));
    return users.length > 0 ? t.files.usedBy(users.map(({ spec }) => spec.name)) : "";
  }
  const problems = [problem, ...variants.map((view) => view.problem), cases.problems[0]].filter(
    (each) => each !== undefined,
  );
  // Here a problem is placed by its file and line.
  return (
    <WordsContext value={currentWords()}>
      <FileBrowser prefix="" words={t.files.all} remark={usedBy} problems={problems} />
    </WordsContext>
  );
}
