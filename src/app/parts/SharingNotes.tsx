import { filesWithHomes, outsideServers } from "../../core/edits/for-sharing";
import type { LabFiles } from "../../core/lab/lab-files";
import { useWords } from "../ui/page-hooks";
import { Note, Prose } from "../ui/ProblemNote";

/** What to know before these files go to someone else. */
export function SharingNotes({ lab }: { lab: LabFiles }) {
  const t = useWords();
  const homes = filesWithHomes(lab);
  const notes = [...outsideServers(lab).map(t.share.outside), ...(homes.length > 0 ? [t.share.homesIn(homes)] : [])];
  return notes.map((text) => (
    <Note key={text} tone="warn">
      <Prose text={text} />
    </Note>
  ));
}
