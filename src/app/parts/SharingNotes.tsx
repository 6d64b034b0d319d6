import { filesWithHomes, outsideServers } from "../../core/edits/for-sharing";
import type { LabFiles } from "../../core/lab/lab-files";
import { BROUGHT_FOLDER } from "../../core/lab/server-files";
import { Note, Prose } from "../../display/ProblemNote";
import { useWords } from "../ui/page-hooks";

/** What to know before these files go to someone else. */
export function SharingNotes({ lab }: { lab: LabFiles }) {
  const t = useWords();
  const homes = filesWithHomes(lab);
  const brought = [...lab.files.keys()].filter(
    (path) => path.startsWith(`${BROUGHT_FOLDER}/`) && !/\.([cm]?[jt]s|py)$/.test(path),
  );
  const notes = [
    ...outsideServers(lab).map(t.share.outside),
    ...(brought.length > 0 ? [t.share.serverData(brought.slice(0, 5))] : []),
    ...(homes.length > 0 ? [t.share.homesIn(homes)] : []),
  ];
  return notes.map((text) => (
    <Note key={text} tone="warn">
      <Prose text={text} />
    </Note>
  ));
}
