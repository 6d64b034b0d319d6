import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { attempt, toProblem } from "../../../core/base/problem";
import { forSharingWithRecording } from "../../../core/bench/kept-recording";
import { withManifestValue } from "../../../core/edits/edit";
import { labToFragment } from "../../../core/exchange/link";
import { ProblemNote, Prose } from "../../../display/ProblemNote";
import { useLabView, useSession } from "../../parts/session";
import { SharingNotes } from "../../parts/SharingNotes";
import { served } from "../../platform/command";
import { downloadZip } from "../../state/library/zip-download";
import { Checkbox } from "../../ui/controls";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const [original] = useState(session.lab.now);
  const { manifest } = useLabView();
  const wasLocked = manifest?.lockCases ?? false;
  const [isLocked, setLocked] = useState(wasLocked);
  const [safe] = useState(() => forSharingWithRecording(original));
  const [hidesKeys, setHidesKeys] = useState(true);
  const lab = hidesKeys ? safe : original;
  const shared = () =>
    isLocked === wasLocked
      ? lab
      : (attempt(() => withManifestValue(lab, ["lockCases"], isLocked || undefined)).value ?? lab);
  const { data: link, error } = useQuery({
    queryKey: ["link", useId(), isLocked, hidesKeys],
    queryFn: async () => location.origin + location.pathname + (await labToFragment(shared())),
    gcTime: 0,
  });
  return (
    <Dialog title={t.share.title} onClose={onClose}>
      <p className="muted">{t.share.holds(original.files.size)}</p>
      {manifest && <Checkbox label={t.share.lock} checked={isLocked} onChange={setLocked} />}
      {safe !== original && <Checkbox label={t.share.hideKeys} checked={hidesKeys} onChange={setHidesKeys} />}
      <SharingNotes lab={lab} />
      {error ? (
        <ProblemNote problem={toProblem(error)} tone="warn" />
      ) : (
        <div className="row">
          <input
            className="grow"
            readOnly
            aria-label={t.share.link}
            value={link ?? ""}
            onFocus={({ target }) => target.select()}
          />
          {link && <CopyButton label={t.share.copyLink} text={() => link} />}
        </div>
      )}
      {link && <p className="muted">{t.share.linkHint(link.length, served !== null)}</p>}
      <button className="button primary" onClick={() => void downloadZip(shared())}>
        {t.share.zip}
      </button>
      <p className="muted">
        <Prose text={t.share.zipHint} />
      </p>
    </Dialog>
  );
}
