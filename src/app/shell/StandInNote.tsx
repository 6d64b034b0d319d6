import { needsLiveModel } from "../../core/recordings/recorded-lab";
import { useLab, useLabView, useOpenLab } from "../parts/session";
import { useStandIn } from "../parts/targets";
import { shippedRecording } from "../state/session/stand-in";
import { LESSONS } from "../state/shipped";
import { useWords } from "../ui/page-hooks";
import { OfferEmbedded, OfferInstall } from "../views/EngineOffers";

/** Says, for as long as it is so, that what the results show is a recording. */
export function StandInNote() {
  const t = useWords();
  const model = useStandIn();
  const { files } = useOpenLab();
  const view = useLabView();
  const listings = useLab((lab) => lab.listings);
  const { manifest } = view;
  if (model === undefined) return null;
  const lesson = manifest?.recording ? undefined : LESSONS.find(({ example }) => example === manifest?.example);
  const isEdited =
    lesson !== undefined &&
    files !== lesson.lab.files &&
    needsLiveModel(view, lesson.lab, listings, shippedRecording(view)?.nextVariant);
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
