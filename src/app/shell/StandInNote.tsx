import { useLabView, useOpenLab } from "../parts/session";
import { useStandIn } from "../parts/targets";
import { SHIPPED } from "../state/shipped";
import { useWords } from "../ui/page-hooks";
import { ENGINE_MENU } from "../views/Obstacle";
import { OfferEmbedded } from "../views/OfferEmbedded";

/** Says, for as long as it is so, that what the results show is a recording. */
export function StandInNote() {
  const t = useWords();
  const model = useStandIn();
  const { files, manifest: path } = useOpenLab();
  const { manifest } = useLabView();
  if (model === undefined) return null;
  const original = (manifest?.recording ? undefined : SHIPPED.get(manifest?.example ?? "")?.files) ?? files;
  // A copy has another title, and is no edit for that.
  const untitled = (file: string, text = "") => (file === path ? text.replace(/^title:.*$/m, "") : text);
  const isEdited = [...original].some(
    ([file, text]) => !file.startsWith("guide.") && untitled(file, files.get(file)) !== untitled(file, text),
  );
  return (
    <div className={isEdited ? "stand-in row wrap edited" : "stand-in row wrap"}>
      <output className="grow">{isEdited ? t.engine.editedSinceRecorded(model) : t.engine.standIn(model)}</output>
      {isEdited && (
        <>
          <OfferEmbedded className="button small primary" />
          <button className="button small" popoverTarget={ENGINE_MENU}>
            {t.engine.connectOne}
          </button>
        </>
      )}
    </div>
  );
}
