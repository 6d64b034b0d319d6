import { memo } from "../../core/base/memo";
import type { Files } from "../../core/files/files";
import { editsIn, everyEditOf } from "../../core/lab/guide-edits";
import { useLabView, useOpenLab } from "../parts/session";
import { useStandIn } from "../parts/targets";
import { LESSONS } from "../state/shipped";
import { useWords } from "../ui/page-hooks";
import { OfferEmbedded, OfferInstall } from "../views/EngineOffers";

const recordedStates = memo((files: Files) => everyEditOf(files, editsIn(files.get("guide.md") ?? "")));

/** Says, for as long as it is so, that what the results show is a recording. */
export function StandInNote() {
  const t = useWords();
  const model = useStandIn();
  const { files, manifest: path } = useOpenLab();
  const { manifest } = useLabView();
  if (model === undefined) return null;
  const lesson = manifest?.recording ? undefined : LESSONS.find(({ example }) => example === manifest?.example);
  // A copy has another title, and is no edit for that.
  const untitled = (file: string, text = "") => (file === path ? text.replace(/^title:.*$/m, "") : text);
  const differs = ([file, text]: [string, string]) =>
    !file.startsWith("guide.") && file !== manifest?.marks && untitled(file, files.get(file)) !== untitled(file, text);
  const isEdited = lesson !== undefined && recordedStates(lesson.lab.files).every((state) => [...state].some(differs));
  return (
    <div className={isEdited ? "stand-in row wrap edited" : "stand-in row wrap"}>
      <output className="grow">{isEdited ? t.engine.editedSinceRecorded(model) : t.engine.standIn(model)}</output>
      {isEdited && (
        <>
          <OfferInstall className="button small primary" />
          <OfferEmbedded className="button small" />
        </>
      )}
    </div>
  );
}
