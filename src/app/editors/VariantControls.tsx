import { ChevronDown, Plus } from "lucide-react";
import { useState } from "react";
import { addVariant, removeVariant, renameVariant } from "../../core/lab/edit";
import { renameResults, useBench } from "../bench/store";
import { deleteWithUndo, edit } from "../lab/editing";
import { useLab } from "../lab/store";
import { useLabView } from "../lab/view";
import { renameTrials } from "../run/store";
import { NameDialog } from "../ui/Dialog";
import { MenuItem, Popover } from "../ui/Popover";
import { currentWords, useWords } from "../words";

function add(from: string, blank: boolean): void {
  const { variants: words } = currentWords();
  let added = from;
  edit((lab) => {
    const result = addVariant(lab, from, blank ? words.untitled : words.copyOf(from), blank);
    added = result.name;
    return result.lab;
  });
  useLab.setState({ selected: added });
}

function rename(name: string, newName: string): void {
  if (name === newName || !edit((lab) => renameVariant(lab, name, newName))) return;
  useLab.setState({ selected: newName });
  renameResults(name, newName);
  renameTrials(name, newName);
}

export function AddVariant({ from }: { from: string }) {
  const t = useWords();
  return (
    <button className="link" aria-label={t.variants.add} onClick={() => add(from, true)}>
      <Plus size={13} aria-hidden /> {t.variants.variant}
    </button>
  );
}

export function VariantMenu({ name }: { name: string }) {
  const t = useWords();
  const { variants } = useLabView();
  const isBenching = useBench((state) => state.progress !== null);
  const [isRenaming, setRenaming] = useState(false);
  const refusal = (wanted: string) =>
    wanted !== name && variants.some(({ spec }) => spec.name === wanted)
      ? t.problem({ code: "duplicate-name", name: wanted })
      : null;
  return (
    <>
      <Popover className="icon-button" label={t.variants.menu(name)} face={<ChevronDown size={14} aria-hidden />}>
        <MenuItem onClick={() => add(name, false)}>{t.variants.duplicate}</MenuItem>
        <MenuItem disabled={isBenching} onClick={() => setRenaming(true)}>
          {t.variants.rename}
        </MenuItem>
        <MenuItem
          disabled={variants.length === 1}
          onClick={() => deleteWithUndo(name, () => edit((lab) => removeVariant(lab, name)))}
        >
          {t.variants.remove}
        </MenuItem>
      </Popover>
      {isRenaming && (
        <NameDialog
          title={t.variants.rename}
          name={name}
          refusal={refusal}
          onSubmit={(wanted) => rename(name, wanted)}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  );
}
