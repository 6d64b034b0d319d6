import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { manifestOf, withManifestValue } from "../../core/lab/edit";
import { edit } from "../lab/editing";
import { addBlankLab, addLab, deleteLab, switchLab } from "../lab/library";
import { SHIPPED } from "../lab/shipped";
import { openLab, useLab } from "../lab/store";
import { NameDialog } from "../ui/Dialog";
import { MenuItem, Popover } from "../ui/Popover";
import { useWords } from "../words";

function Examples() {
  return [...SHIPPED].map(([id, lab]) => (
    <MenuItem key={id} onClick={() => addLab(lab)}>
      {manifestOf(lab).title}
    </MenuItem>
  ));
}

export function LabMenu() {
  const t = useWords();
  const labs = useLab((state) => state.labs);
  const openId = useLab((state) => state.open?.id);
  const [isRenaming, setRenaming] = useState(false);
  const title = labs.find(({ id }) => id === openId)?.title ?? "";
  const face = (
    <>
      <strong className="clip">{title}</strong>
      <ChevronDown size={14} aria-hidden />
    </>
  );
  return (
    <>
      <Popover className="button lab-button" label={t.labs.label(title)} face={face}>
        {labs.map((lab) => (
          <MenuItem key={lab.id} aria-pressed={lab.id === openId} onClick={() => void switchLab(lab.id)}>
            {lab.title}
          </MenuItem>
        ))}
        <hr />
        <MenuItem onClick={addBlankLab}>{t.labs.add}</MenuItem>
        <MenuItem onClick={() => addLab(openLab())}>{t.labs.duplicate}</MenuItem>
        <MenuItem onClick={() => setRenaming(true)}>{t.labs.rename}</MenuItem>
        <MenuItem onClick={() => void deleteLab()}>{t.labs.remove}</MenuItem>
        <details className="submenu">
          <summary>{t.labs.fromExample}</summary>
          <Examples />
        </details>
      </Popover>
      {isRenaming && (
        <NameDialog
          title={t.labs.rename}
          name={title}
          onSubmit={(name) => edit((lab) => withManifestValue(lab, ["title"], name))}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}
