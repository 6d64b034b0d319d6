import { ChevronDown, Plus } from "lucide-react";
import { useState } from "react";
import { addVariant } from "../../../core/lab/edit";
import { removeVariant } from "../../../core/lab/references";
import { useIsBusy, useLabView, useSession } from "../../parts/session";
import type { Session } from "../../state/session/session";
import { currentWords } from "../../state/words";
import { NameDialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";

function add(session: Session, from: string, blank: boolean): void {
  const { variants: words } = currentWords();
  let added = from;
  session.lab.edit((lab) => {
    const result = addVariant(lab, from, blank ? words.untitled : words.copyOf(from), blank);
    added = result.name;
    return result.lab;
  });
  session.screen.setState({ selected: added });
}

export function AddVariant({ from }: { from: string }) {
  const t = useWords();
  const session = useSession();
  return (
    <button className="link" aria-label={t.variants.add} onClick={() => add(session, from, true)}>
      <Plus size={13} aria-hidden /> {t.variants.variant}
    </button>
  );
}

export function VariantMenu({ name }: { name: string }) {
  const t = useWords();
  const session = useSession();
  const { variants } = useLabView();
  const isBenching = useIsBusy();
  const [isRenaming, setRenaming] = useState(false);
  const refusal = (wanted: string) =>
    wanted !== name && variants.some(({ spec }) => spec.name === wanted)
      ? t.problem({ code: "duplicate-name", name: wanted })
      : null;
  return (
    <>
      <Popover className="icon-button" label={t.variants.menu(name)} face={<ChevronDown size={14} aria-hidden />}>
        <MenuItem onClick={() => add(session, name, false)}>{t.variants.duplicate}</MenuItem>
        <MenuItem disabled={isBenching} onClick={() => setRenaming(true)}>
          {t.variants.rename}
        </MenuItem>
        <MenuItem
          disabled={variants.length === 1}
          onClick={() => session.lab.remove(name, (lab) => removeVariant(lab, name))}
        >
          {t.variants.remove}
        </MenuItem>
      </Popover>
      {isRenaming && (
        <NameDialog
          title={t.variants.rename}
          name={name}
          refusal={refusal}
          onSubmit={(wanted) => session.renameVariant(name, wanted)}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}
